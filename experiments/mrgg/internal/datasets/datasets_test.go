package datasets

import (
	"cmp"
	"path"
	"testing"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func TestOfficialFilesMatchPublishedChecksums(t *testing.T) {
	var facts struct {
		Files map[string]struct {
			URL, SHA256        string
			Bytes              int64
			UncompressedSHA256 string `json:"sha256_uncompressed"`
			UncompressedBytes  int64  `json:"bytes_uncompressed"`
		} `json:"official_files"`
	}
	sharedtest.ReadJSON(t, "data/facts.json", &facts)
	for _, edition := range ListEditions() {
		for _, file := range edition.Files {
			fact := facts.Files[path.Base(file.Path)]
			expected := file
			expected.URL = fact.URL
			expected.Bytes = cmp.Or(fact.UncompressedBytes, fact.Bytes)
			expected.SHA256 = cmp.Or(fact.UncompressedSHA256, fact.SHA256)
			if file != expected {
				t.Errorf("the file is %+v, expected %+v", file, expected)
			}
		}
	}
}
