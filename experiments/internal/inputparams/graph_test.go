package inputparams

import (
	"errors"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
)

func TestContradictoryOptions(t *testing.T) {
	for _, params := range []harness.Params{
		{"events": "e", "order": "id"}, {"event_time": "2"}, {"order_file": "o", "order": "id"},
		{"walk_minimum": "5"}, {"format": "matrix", "source": "1"},
	} {
		if _, ok := errors.AsType[*harness.ParamError](CheckGraphOptions(ParseGraphParams(params))); !ok {
			t.Errorf("%v was accepted", params)
		}
	}
}
