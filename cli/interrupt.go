package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

var errInterrupted = errors.New("interrupted")

// exitTimeout is the time after a stop signal at which the process ends, even if its command has not returned. Finished
// replicates are saved well before it, and output files are replaced only as a complete set.
const exitTimeout = 1400 * time.Millisecond

// handleStopSignals returns a context that the first stop signal cancels. A second Ctrl-C ends the process at once.
func handleStopSignals() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, listStopSignals()...)
	// With a handler, a closed pipe is a write error, and does not end the process before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		cancel(errInterrupted)
		signal.Reset(os.Interrupt)
		time.Sleep(exitTimeout)
		atomicfile.FinishWrites()
		fmt.Fprintln(os.Stderr, "eigenlab:", errInterrupted)
		os.Exit(exitFailure)
	}()
	return ctx
}

// explainInterruption adds to the error of an interrupted command that stores replicates how to continue it.
func explainInterruption(err error) error {
	if errors.Is(err, errInterrupted) {
		return fmt.Errorf("%w; the finished replicates are saved, and the same command continues", err)
	}
	return err
}

// checkedWriter retains the first error of its writer, so that a command whose output was lost does not succeed.
type checkedWriter struct {
	writer io.Writer
	mutex  sync.Mutex
	err    error
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	count, err := w.writer.Write(data)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil && err != nil && !errors.Is(err, syscall.EPIPE) { // a reader such as head has all that it requires
		w.err = fmt.Errorf("cannot write the output: %w", errors.Unwrap(err))
	}
	return count, err
}
