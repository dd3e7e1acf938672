package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
)

// sectionField is a key of a config section that is declared as a Go struct, such as a figure.
type sectionField struct {
	name, doc string // from the struct tags json and doc
	required  bool   // true unless the json tag has the option omitempty or omitzero
	reflect.StructField
}

// listSectionFields returns the fields of the struct type section that have a JSON name.
func listSectionFields(section reflect.Type) []sectionField {
	var fields []sectionField
	for _, f := range reflect.VisibleFields(section) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields = append(fields, sectionField{name, f.Tag.Get("doc"), !strings.HasPrefix(options, "omit"), f})
		}
	}
	return fields
}

// decodeValue decodes n into target, matching keys to struct fields by their json tags. The name identifies n in
// errors. It panics if the type of target is not supported.
func (n *node) decodeValue(name string, target reflect.Value) error {
	switch target.Kind() {
	case reflect.String:
		value, err := n.parseCanonicalValue(name)
		if target.Type() != reflect.TypeFor[harness.Value]() {
			value = harness.Value(n.text)
		}
		target.SetString(string(value))
		return err
	case reflect.Bool:
		boolean, err := n.parseBoolean(name)
		target.SetBool(boolean)
		return err
	case reflect.Int:
		number, err := n.parseInteger(name, nil)
		target.SetInt(int64(number))
		return err
	case reflect.Float64:
		number, err := n.parseNumber(name)
		target.SetFloat(number)
		return err
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return n.decodeValue(name, target.Elem())
	case reflect.Slice:
		items := n.listItems()
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i, item := range items {
			if err := item.decodeValue(name, target.Index(i)); err != nil {
				return err
			}
		}
		return nil
	case reflect.Map:
		return n.decodeMap(name, target)
	case reflect.Struct:
		return n.decodeStruct(name, target)
	default:
		panic(fmt.Sprintf("config: cannot decode a value of type %v", target.Type()))
	}
}

func (n *node) decodeMap(name string, target reflect.Value) error {
	if n.kind != mapping {
		return n.errorf("%s must be a mapping, not %v", name, n.kind)
	}
	target.Set(reflect.MakeMap(target.Type()))
	for i, key := range n.keys {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := n.items[i].decodeValue(key.text, value); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(key.text), value)
	}
	return nil
}

func (n *node) decodeStruct(name string, target reflect.Value) error {
	fields := listSectionFields(target.Type())
	if n.kind == scalar && !n.isNull() && hasScalarForm(fields) {
		// A scalar is shorthand for the first field, as in `series: [excess_risk]`.
		return n.decodeValue(fields[0].name, target.FieldByIndex(fields[0].Index))
	}
	if err := n.checkKeys(name, listNames(fields, func(f sectionField) string { return f.name })); err != nil {
		return err
	}
	for _, f := range fields {
		if valueNode := n.getValue(f.name); valueNode != nil {
			if err := valueNode.decodeValue(f.name, target.FieldByIndex(f.Index)); err != nil {
				return err
			}
		} else if f.required {
			return n.errorf("this entry of %s requires the key %q%s", name, f.name, formatDocSuffix(f.doc))
		}
	}
	return nil
}

// hasScalarForm reports whether all of fields except the first are optional.
func hasScalarForm(fields []sectionField) bool {
	return !slices.ContainsFunc(fields[1:], func(f sectionField) bool { return f.required })
}

// findDeepestNode follows path, which consists of keys and list indices such as series[0].metric, and returns the last
// node on it that exists.
func (n *node) findDeepestNode(path string) *node {
	for segment := range strings.FieldsFuncSeq(path, func(c rune) bool { return strings.ContainsRune(".[]", c) }) {
		if i, err := strconv.Atoi(segment); err == nil && i >= 0 && i < len(n.listItems()) {
			n = n.listItems()[i]
		} else if child := n.getValue(segment); child != nil {
			n = child
		} else {
			break
		}
	}
	return n
}
