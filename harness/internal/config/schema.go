package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// jsonObject is a JSON object, such as a schema or its properties.
type jsonObject = map[string]any

// BuildSchema returns a JSON Schema (draft 7) of the configs for experiments, which editors use to complete and
// validate keys. Unlike [LoadSweep], the schema accepts only lower-case names, and does not check constraints between
// keys, such as d < p.
func BuildSchema(experiments []harness.Experiment) map[string]any {
	var cases []jsonObject
	scriptItem := jsonObject{"type": "object", "required": []string{scriptKey}, "description": "A function of a Python or R script, with its parameters."}
	metricMapping := buildGoTypeSchema(reflect.TypeFor[metricSpec]())["anyOf"].([]jsonObject)[0]
	for _, e := range experiments {
		var methods []harness.Variant
		for _, method := range e.Methods {
			methods = append(methods, method.Variant)
		}
		methodSchemas := buildVariantSchemas(methods, jsonObject{"name": newTypeSchema("string", "")})
		methodSchemas = append(methodSchemas, buildCommandSchema(), scriptItem)
		metric := newAnyOfSchema(jsonObject{"enum": listNames(e.Metrics, func(m harness.Metric) string { return m.Name })}, metricMapping)
		cases = append(cases, jsonObject{
			"if": jsonObject{"properties": jsonObject{"experiment": jsonObject{"const": e.Name}}},
			"then": jsonObject{"required": []string{"sweep"}, "properties": jsonObject{
				"sweep":   newItemOrListSchema(buildParamsSchema(e.Params, nil)),
				"metrics": newItemOrListSchema(metric),
				"methods": newItemOrListSchema(newAnyOfSchema(methodSchemas...)),
			}},
		})
	}
	count := newNumberSchema(jsonObject{"type": "integer", "minimum": 1})
	precision := newObjectSchema(jsonObject{
		"target_relative_se": newTypeSchema("number", "The target standard error, as a fraction of the mean."),
		"min":                count,
		"max":                count,
		"metric": newTypeSchema("string",
			"The metric that the target applies to; by default the first scalar one."),
	}, "target_relative_se")
	schema := newObjectSchema(jsonObject{
		"experiment": newAnyOfSchema(
			jsonObject{"enum": listNames(experiments, func(e harness.Experiment) string { return e.Name })},
			newObjectSchema(jsonObject{scriptKey: newTypeSchema("string", "A Python or R script."), "timeout": buildTimeoutSchema()}, scriptKey)),
		string(interpreter.Python): newTypeSchema("string", "The interpreter of Python scripts."),
		string(interpreter.R):      newTypeSchema("string", "The interpreter of R scripts."),
		"statistics":               withDescription(newItemOrListSchema(newTypeSchema("string", "")), "The rows of statistics.csv, such as median, q90, sd or rms."),
		"title":                    newTypeSchema("string", ""),
		"description":              newTypeSchema("string", ""),
		"seed":                     newNumberSchema(jsonObject{"type": "integer", "minimum": 0, "default": defaultSeed}),
		"replicates":               newAnyOfSchema(count, precision),
		"sweep":                    jsonObject{"description": "Any value may be a list or a range; the cells are their product."},
		"metrics":                  jsonObject{"description": "The metrics to compute; others are not computed."},
		"methods":                  jsonObject{"description": "The methods to run; all receive the same draws."},
		"figures":                  buildGoTypeSchema(reflect.TypeFor[[]harness.FigureSpec]()),
		"tables":                   buildGoTypeSchema(reflect.TypeFor[[]harness.TableSpec]()),
		"values":                   buildGoTypeSchema(reflect.TypeFor[[]harness.ValueSpec]()),
		"labels":                   withDescription(buildGoTypeSchema(reflect.TypeFor[map[string]string]()), "Display names of methods, metrics, keys and values."),
		"claims":                   buildGoTypeSchema(reflect.TypeFor[[]harness.ClaimSpec]()),
		"full":                     newTypeSchema("object", "The overrides that --full applies, with the same keys as --set."),
	}, "experiment")
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["title"] = "eigenlab config"
	schema["allOf"] = cases
	definitions := jsonObject{}
	schema = extractDefinitions(schema, definitions).(jsonObject)
	schema["definitions"] = definitions
	return schema
}

