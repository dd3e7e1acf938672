package sweepdir

import (
	"errors"
	"testing"
	"testing/fstest"

	"github.com/eigenlab/eigenlab/harness/store"
)

func TestPlanOfALaterFormatIsRejected(t *testing.T) {
	directory := fstest.MapFS{PlanFile: {Data: encodePlanFile(store.Format+1, []byte("{}"))}}
	if _, err := ReadPlan(directory); !errors.Is(err, store.ErrNewerFormat) {
		t.Errorf("error %v, expected %v", err, store.ErrNewerFormat)
	}
}
