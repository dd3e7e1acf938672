package atomicfile

import (
	"io/fs"
	"testing"
	"testing/synctest"
)

func TestRenameOverAnOpenFileIsRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		attemptCount := 0
		err := retryRename(true, func() error {
			attemptCount++
			if attemptCount < 3 {
				return fs.ErrPermission
			}
			return nil
		})
		if err != nil || attemptCount != 3 {
			t.Errorf("the error is %v after %d attempts, expected none after 3", err, attemptCount)
		}
	})
}
