package external

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// CreateScratchDirectory returns the directory of the program's requests and responses, which it creates on the first call.
func (p *Program) CreateScratchDirectory() (directory string, err error) {
	if p.scratchDirectory == "" {
		p.scratchDirectory, err = createScratchDirectory()
	}
	return p.scratchDirectory, err
}

// createScratchDirectory creates a temporary directory. It prefers one whose path is ASCII, because R cannot open any
// other under the C locale.
func createScratchDirectory() (string, error) {
	const prefix, standardParent = "eigenlab-", "/tmp"
	if strings.ContainsFunc(os.TempDir(), func(r rune) bool { return r >= utf8.RuneSelf }) {
		if directory, err := os.MkdirTemp(standardParent, prefix); err == nil {
			return filepath.Abs(directory)
		}
	}
	directory, err := os.MkdirTemp("", prefix)
	if err != nil {
		return "", err
	}
	return filepath.Abs(directory)
}

// OverwriteFile sets the content of the scratch file at path to data.
func OverwriteFile(path string, data []byte) error {
	return overwriteStream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// overwriteStream sets the content of the file at path. It does not truncate the file to zero first, because ext4 then
// writes the new content to the disk when the file is closed.
func overwriteStream(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	writeErr := write(file)
	size, seekErr := file.Seek(0, io.SeekCurrent)
	return errors.Join(writeErr, seekErr, file.Truncate(size), file.Close())
}
