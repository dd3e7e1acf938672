// Package progress reports the progress of a long job: as an animated bar on a terminal, and as periodic log lines on
// any other writer.
package progress

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

const (
	barStepCount    = 1000                   // resolution of the bar
	barWidth        = 30                     // in terminal columns
	initialDelay    = 300 * time.Millisecond // a shorter job displays no bar
	refreshInterval = 100 * time.Millisecond

	// The interval between log lines is the elapsed time divided by logIntervalDivisor, and at least minLogInterval.
	minLogInterval     = 10 * time.Second
	logIntervalDivisor = 10
)

// Bar reports the progress of one job.
type Bar struct {
	startTime time.Time
	state     atomic.Pointer[state]
	stop      chan struct{}
	done      chan struct{}
}

// state is the most recent pair of arguments of [Bar.SetProgress].
type state struct {
	fraction float64
	detail   string
}

// StartBar starts a goroutine that reports the progress of a job on w, labelled with title. It writes nothing if the
// Bar is closed within initialDelay (on a terminal) or minLogInterval (otherwise).
func StartBar(w io.Writer, title string) *Bar {
	b := &Bar{startTime: time.Now(), stop: make(chan struct{}), done: make(chan struct{})}
	b.SetProgress(0, "")
	go func() {
		defer close(b.done)
		if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
			b.animateBar(w, title)
			return
		}
		// The interval grows with the elapsed time, so that the log of a day-long job stays short.
		for b.waitUnlessClosed(max(minLogInterval, time.Since(b.startTime)/logIntervalDivisor)) {
			fmt.Fprintf(w, "%s: %s\n", title, b.formatStatus())
		}
	}()
	return b
}

// SetProgress records the completed fraction of the job, and a short detail such as "120/500 replicates". It is safe
// for concurrent use.
func (b *Bar) SetProgress(fraction float64, detail string) { b.state.Store(&state{fraction, detail}) }

// Close stops the reporting goroutine and erases the bar from the terminal.
func (b *Bar) Close() {
	close(b.stop)
	<-b.done
}

// waitUnlessClosed returns true after duration, or false as soon as b is closed.
func (b *Bar) waitUnlessClosed(duration time.Duration) bool {
	select {
	case <-b.stop:
		return false
	case <-time.After(duration):
		return true
	}
}

// animateBar redraws the bar on the terminal w until b is closed.
func (b *Bar) animateBar(w io.Writer, title string) {
	if !b.waitUnlessClosed(initialDelay) {
		return
	}
	container := mpb.New(mpb.WithOutput(w), mpb.WithWidth(barWidth))
	bar := container.AddBar(barStepCount+1, mpb.PrependDecorators(decor.Name(title)),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return b.formatStatus() })))
	for running := true; running; running = b.waitUnlessClosed(refreshInterval) {
		bar.SetCurrent(int64(barStepCount * min(b.state.Load().fraction, 1)))
	}
	bar.Abort(true)
	container.Wait()
}

// formatStatus returns the completed percentage, the detail, and a linear extrapolation of the remaining time.
func (b *Bar) formatStatus() string {
	s := b.state.Load()
	text := fmt.Sprintf("%.0f%%", math.Floor(100*s.fraction))
	if s.detail != "" {
		text += ", " + s.detail
	}
	if s.fraction > 0 {
		remainingSeconds := time.Since(b.startTime).Seconds() * (1 - s.fraction) / s.fraction
		text += ", " + humanize.FormatDuration(remainingSeconds) + " left"
	}
	return text
}
