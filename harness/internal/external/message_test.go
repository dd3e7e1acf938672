package external

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
)

func TestRequestsAreASCII(t *testing.T) {
	const path = "/tmp/größe/𝛿.npy"
	escaped := escapeNonASCII([]byte(`"` + path + `"`))
	var decoded string
	if err := json.Unmarshal(escaped, &decoded); err != nil || decoded != path || bytes.ContainsFunc(escaped, func(r rune) bool { return r > '~' }) {
		t.Errorf("%s decodes to %q with error %v, expected ASCII that decodes to %q", escaped, decoded, err, path)
	}
}

func TestIndicesAreWrittenAsIntegers(t *testing.T) {
	var file bytes.Buffer
	err := WriteArray(&file, harness.Array{Shape: []int{1}, Data: []float64{7}, IsInteger: true})
	if err != nil || !bytes.Contains(file.Bytes(), []byte("'<i8'")) || !bytes.HasSuffix(file.Bytes(), []byte{7, 0, 0, 0, 0, 0, 0, 0}) {
		t.Errorf("actual %q with error %v, expected the 64-bit integer 7", file.Bytes(), err)
	}
}
