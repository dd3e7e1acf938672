package outdir

import (
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// format1Signatures recognises the files that stored format 1 wrote without a manifest. A file that matches pattern and
// starts with content was written by the program, and so were the files with the same stem and the sibling extensions.
// NAME in content stands for the stem.
var format1Signatures = []struct {
	pattern, content  string
	siblingExtensions []string
}{
	{"*/*.svg", `^<svg [^>]* data-eigenlab="NAME"`, []string{".pdf", ".png", ".csv"}},
	{"*/*.tex", `^% eigenlab table NAME\n`, []string{".md"}},
	{"report.html", `^<!DOCTYPE html>\n<html lang="en-GB">`, nil},
	{"claims.json", `^\[\n \{\n  "id": `, nil},
	{"sources.json", `^\{(\}|\n  "config": )`, nil},
	{"*.csv", `^.*,method,(metric,mean,sd,se,replicates,failed|replicate,failed.*|metric,x,mean,sd,se,replicates|replicate,message,replay)\n`, nil},
	{"comparison.csv", `^.*,method_oracle,rival_oracle,outcome\n`, nil},
	{"slopes.csv", `^metric,along,case,method,slope,`, nil},
	{"timing/timings.csv", `^.*,mean_seconds,se_seconds,total_seconds\n`, nil},
}

// format1Tables are the only files that the pattern "*.csv" of format1Signatures applies to.
var format1Tables = regexp.MustCompile(`^(summary|replicates|curves|failures)\.csv$`)

// listFormat1Files returns the files of directory that have a signature of stored format 1. A signature shows that the
// program wrote a file, but not that it is unchanged.
func listFormat1Files(directory string) []string {
	const signatureBytes = 4096
	files := os.DirFS(directory)
	var names []string
	for _, signature := range format1Signatures {
		candidates, _ := fs.Glob(files, signature.pattern) // the patterns are valid
		for _, name := range candidates {
			isOutputSubdirectory := regexp.MustCompile(`^(\.|figures|tables|timing)$`).MatchString(path.Dir(name))
			if !isOutputSubdirectory || signature.pattern == "*.csv" && !format1Tables.MatchString(name) {
				continue
			}
			file, err := files.Open(name)
			if err != nil {
				continue
			}
			start, _ := io.ReadAll(io.LimitReader(file, signatureBytes)) // an unreadable file has no signature
			file.Close()
			stem := strings.TrimSuffix(name, path.Ext(name))
			content := strings.ReplaceAll(signature.content, "NAME", regexp.QuoteMeta(path.Base(stem)))
			if matches, _ := regexp.Match(content, start); matches {
				names = append(names, name)
				for _, extension := range signature.siblingExtensions {
					names = append(names, stem+extension)
				}
			}
		}
	}
	return names
}
