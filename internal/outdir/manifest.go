package outdir

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/filehash"
)

const (
	// ManifestFile lists the files that the program wrote in an output directory, in the format of sha256sum.
	ManifestFile = "manifest.sha256"
	// TimingDirectory contains the files that differ between runs. Their part of the manifest is stored inside it, so
	// that the top-level part is reproducible.
	TimingDirectory = "timing"
)

var manifestPrefixes = []string{"", TimingDirectory + "/"}

// manifest maps the slash-separated name of each written file to its SHA-256. While an update is committed, a file has
// both its old and its new checksum.
type manifest map[string][]string

var manifestLinePattern = regexp.MustCompile(`^([0-9a-f]{64})  (.+?)\r?\n$`)

// HasManifest reports whether directory has a manifest, which those of stored format 1 do not.
func HasManifest(directory string) bool {
	_, err := os.Stat(filepath.Join(directory, ManifestFile))
	return err == nil
}

func readManifest(directory string) (manifest, error) {
	entries := manifest{}
	for _, prefix := range manifestPrefixes {
		path := filepath.Join(directory, prefix, ManifestFile)
		text, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		lineNumber := 0
		for line := range strings.Lines(string(text)) {
			lineNumber++
			match := manifestLinePattern.FindStringSubmatch(line)
			if match == nil || !filepath.IsLocal(match[2]) {
				return nil, fmt.Errorf("%s:%d: the line is not a checksum followed by a relative path; remove this file, and the "+
					"next run rebuilds it", path, lineNumber)
			}
			entries[prefix+match[2]] = append(entries[prefix+match[2]], match[1])
		}
	}
	return entries, nil
}

func (m manifest) writeFiles(directory string) error {
	texts := make([][]byte, len(manifestPrefixes))
	for _, name := range slices.Sorted(maps.Keys(m)) {
		part := 0
		if strings.HasPrefix(name, manifestPrefixes[1]) {
			part = 1
		}
		for _, checksum := range m[name] {
			texts[part] = fmt.Appendf(texts[part], "%s  %s\n", checksum, strings.TrimPrefix(name, manifestPrefixes[part]))
		}
	}
	timingPath := filepath.Join(directory, TimingDirectory, ManifestFile)
	if texts[1] == nil {
		_ = os.Remove(timingPath) // it is usually absent
	} else if err := atomicfile.WriteFile(timingPath, texts[1]); err != nil {
		return err
	}
	return atomicfile.WriteFile(filepath.Join(directory, ManifestFile), texts[0])
}

// ListFiles returns the slash-separated names of the files in the manifest of directory.
func ListFiles(directory string) ([]string, error) {
	entries, err := readManifest(directory)
	return slices.Sorted(maps.Keys(entries)), err
}

// VerifyFiles returns a sentence for each file in the manifest of directory that is missing or has been modified.
func VerifyFiles(directory string) []string {
	entries, err := readManifest(directory)
	if err != nil {
		return []string{err.Error()}
	}
	var findings []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		switch checksum := computeChecksum(filepath.Join(directory, name)); {
		case len(entries[name]) > 1:
			findings = append(findings, name+" belongs to an update that was interrupted")
		case checksum == absentChecksum:
			findings = append(findings, name+" is missing")
		case checksum != entries[name][0]:
			findings = append(findings, name+" has been modified since it was written")
		}
	}
	return findings
}

// These results of computeChecksum equal no SHA-256.
const (
	absentChecksum     = ""
	unreadableChecksum = "unreadable"
)

// computeChecksum returns the SHA-256 of the regular file at path, absentChecksum if nothing is there, and otherwise
// unreadableChecksum.
func computeChecksum(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return absentChecksum
	}
	if !info.Mode().IsRegular() {
		return unreadableChecksum
	}
	checksum, err := filehash.ComputeChecksum(path)
	if err != nil {
		return unreadableChecksum
	}
	return checksum
}
