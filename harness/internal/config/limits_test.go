package config

import (
	"strings"
	"testing"
)

func TestAliasesCountTowardsTheSizeLimit(t *testing.T) {
	text := "a: &text " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*text, ", 500) + "]"
	if _, err := parseTree("c.yaml", text); err == nil || !strings.Contains(err.Error(), "MiB after its aliases are expanded") {
		t.Errorf("actual error %v, expected one about the size", err)
	}
}
