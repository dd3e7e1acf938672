// Package archive writes a supplement: a zip file that is a result directory with the inputs and a description of its studies.
package archive

import (
	"archive/zip"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const (
	// ProjectDirectory replaces the directory of the configs. Its siblings are those of the original.
	ProjectDirectory  = "inputs/project"
	externalDirectory = "inputs/external"
	// maxDataBytes is the size above which a data file is represented by its checksum.
	maxDataBytes = 50 << 20
)

// entry is the content of a file in the archive: data, or else that of the file or directory at path.
type entry struct {
	path string
	data []byte
}

// Archive collects the files of a supplement.
type Archive struct {
	root     string
	datasets []harness.Dataset
	entries  map[string]entry
	studies  []study
}

// study is an archived sweep.
type study struct {
	name       string // of its directory in the archive
	index      *resume.ReplicateIndex
	results    *summary.Results
	experiment harness.Experiment
	inputs     []string // a sentence on each
}

// NewArchive returns an archive of the result directory root, which contains no study yet.
func NewArchive(root string, datasets []harness.Dataset) (*Archive, error) {
	a := &Archive{root: root, datasets: datasets, entries: map[string]entry{}}
	return a, a.addOutputs(".")
}

// AddFile adds a file with the given slash-separated name.
func (a *Archive) AddFile(name string, data []byte) { a.entries[name] = entry{data: data} }

// addOutputs adds the files that the program wrote in the subdirectory name, which must be unchanged.
func (a *Archive) addOutputs(name string) error {
	directory := filepath.Join(a.root, name)
	if !outdir.HasManifest(directory) {
		return inputerr.NewAt(directory, 0, 0, "has no %s; 'eigenlab report' writes it for a result directory", outdir.ManifestFile)
	}
	if findings := outdir.VerifyFiles(directory); findings != nil {
		return inputerr.NewAt(directory, 0, 0, "%s; 'eigenlab report' writes it again", findings[0])
	}
	files, err := outdir.ListFiles(directory)
	for _, pattern := range []string{".eigenlab-*", "chunks/*.chunk", outdir.ManifestFile, outdir.TimingDirectory + "/" + outdir.ManifestFile} {
		matches, _ := fs.Glob(os.DirFS(directory), pattern) // the pattern is valid
		files = append(files, matches...)
	}
	for _, file := range files {
		a.entries[path.Join(name, file)] = entry{path: filepath.Join(directory, file)}
	}
	return err
}

// AddSweep adds the sweep in directory, which is the root or below it, with its inputs. The sweep of a search is not described in the README.
func (a *Archive) AddSweep(directory string, index *resume.ReplicateIndex, experiment harness.Experiment) error {
	relativePath, err := filepath.Rel(a.root, directory)
	s := study{name: filepath.ToSlash(relativePath), index: index, results: index.BuildResults(), experiment: experiment}
	sources, sourcesErr := sweepdir.ReadSources(directory)
	if err := cmp.Or(err, sourcesErr, a.addOutputs(s.name)); err != nil {
		return err
	}
	relocated, err := a.addInputs(&s, sources)
	if err != nil {
		return inputerr.NewAt(directory, 0, 0, "%w", err)
	}
	if index.Plan.SearchHash == "" {
		a.studies = append(a.studies, s)
		a.AddFile(path.Join(ProjectDirectory, index.Plan.Name+".yaml"), []byte(index.Plan.Config))
	}
	if _, isStored := a.entries[path.Join(s.name, sweepdir.SourcesFile)]; !isStored {
		return nil
	}
	text, err := sweepdir.EncodeArchivedSources(s.name, relocated)
	manifest, manifestErr := os.ReadFile(filepath.Join(directory, outdir.ManifestFile))
	manifestLine := regexp.MustCompile(`(?m)^\w+(  ` + regexp.QuoteMeta(sweepdir.SourcesFile) + `)$`)
	a.AddFile(path.Join(s.name, sweepdir.SourcesFile), text)
	a.AddFile(path.Join(s.name, outdir.ManifestFile), manifestLine.ReplaceAll(manifest, fmt.Appendf(nil, "%x${1}", sha256.Sum256(text))))
	return cmp.Or(err, manifestErr)
}

// locatePath returns the name in the archive of the input at file. The project's directory may have been reached through a symbolic link.
func locatePath(project, file string) string {
	resolved, _ := filepath.EvalSymlinks(project)
	for _, directory := range []string{project, resolved} {
		relativePath, err := filepath.Rel(directory, file)
		if name := path.Join(ProjectDirectory, filepath.ToSlash(relativePath)); err == nil && strings.HasPrefix(name+"/", path.Dir(ProjectDirectory)+"/") {
			return name
		}
	}
	return path.Join(externalDirectory, filepath.Base(file))
}

// addInputs adds the scripts and data of s, and the files of the project that its methods read. It returns sources with their names in the archive.
func (a *Archive) addInputs(s *study, sources plan.Sources) (plan.Sources, error) {
	p := s.index.Plan
	relocated := plan.Sources{
		Config: path.Join(ProjectDirectory, p.Name+".yaml"), Directory: ProjectDirectory, Files: map[string]string{}, Commands: sources.Commands,
	}
	isOmitted := map[string]bool{}
	for _, input := range p.Inputs {
		file := sources.Files[input.Name]
		isOmitted[file] = true
		if dataset, isNamed := a.findDataset(input); isNamed {
			s.inputs = append(s.inputs, fmt.Sprintf("`dataset:%s` is not included. Its SHA-256 is %s, and its source is %s.",
				dataset.Name, input.SHA256, cmp.Or(dataset.URL, "described in eigenlab's documentation")))
			continue
		}
		if err := sources.VerifyInput(input); err != nil {
			return relocated, err
		}
		name := locatePath(sources.Directory, file)
		if strings.HasPrefix(name, externalDirectory) {
			name = path.Join(externalDirectory, input.SHA256[:8], path.Base(name))
		}
		if info, err := os.Stat(file); err == nil && info.Size() > maxDataBytes {
			s.inputs = append(s.inputs, fmt.Sprintf("`%s` is not included, because it has %d bytes. Its SHA-256 is %s. To run the study, save it in `%s`.",
				filepath.Base(file), info.Size(), input.SHA256, ProjectDirectory))
			continue
		}
		isOmitted[file] = false
		a.entries[name], relocated.Files[input.Name] = entry{path: file}, name
		s.inputs = append(s.inputs, fmt.Sprintf("`%s` has the SHA-256 %s.", name, input.SHA256))
	}
	checker := dependency.NewChecker(sources, dependency.ProjectFiles)
	for m, method := range p.Methods {
		files, _ := s.index.GetDependencies(m)
		if change := checker.DescribeChange(files); change != "" {
			return relocated, fmt.Errorf("%s since %s read it; restore it, or run the config again", change, method.Name)
		}
		for _, file := range dependency.ListProjectPaths(files, sources) {
			if name := locatePath(sources.Directory, file); !isOmitted[file] && a.entries[name].data == nil {
				a.entries[name] = entry{path: file}
			}
		}
	}
	relocated.Commands = map[string][]string{}
	for key, arguments := range sources.Commands {
		for _, argument := range arguments {
			relocated.Commands[key] = append(relocated.Commands[key], sweepdir.MapArgumentPath(argument, func(value string) string {
				for name, file := range sources.Files {
					if file == value && relocated.Files[name] != "" {
						return sweepdir.EncodeArchivedPath(s.name, relocated.Files[name])
					}
				}
				return filepath.Base(value)
			}))
		}
	}
	return relocated, nil
}

func (a *Archive) findDataset(input summary.Input) (harness.DatasetFile, bool) {
	for _, dataset := range a.datasets {
		if i := slices.IndexFunc(dataset.Files, func(f harness.DatasetFile) bool { return f.SHA256 == input.SHA256 }); i >= 0 {
			return dataset.Files[i], true
		}
	}
	return harness.DatasetFile{}, false
}

// FindIdentifyingFile returns the name of a script or a config in the archive that contains one of texts, or "".
func (a *Archive) FindIdentifyingFile(texts []string) string {
	const maxScannedBytes = 1 << 20
	for _, name := range slices.Sorted(maps.Keys(a.entries)) {
		e := a.entries[name]
		if info, err := os.Stat(e.path); err == nil && strings.HasPrefix(name, "inputs/") && info.Size() <= maxScannedBytes {
			e.data, _ = os.ReadFile(e.path) // a directory has no content
		}
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(string(e.data), text) }) {
			return name
		}
	}
	return ""
}

// WriteZip writes the files in the order of their names, with fixed times and permissions.
func (a *Archive) WriteZip(w io.Writer) error {
	writer := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(a.entries)) {
		if err := a.entries[name].writeFile(writer, name); err != nil {
			return err
		}
	}
	return writer.Close()
}

func (e entry) writeFile(writer *zip.Writer, name string) error {
	const fileMode, executableMode, executableBits = 0o644, 0o755, 0o111
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(fileMode)
	content := io.Reader(strings.NewReader(string(e.data)))
	if e.path != "" {
		file, err := os.Open(e.path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		switch {
		case err != nil:
			return err
		case !info.Mode().IsRegular():
			header.Name += "/"
			header.SetMode(fs.ModeDir | executableMode)
		case info.Mode()&executableBits != 0:
			header.SetMode(executableMode)
			fallthrough
		default:
			content = file
		}
	}
	w, err := writer.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}
