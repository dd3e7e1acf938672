package outdir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const lockPollInterval = 100 * time.Millisecond

// AcquireLock acquires the lock of directory with the given name, and writes a message to log if it has to wait. On a
// file system without locks it writes a warning, and proceeds without one.
func AcquireLock(ctx context.Context, directory, name string, log io.Writer) (unlock func(), err error) {
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(filepath.Join(directory, ".lock-"+name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	isLocked, err := lock.TryLock()
	if err == nil && !isLocked {
		if name != manifestLockName { // that lock is held only briefly
			fmt.Fprintf(log, "Waiting for another run in %s.\n", directory)
		}
		_, err = lock.TryLockContext(ctx, lockPollInterval)
	}
	unlock = func() { _ = lock.Close() }
	if ctx.Err() != nil {
		return unlock, context.Cause(ctx)
	}
	if _, cannotOpen := errors.AsType[*os.PathError](err); cannotOpen {
		return unlock, fmt.Errorf("cannot lock %s: %w", directory, err)
	}
	if err != nil {
		fmt.Fprintf(log, "Warning: %s cannot be locked (%v), so do not start another command on it now.\n", directory, err)
	}
	return unlock, nil
}
