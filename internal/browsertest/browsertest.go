// Package browsertest loads a self-contained HTML page in headless Chromium, and fails the test if the page has a
// rendering defect.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// Viewport sizes, in CSS pixels.
const (
	desktopWidth   = 1280
	phoneWidth     = 360
	paperWidth     = 700 // of an A4 page within its margins
	viewportHeight = 800
)

const (
	startupTimeout = 2 * time.Minute // for Chromium to print its DevTools URL
	sessionTimeout = 5 * time.Minute // for all use of one browser
)

// inspectionScript is JavaScript that evaluates to an inspectionResult. On a screen it expands every <details> element
// first, whereas a printed page must show their content by itself.
const inspectionScript = `(() => {
	const minFigureWidth = 280, minFigureHeight = 80, minFigureScale = 0.75;
	const defects = [];
	const width = document.documentElement.clientWidth;
	const selectAll = selector => [...document.querySelectorAll(selector)];
	const isPrinted = matchMedia('print').matches;
	selectAll('details').forEach(d => d.open = !isPrinted);
	const isHidden = e => !e.checkVisibility() || (isPrinted || width < 600) && e.getBoundingClientRect().right > width + 1;
	const hiddenCell = selectAll('td:not(:empty)').find(isHidden);
	if (hiddenCell) defects.push('the table cell "' + hiddenCell.textContent + '" is hidden');
	const computeLuminance = color => color.match(/[\d.]+/g).slice(0, 3).reduce((sum, x) => sum + x / 765, 0);
	const findBackground = e => {
		const color = getComputedStyle(e).backgroundColor;
		return color.endsWith(', 0)') && e.parentElement ? findBackground(e.parentElement) : color;
	};
	const minContrast = 0.35;
	const faint = selectAll('p, a, th, dt, dd, pre, .badge, .note').find(e =>
		Math.abs(computeLuminance(getComputedStyle(e).color) - computeLuminance(findBackground(e))) < minContrast);
	if (faint) defects.push('the text "' + faint.textContent + '" has too little contrast');
	if (selectAll('figure svg').some(svg => computeLuminance(findBackground(svg)) < 0.9)) defects.push('a figure has a dark background');
	if (document.documentElement.scrollWidth > width) defects.push('the page scrolls horizontally');
	if (selectAll('script, img, iframe').length) defects.push('the page has a script, img or iframe element');
	selectAll('figure').forEach((figure, i) => {
		const visibleSVGs = [...figure.querySelectorAll('svg')].filter(svg => svg.checkVisibility());
		const box = visibleSVGs[0]?.getBoundingClientRect();
		if (visibleSVGs.length != 1 || box.width < minFigureWidth || box.height < minFigureHeight || box.right > width) {
			return defects.push('figure ' + i + ' is not visible');
		}
		const text = visibleSVGs[0].querySelector('g[aria-label]').getBBox();
		if (!(text.width > 0)) defects.push('figure ' + i + ' has no text');
		const scale = box.width / visibleSVGs[0].viewBox.baseVal.width;
		if (scale < minFigureScale) defects.push('figure ' + i + ' is too small to read');
	});
	selectAll('a:not([download]), use').forEach(e => {
		const href = e.getAttribute('href');
		if (!document.getElementById(decodeURIComponent(href.slice(1)))) defects.push('no element matches href ' + href);
	});
	const ids = selectAll('[id]').map(e => e.id);
	if (new Set(ids).size < ids.length) defects.push('two elements have the same id');
	return {figureCount: selectAll('figure').length, defects};
})()`

// CheckPage loads the HTML file at path on a desktop, on a phone in dark mode and in print, and returns its figure count. It fails
// the test on a console message, a request for another resource, script execution, a broken link, a duplicate id, a
// figure that is invisible or too small, a hidden table cell, faint text, or horizontal overflow.
func CheckPage(t *testing.T, path string) int {
	t.Helper()
	figureCount, defects := inspectPage(t, path)
	for _, defect := range defects {
		t.Error(defect)
	}
	return figureCount
}

// inspectionResult is the value of inspectionScript.
type inspectionResult struct {
	FigureCount int      `json:"figureCount"`
	Defects     []string `json:"defects"`
}

// inspectPage loads the HTML file at path at each viewport width, and returns its figure count and a description of
// each defect.
func inspectPage(t *testing.T, path string) (figureCount int, defects []string) {
	t.Helper()
	ctx := startBrowser(t)
	pageURL := formatFileURL(path)
	var mutex sync.Mutex
	var events []string
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != pageURL {
				events = append(events, "a request for "+e.Request.URL)
			}
		case *log.EventEntryAdded:
			events = append(events, "a console message: "+e.Entry.Text)
		case *runtime.EventExceptionThrown, *runtime.EventConsoleAPICalled, *page.EventJavascriptDialogOpening:
			events = append(events, fmt.Sprintf("a script ran: %T", e))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, device := range []struct {
		width              int64
		media, colorScheme string
	}{{desktopWidth, "screen", "light"}, {phoneWidth, "screen", "dark"}, {paperWidth, "print", "dark"}} {
		width := device.width
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Media: device.media, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: device.colorScheme}},
		})
		if err != nil {
			t.Fatal(err)
		}
		viewport := chromedp.EmulateViewport(width, viewportHeight)
		if err := chromedp.Do(ctx, viewport, chromedp.Navigate(pageURL)); err != nil {
			t.Fatal(err)
		}
		result, err := chromedp.Run(ctx, chromedp.Evaluate[inspectionResult](inspectionScript))
		if err != nil {
			t.Fatal(err)
		}
		figureCount = result.FigureCount
		if len(result.Defects) > 0 {
			defects = append(defects, fmt.Sprintf("at %d pixels: %s", width, strings.Join(result.Defects, "; ")))
		}
	}
	mutex.Lock()
	defer mutex.Unlock()
	return figureCount, append(defects, events...)
}

func formatFileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// startBrowser starts headless Chromium and returns its context. The browser is stopped when the test ends.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(sharedtest.FindProgram(t, "chromium")), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(startupTimeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium's sandbox does not run as root
	)
	ctx, cancel := context.WithTimeout(context.Background(), sessionTimeout)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}
