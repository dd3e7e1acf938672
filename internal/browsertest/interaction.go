package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// Page is an HTML file that is open in Chromium, at a desktop width.
type Page struct {
	t   *testing.T
	ctx context.Context
}

// OpenPage loads the HTML file at path.
func OpenPage(t *testing.T, path string) Page {
	t.Helper()
	p := Page{t, startBrowser(t)}
	p.requireSuccess(chromedp.Do(p.ctx, chromedp.EmulateViewport(desktopWidth, viewportHeight), chromedp.Navigate(formatFileURL(path))))
	return p
}

func (p Page) requireSuccess(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// ClickElement clicks the first element that matches the CSS selector.
func (p Page) ClickElement(selector string) {
	p.t.Helper()
	p.requireSuccess(chromedp.Do(p.ctx, chromedp.Click(chromedp.CSS(selector))))
}

// EvaluateScript returns the value of a JavaScript expression.
func (p Page) EvaluateScript[T any](expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	p.requireSuccess(err)
	return value
}

// CountVisible returns the number of visible elements that match the CSS selector.
func (p Page) CountVisible(selector string) int {
	p.t.Helper()
	return p.EvaluateScript[int](fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length`, selector))
}

// CopyText returns the text that a reader copies after selecting the first element that matches the CSS selector.
func (p Page) CopyText(selector string) string {
	p.t.Helper()
	return p.EvaluateScript[string](fmt.Sprintf(`getSelection().selectAllChildren(document.querySelector(%q)), getSelection().toString()`, selector))
}

// DownloadFile clicks the link that saves the file called name, and returns the file's content.
func (p Page) DownloadFile(name string) []byte {
	p.t.Helper()
	const pollInterval = 20 * time.Millisecond
	directory := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: directory})
	p.requireSuccess(err)
	p.ClickElement(fmt.Sprintf("a[download=%q]", name))
	for {
		// Chromium renames the file when it is complete.
		if data, _ := os.ReadFile(filepath.Join(directory, name)); len(data) > 0 {
			return data
		}
		p.requireSuccess(p.ctx.Err())
		time.Sleep(pollInterval)
	}
}
