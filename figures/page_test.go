package figures

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/eigenlab/eigenlab/internal/browsertest"
)

// The report on the papers takes minutes to compute, so this test checks an existing report, whose path is in
// EIGENLAB_REPORT.
func TestGivenReportInChromium(t *testing.T) {
	path := os.Getenv("EIGENLAB_REPORT")
	if path == "" {
		t.Skip("set EIGENLAB_REPORT to the absolute path of a report.html")
	}
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), FigureDirectory, "*.svg"))
	if figureCount := browsertest.CheckPage(t, path); figureCount != len(files) || figureCount == 0 {
		t.Errorf("the report shows %d of %d figures", figureCount, len(files))
	}
}
