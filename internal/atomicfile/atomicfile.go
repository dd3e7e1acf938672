// Package atomicfile replaces files atomically, by writing a temporary file and renaming it. A concurrent reader, or a
// process that starts after the writer was killed, reads either the old content or the new content.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// TempFilePrefix starts the name of every temporary file.
const TempFilePrefix = ".unfinished-"

// activeWrites is locked for reading during each call of WriteFile.
var activeWrites sync.RWMutex

// FinishWrites waits for the active calls of [WriteFile], blocks later ones, and removes this process's temporary files.
// A process calls it before it exits early.
func FinishWrites() {
	activeWrites.Lock()
	for path := range tempPaths.Range {
		_ = os.Remove(path.(string))
	}
}

// tempPaths has a key for each temporary file that has not been renamed.
var tempPaths sync.Map

// WriteFile atomically replaces the content of the file at path with data. It creates the parent directory if
// necessary.
func WriteFile(path string, data []byte) error {
	const maxAttempts = 5
	activeWrites.RLock()
	defer activeWrites.RUnlock()
	var err error
	for range maxAttempts {
		err = WriteStream(path, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		// Another process may have removed the temporary file, by RemoveTempFiles.
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// WriteStream is like [WriteFile], but the content is what write writes to its unbuffered argument.
func WriteStream(path string, write func(io.Writer) error) error {
	tempPath, err := WriteTempFile(path, write)
	if err == nil {
		err = RenameFile(tempPath, path)
	}
	if err != nil {
		_ = os.Remove(tempPath)
	}
	return err
}

// WriteTempFile writes a temporary file in the directory of path, which it creates if necessary, and returns its path.
func WriteTempFile(path string, write func(io.Writer) error) (tempPath string, err error) {
	directory := filepath.Dir(path)
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return "", err
	}
	// os.CreateTemp is not used because its mode, 0600, would make the results unreadable by the user's group.
	tempPath = filepath.Join(directory, TempFilePrefix+rand.Text())
	tempPaths.Store(tempPath, nil)
	file, err := os.OpenFile(tempPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = errors.Join(write(file), file.Close())
	}
	if err == nil {
		return tempPath, nil
	}
	_ = os.Remove(tempPath)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == tempPath {
		return "", fmt.Errorf("writing %s: %w", path, pathErr.Err)
	}
	return "", err
}

// RenameFile is [os.Rename]. Windows cannot replace a file that a viewer or a virus scanner has open, so there it retries
// for a second.
func RenameFile(oldPath, newPath string) error {
	defer tempPaths.Delete(oldPath)
	return retryRename(runtime.GOOS == "windows", func() error { return os.Rename(oldPath, newPath) })
}

func retryRename(shouldRetry bool, rename func() error) error {
	const maxRetries, retryInterval = 20, 50 * time.Millisecond
	err := rename()
	for retry := 0; shouldRetry && retry < maxRetries && err != nil && !errors.Is(err, fs.ErrNotExist); retry++ {
		time.Sleep(retryInterval)
		err = rename()
	}
	return err
}

// RemoveTempFiles removes the temporary files that killed processes left in directory and in its subdirectories, one
// level deep. It ignores errors. The caller must exclude concurrent calls of [WriteStream] and [WriteTempFile] there.
func RemoveTempFiles(directory string) {
	for _, pattern := range []string{TempFilePrefix + "*", "*/" + TempFilePrefix + "*"} {
		names, _ := fs.Glob(os.DirFS(directory), pattern)
		for _, name := range names {
			_ = os.Remove(filepath.Join(directory, name))
		}
	}
}
