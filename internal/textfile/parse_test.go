package textfile

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParsesNumberFormats(t *testing.T) {
	invalid := math.NaN()
	for _, c := range []struct {
		field        string
		point, comma float64
	}{
		{"12", 12, 12}, {"+.5", 0.5, invalid}, {"5.", 5, invalid}, {"-1,5E-2", invalid, -0.015},
		{"1,234", 1234, 1.234}, {"1.234", 1.234, 1234}, {"0,123", invalid, 0.123},
		{"1,234.5", 1234.5, invalid}, {"1.234,5", invalid, 1234.5}, {"1\u00a0234,5", invalid, 1234.5},
		{"1'234'567.5", 1234567.5, invalid}, {"−3", -3, -3}, {"１２", 12, 12},
		{"12,34.5", invalid, invalid}, {"1,234 567", invalid, invalid}, {"", invalid, invalid}, {"-", invalid, invalid},
		{"1e999", invalid, invalid}, {"inf", invalid, invalid}, {"NaN", invalid, invalid}, {"0x10", invalid, invalid},
		{"1_000", invalid, invalid}, {"1e", invalid, invalid}, {"(3)", invalid, invalid}, {"3%", invalid, invalid},
	} {
		for decimal, expected := range map[DecimalSeparator]float64{DecimalPoint: c.point, DecimalComma: c.comma} {
			if actual, ok := decimal.ParseNumber(c.field); ok == math.IsNaN(expected) || ok && actual != expected {
				t.Errorf("%q with the separator %c: actual %v, %v, expected %v", c.field, decimal, actual, ok, expected)
			}
		}
	}
}

func TestRoundingMatchesStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			field := rapid.StringMatching(`-?[0-9]{1,12}(\.[0-9]{1,22})?([eE][-+]?[0-3]?[0-9])?`).Draw(t, "field")
			checkNumber(t, field)
		}
	})
}

// Numbers of 17 to 19 digits are parsed by scaleLongMantissa, whose hardest cases are the midpoints between two
// adjacent float64 values.
func TestLongMantissaRoundingMatchesStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		x := math.Ldexp(1+random.Float64(), random.IntN(80)-16)
		tie := new(big.Float).SetPrec(60).SetFloat64(x)
		tie.Add(tie, big.NewFloat((math.Nextafter(x, 2*x)-x)/2))
		checkNumber(t, strconv.FormatFloat(x, 'f', -1, 64))
		checkNumber(t, tie.Text('e', 16+random.IntN(3)))
	}
}

// checkNumber compares ParseNumber, with both decimal separators, against strconv.ParseFloat for an ASCII number.
func checkNumber(t interface{ Fatalf(string, ...any) }, field string) {
	actual, ok := DecimalPoint.ParseNumber(field)
	if ok && (math.IsNaN(actual) || math.IsInf(actual, 0)) {
		t.Fatalf("%q was parsed as %v", field, actual)
	}
	expected, err := strconv.ParseFloat(field, 64)
	if err != nil || strings.Trim(field, "0123456789+-.eE") != "" || strings.ContainsAny(field, "xX_") {
		return
	}
	withComma, _ := DecimalComma.ParseNumber(strings.Replace(field, ".", ",", 1))
	if !ok || math.Float64bits(actual) != math.Float64bits(expected) || withComma != expected {
		t.Fatalf("%q was parsed as %v and %v, expected %v", field, actual, withComma, expected)
	}
}

func FuzzNumber(f *testing.F) {
	for _, field := range []string{
		"1.5", "-2e-7", "9007199254740993", "1,234.5", "0.30000000000000004", "１２", "1e23", "1E0000000",
	} {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, field string) { checkNumber(t, field) })
}

func TestDatesAgreeWithTheTimePackage(t *testing.T) {
	layouts := []string{
		time.RFC3339, time.RFC3339Nano, time.DateTime, time.DateOnly, time.RFC1123Z, time.RubyDate, time.ANSIC,
		"2006/1/2 15:04", "2006.01.02", "2006-01-02 15:04:05-07", "2006-01-02 15:04:05 UTC", "1/2/2006 3:04:05 PM",
		"2 Jan 2006", "02-Jan-2006 15:04", "January 2, 2006", "Jan 2, 2006 3:04 pm", "2006-01",
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 1800*rapid.IntRange(-20, 20).Draw(t, "zone"))
		timestamp := time.Unix(rapid.Int64Range(-5e9, 5e9).Draw(t, "seconds"), 250e6).In(zone)
		for _, layout := range layouts {
			field := timestamp.Format(layout)
			expected, err := time.Parse(layout, field)
			if err != nil {
				t.Fatal(err)
			}
			d, ok := parseDate(field)
			if actual, exists := d.computeUnixTime(MonthFirst); !ok || !exists || actual != float64(expected.UnixMilli())/1000 {
				t.Fatalf("%q was parsed as %v, %v, expected %d", field, actual, ok, expected.Unix())
			}
		}
	})
}

func TestRejectsInvalidDates(t *testing.T) {
	for _, field := range []string{
		"2023-02-29", "2024-13-01", "2024-04-31", "2024-01-00", "2024-01-01T25:00", "2024-01-01 10:00 CET",
		"2024-01/01", "1.2.3", "31 Foo 2024", "2024-01-01x",
	} {
		if d, ok := parseDate(field); ok {
			if _, exists := d.computeUnixTime(MonthFirst); exists {
				t.Errorf("%q was parsed as %+v", field, d)
			}
		}
	}
}

func FuzzDate(f *testing.F) {
	for _, field := range []string{
		"2010-10-12T00:21:28Z", "1872-11-30", "31.01.2024 9:30 PM", "Wed Oct 10 20:19:24 +0000 2018", "10:00",
	} {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, field string) {
		ClassifyField(field)
		d, ok := parseDate(field)
		actual, exists := d.computeUnixTime(MonthFirst)
		expected, err := time.Parse(time.RFC3339, field)
		if err == nil && ok && exists && math.Abs(actual-float64(expected.Unix())) > 1 {
			t.Fatalf("%q was parsed as %v, expected %d", field, actual, expected.Unix())
		}
	})
}

func TestInferRole(t *testing.T) {
	for role, names := range map[Role][]string{
		Source: {"Source", "FROM", "src", "node1", "Node_1", "FromNodeId", "source_id", "user_a", "id1", "home_team"},
		Target: {"target", "To", "dst", "NODE2", "ToNodeId", "Target Name", "person_b", "AwayTeam"},
		Time:   {"time", "Timestamp", "date", "time (s)", "created_at"},
		NoRole: {"Ana", "home_score", "Toronto", "7", "", "node3"},
	} {
		for _, name := range names {
			if actual := InferRole(name); actual != role {
				t.Errorf("%q has the role %d, expected %d", name, actual, role)
			}
		}
	}
}
