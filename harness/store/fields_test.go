package store

import (
	"reflect"
	"strings"
	"testing"
)

// gob matches struct fields by name and skips unknown ones, so renaming one of these fields would discard stored
// values without an error.
func TestGobFieldNamesAreUnchanged(t *testing.T) {
	for structType, expected := range map[reflect.Type]string{
		reflect.TypeFor[Origin]():           "Version Platform Hardware",
		reflect.TypeFor[Block]():            "Cell Method Revision MethodRevision Metrics Replicates Values Seconds Curves Failures HasDependencies Warnings ResponseKeys",
		reflect.TypeFor[Curve]():            "Row Metric X Y",
		reflect.TypeFor[Failure]():          "Row Message Retry",
		reflect.TypeFor[chunkHeader]():      "Version Platform Hardware Dependencies",
		reflect.TypeFor[DependencyRecord](): "Methods Files",
		reflect.TypeFor[Dependency]():       "Path State",
		reflect.TypeFor[Warning]():          "Row Message",
	} {
		var names []string
		for field := range structType.Fields() {
			names = append(names, field.Name)
		}
		if actual := strings.Join(names, " "); actual != expected {
			t.Errorf("%v has the fields %q, expected %q", structType, actual, expected)
		}
	}
}