// extractDefinitions returns a copy of value in which each long anyOf schema is a reference to an entry of definitions.
// Equal schemas share one entry, without which the nested alternatives would be repeated exponentially.
func extractDefinitions(value any, definitions jsonObject) any {
	const minDefinitionBytes, nameBytes = 200, 4
	switch value := value.(type) {
	case []jsonObject:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = extractDefinitions(item, definitions)
		}
		return items
	case jsonObject:
		object := jsonObject{}
		for key, child := range value {
			object[key] = extractDefinitions(child, definitions)
		}
		text, _ := json.Marshal(object) // it contains only finite numbers and strings
		if object["anyOf"] == nil || object["description"] != nil || len(text) < minDefinitionBytes {
			return object
		}
		checksum := sha256.Sum256(text)
		name := hex.EncodeToString(checksum[:nameBytes])
		definitions[name] = object
		return jsonObject{"$ref": "#/definitions/" + name}
	default:
		return value
	}
}

// newNumberSchema also accepts a number with underscores, which YAML 1.2 reads as a string.
func newNumberSchema(number jsonObject) jsonObject {
	return newAnyOfSchema(number, jsonObject{"type": "string", "pattern": `^[+-]?[0-9]+(_[0-9]+)+(\.[0-9_]*)?$`})
}

// newBooleanSchema also accepts the spellings that YAML 1.2 reads as strings.
func newBooleanSchema() jsonObject {
	return jsonObject{"enum": []any{true, false, "yes", "no", "on", "off"}}
}

func newTypeSchema(name, doc string) jsonObject {
	return withDescription(jsonObject{"type": name}, doc)
}

// withDescription sets the description of schema to doc, unless doc is empty, and returns schema.
func withDescription(schema jsonObject, doc string) jsonObject {
	if doc != "" {
		schema["description"] = doc
	}
	return schema
}

func newAnyOfSchema(choices ...jsonObject) jsonObject { return jsonObject{"anyOf": choices} }

func newItemOrListSchema(item jsonObject) jsonObject {
	return newAnyOfSchema(item, jsonObject{"type": "array", "items": item})
}

