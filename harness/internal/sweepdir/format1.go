package sweepdir

import (
	"encoding/json"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// migrateFormat1Plan adds the typed parameters of external methods, as the programs of format 1 received them: text that
// reads as a number or a Boolean was sent as one.
func migrateFormat1Plan(p *summary.Plan) (err error) {
	for _, method := range p.Methods {
		if method.Command == nil {
			continue
		}
		params := map[string]any{}
		for key, value := range method.Params {
			params[key] = value
			_, isNumber := value.ParseFloat()
			if isNumber && json.Valid([]byte(value)) || value == "true" || value == "false" {
				params[key] = json.RawMessage(value)
			}
		}
		if method.Command.Params, err = json.Marshal(params); err != nil {
			return err
		}
	}
	return nil
}
