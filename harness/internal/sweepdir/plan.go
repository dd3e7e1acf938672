package sweepdir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// These files in a sweep's directory describe what was run.
const (
	PlanFile    = "plan.json"
	SourcesFile = "sources.json"
	ConfigFile  = "config.yaml"
	// ResolvedConfigFile replaces ConfigFile if that is an input of the run, or a file of the user.
	ResolvedConfigFile = "config.resolved.yaml"
)

// encodePlanFile returns the content of plan.json. Its first line has the format version and the SHA-256 of the version
// followed by body, and its second line is body, the plan as JSON.
func encodePlanFile(format int, body []byte) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d%s", format, body))
	return fmt.Appendf(nil, "{\"format\": %d, \"sha256\": %q, \"plan\":\n%s}\n", format, hex.EncodeToString(sum[:]), body)
}

// ReadPlan returns the plan of a sweep's directory. It returns [fs.ErrNotExist] if there is none, and a
// [store.CorruptFileError] if it is invalid.
func ReadPlan(directory fs.FS) (*summary.Plan, error) {
	data, err := fs.ReadFile(directory, PlanFile)
	if err != nil {
		return nil, err
	}
	header, body, _ := bytes.Cut(bytes.TrimSuffix(data, []byte("}\n")), []byte("\n"))
	var format int
	_, err = fmt.Sscanf(string(header), `{"format": %d`, &format)
	if err != nil || !bytes.Equal(encodePlanFile(format, body), data) {
		return nil, &store.CorruptFileError{File: PlanFile, Cause: store.ErrChecksum}
	}
	if format > store.Format {
		return nil, &store.CorruptFileError{File: PlanFile, Cause: store.ErrNewerFormat}
	}
	p := &summary.Plan{}
	err = json.Unmarshal(body, p)
	if err == nil && format == 1 {
		err = migrateFormat1Plan(p)
	}
	if err != nil {
		return nil, &store.CorruptFileError{File: PlanFile, Cause: err}
	}
	return p, nil
}

// WritePlan passes plan.json and sources.json, for the directory d, to writeFile.
func (d Directory) WritePlan(p *summary.Plan, sources plan.Sources, writeFile func(name string, data []byte) error) error {
	planJSON, err := json.Marshal(p)
	if err != nil {
		return err
	}
	sourcesJSON, err := encodeSources(d.Root, sources)
	if err == nil && sourcesJSON != nil {
		err = writeFile(SourcesFile, sourcesJSON)
	}
	if err != nil {
		return err
	}
	return writeFile(PlanFile, encodePlanFile(store.Format, planJSON))
}

// HasPlan reports whether the plan.json of directory is that of p, in the current format.
func HasPlan(directory string, p *summary.Plan) bool {
	stored, readErr := os.ReadFile(filepath.Join(directory, PlanFile))
	body, encodeErr := json.Marshal(p)
	return readErr == nil && encodeErr == nil && bytes.Equal(stored, encodePlanFile(store.Format, body))
}