// newObjectSchema returns the schema of an object that allows no keys other than those of properties.
func newObjectSchema(properties jsonObject, required ...string) jsonObject {
	schema := jsonObject{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

// buildParamsSchema returns the schema of a mapping of params and the properties in extra. The keys in required are
// mandatory, in addition to the required parameters.
func buildParamsSchema(params []harness.Param, extra jsonObject, required ...string) jsonObject {
	properties := jsonObject{}
	maps.Copy(properties, extra)
	for _, param := range params {
		properties[param.Name] = withDescription(newItemOrListSchema(buildValueSchema(param)), param.Doc)
		if isRequired(param) {
			required = append(required, param.Name)
		}
	}
	return newObjectSchema(properties, required...)
}

func isRequired(param harness.Param) bool { return param.Default == "" && !param.Optional }

// buildValueSchema returns the schema of one item in the list of values of param.
func buildValueSchema(param harness.Param) jsonObject {
	number := newNumberSchema(newTypeSchema("number", ""))
	grid := newObjectSchema(jsonObject{
		"from":  number,
		"to":    number,
		"step":  number,
		"count": newTypeSchema("integer", ""),
		"scale": jsonObject{"enum": []string{"linear", "log"}},
	}, "from", "to")
	switch param.Type {
	case harness.Choice:
		return newAnyOfSchema(buildVariantSchemas(param.Variants, jsonObject{})...)
	case harness.Boolean:
		return newBooleanSchema()
	case harness.File:
		return newTypeSchema("string", "")
	case harness.Text:
		return newAnyOfSchema(jsonObject{"type": []string{"string", "number", "boolean"}}, grid)
	case harness.Numbers:
		return newItemOrListSchema(newAnyOfSchema(number, grid))
	default:
		value := newTypeSchema(string(param.Type), "")
		if r := param.Range; r != nil {
			minKeyword, maxKeyword := "minimum", "maximum"
			if r.OpenMin {
				minKeyword = "exclusiveMinimum"
			}
			if r.OpenMax {
				maxKeyword = "exclusiveMaximum"
			}
			value[minKeyword] = max(r.Min, -math.MaxFloat64)
			if !math.IsInf(r.Max, 1) {
				value[maxKeyword] = r.Max
			}
		}
		return newAnyOfSchema(newNumberSchema(value), grid)
	}
}

// buildVariantSchemas returns the schemas of the forms that parseVariant accepts for variants. Each mapping also
// allows the properties in extra, whose key "kind" this function overwrites.
func buildVariantSchemas(variants []harness.Variant, extra jsonObject) []jsonObject {
	var schemas []jsonObject
	for _, variant := range variants {
		name := withDescription(jsonObject{"const": variant.Name}, variant.Doc)
		if !slices.ContainsFunc(variant.Params, isRequired) {
			schemas = append(schemas, name)
		}
		extra["kind"] = name
		required := "kind"
		if hasShorthandForm(variant) {
			required = variant.Name
		}
		schema := buildParamsSchema(variant.Params, extra, required)
		schema["required"] = slices.Compact(slices.Sorted(slices.Values(schema["required"].([]string))))
		schema["additionalProperties"] = variant.Name == harness.ScriptPerturbation // its script declares them
		schemas = append(schemas, schema)
	}
	return schemas
}

func buildCommandSchema() jsonObject {
	return newObjectSchema(jsonObject{
		"kind":   jsonObject{"const": commandKind, "description": "A program in any language."},
		"name":   newTypeSchema("string", ""),
		"run":    newTypeSchema("array", "The program and its arguments, relative to the config's directory."),
		"params": newTypeSchema("object", "Passed to the program; lists are swept."),
		"depends": withDescription(newItemOrListSchema(newTypeSchema("string", "")),
			"Additional files; a change to one of them reruns the method."),
		"timeout": buildTimeoutSchema(),
	}, "kind", "name", "run")
}

func buildTimeoutSchema() jsonObject {
	return jsonObject{"type": "number", "default": summary.DefaultTimeout.Seconds(), "description": "Time limit for one replicate, in seconds."}
}

// buildGoTypeSchema returns the schema of the YAML that decodeValue accepts for the type t.
func buildGoTypeSchema(t reflect.Type) jsonObject {
	switch t.Kind() {
	case reflect.Bool:
		return newBooleanSchema()
	case reflect.Int, reflect.Float64:
		return newNumberSchema(newTypeSchema("number", ""))
	case reflect.Pointer:
		return buildGoTypeSchema(t.Elem())
	case reflect.Slice:
		return newItemOrListSchema(buildGoTypeSchema(t.Elem()))
	case reflect.Map:
		return jsonObject{"type": "object", "additionalProperties": buildGoTypeSchema(t.Elem())}
	case reflect.Struct:
		properties := jsonObject{}
		fields := listSectionFields(t)
		var required []string
		for _, f := range fields {
			fieldSchema := buildGoTypeSchema(f.Type)
			if choices := f.Tag.Get("enum"); choices != "" {
				fieldSchema = jsonObject{"enum": strings.Split(choices, ",")}
				if f.Type.Kind() == reflect.Slice {
					fieldSchema = newItemOrListSchema(fieldSchema)
				}
			}
			properties[f.name] = withDescription(fieldSchema, f.doc)
			if f.required {
				required = append(required, f.name)
			}
		}
		if hasScalarForm(fields) {
			return newAnyOfSchema(newObjectSchema(properties, required...), buildGoTypeSchema(fields[0].Type))
		}
		return newObjectSchema(properties, required...)
	default:
		return jsonObject{"type": []string{"string", "number", "boolean"}}
	}
}
