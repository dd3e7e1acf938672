package figures

import (
	"io"
	"path/filepath"

	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

// Output receives the files of a report under slash-separated names. It must be safe for concurrent use.
type Output interface {
	// WriteStream writes a file whose content write writes to its unbuffered argument.
	WriteStream(name string, write func(io.Writer) error) error
	// RetainFiles reports whether the named files are already present and unmodified, and the first has the given
	// content. If it reports true, they are not written again.
	RetainFiles(content []byte, names ...string) bool
}

// Directory is an [Output] that writes every file under a path, and replaces existing files.
type Directory string

// WriteStream implements [Output].
func (d Directory) WriteStream(name string, write func(io.Writer) error) error {
	return atomicfile.WriteStream(filepath.Join(string(d), name), write)
}

// RetainFiles implements [Output]. It always reports false.
func (Directory) RetainFiles([]byte, ...string) bool { return false }

// WriteFile writes data to the file of output with the given name.
func WriteFile(output Output, name string, data []byte) error {
	return output.WriteStream(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}
