package csvfile

import (
	"math"
	"testing"
)

func TestFormulasAreEscapedAndNumbersAreNot(t *testing.T) {
	for field, expected := range map[string]string{"=1+1": "'=1+1", "@a": "'@a", "-t": "'-t", "-0.5": "-0.5", "a=b": "a=b", "": ""} {
		if actual := EscapeFormula(field); actual != expected {
			t.Errorf("EscapeFormula(%q) = %q, expected %q", field, actual, expected)
		}
	}
}

func TestRecordsAreQuotedAndAppended(t *testing.T) {
	line := AppendRecord([]byte("a,b\n"), `x,"y"`, "=z")
	line = AppendNumbers(AppendFields(line, "label"), 0.5, math.NaN(), 1e-7)
	const expected = "a,b\n\"x,\"\"y\"\"\",'=z\nlabel,0.5,,1e-07"
	if string(line) != expected {
		t.Errorf("the text is %q, expected %q", line, expected)
	}
}

func TestSmallNumbersWithManyDigitsHaveAnExponent(t *testing.T) {
	for x, expected := range map[float64]string{
		0.00011128827314549328: "1.1128827314549328e-04", -0.012345678901234568: "-1.2345678901234568e-02",
		0.001: "0.001", 0.30000000000000004: "0.30000000000000004", 1.2345678901234568e-300: "1.2345678901234568e-300", 250: "250",
	} {
		if actual := FormatNumber(x); actual != expected {
			t.Errorf("FormatNumber(%v) = %q, expected %q", x, actual, expected)
		}
	}
}
