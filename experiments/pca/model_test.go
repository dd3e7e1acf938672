package pca

import (
	"reflect"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
)

// collectReachableTypes adds root, and every type that its fields and elements refer to, to reachable.
func collectReachableTypes(root reflect.Type, reachable map[reflect.Type]bool) {
	if reachable[root] {
		return
	}
	reachable[root] = true
	switch root.Kind() {
	case reflect.Struct:
		for field := range root.Fields() {
			collectReachableTypes(field.Type, reachable)
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		collectReachableTypes(root.Elem(), reachable)
	}
}

func TestObservationCannotReachTheTruth(t *testing.T) {
	reachable := map[reflect.Type]bool{}
	collectReachableTypes(reflect.TypeFor[observation](), reachable)
	for _, forbidden := range []any{replicateTruth{}, Population{}, Comparison{}, bound.Problem{}} {
		if reachable[reflect.TypeOf(forbidden)] {
			t.Errorf("an observation refers to %T", forbidden)
		}
	}
}
