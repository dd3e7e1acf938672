package external

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// markerDetector is a writer that signals done when it receives DoneMarker, even if the marker is split across writes
// or surrounded by other output.
type markerDetector struct {
	done    chan struct{}
	pending []byte // the last len(DoneMarker)−1 bytes, which may be the start of a marker
}

func (w *markerDetector) Write(data []byte) (int, error) {
	w.pending = append(w.pending, data...)
	if bytes.Contains(w.pending, []byte(DoneMarker)) {
		select {
		case w.done <- struct{}{}:
		default:
		}
	}
	w.pending = append(w.pending[:0], w.pending[max(len(w.pending)-len(DoneMarker)+1, 0):]...)
	return len(data), nil
}

const (
	// maxStderrBytes is the number of bytes that are retained from the end of a program's standard error.
	maxStderrBytes = 2000
	// maxStderrFileBytes is the size above which the file of a program's standard error is truncated.
	maxStderrFileBytes = 16 << 20
)

// stderrFile receives a program's standard error. Unlike a pipe, a file cannot lag behind standard output, so its content
// belongs to the request that has just been answered.
type stderrFile struct {
	file *os.File
	echo io.Writer // may be nil
}

func createStderrFile(directory string, echo io.Writer) (*stderrFile, error) {
	file, err := os.OpenFile(filepath.Join(directory, "stderr.txt"), os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	return &stderrFile{file: file, echo: echo}, err
}

// limitSize truncates the file to its end if it is too large, and returns its size.
func (f *stderrFile) limitSize() int64 {
	size := f.getSize()
	if size > maxStderrFileBytes {
		text, _ := f.takeOutput(0)
		_, _ = f.file.WriteString(text)
		return f.getSize()
	}
	return size
}

func (f *stderrFile) getSize() int64 {
	info, err := f.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

// takeOutput empties the file, and returns its end. warning omits the first startupBytes, such as the messages of
// loaded packages, unless they mention a warning.
func (f *stderrFile) takeOutput(startupBytes int64) (text, warning string) {
	size := f.getSize()
	if size == 0 {
		return "", ""
	}
	if f.echo != nil {
		_, _ = io.Copy(f.echo, io.NewSectionReader(f.file, 0, size))
	}
	readEnd := func(offset int64) string {
		offset = max(offset, size-maxStderrBytes)
		data, _ := io.ReadAll(io.NewSectionReader(f.file, offset, size-offset))
		if offset > 0 && offset == size-maxStderrBytes { // the first line is incomplete, and a part of a path cannot be redacted
			data = data[bytes.IndexAny(data, " \n")+1:]
		}
		return strings.TrimSpace(strings.ToValidUTF8(string(data), ""))
	}
	text, warning = readEnd(0), readEnd(startupBytes)
	if strings.Contains(strings.ToLower(text), "warning") {
		warning = text
	}
	_ = os.Truncate(f.file.Name(), 0)
	return text, warning
}

func (f *stderrFile) Close() { _ = f.file.Close() }
