package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInspectPageReportsEveryKindOfDefect(t *testing.T) {
	path := filepath.Join(t.TempDir(), "broken.html")
	page := `<img src="absent.png"><script>console.log(1)</script><div style="width: 500px">wide</div>` +
		`<figure></figure><a href="#nowhere">link</a><p style="color: #eee; background: #fff">faint</p>` +
		`<details><table><tr><td>folded</td></tr></table></details>`
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	_, defects := inspectPage(t, path)
	for _, expected := range []string{
		"a request", "a console message", "a script ran",
		"the page scrolls", "figure 0 is not visible", "#nowhere", "too little contrast", `700 pixels: the table cell "folded"`,
	} {
		if !strings.Contains(strings.Join(defects, "\n"), expected) {
			t.Errorf("defects %q do not contain %q", defects, expected)
		}
	}
}
