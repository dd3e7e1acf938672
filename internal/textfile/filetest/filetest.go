// Package filetest provides fixtures and assertions for tests of the readers of input files.
package filetest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/npy"
)

// WriteTempFile writes content to a temporary file, and returns its path.
func WriteTempFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// CompressGzip returns content compressed with gzip.
func CompressGzip(content string) string {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte(content)) // Writing to a bytes.Buffer never fails.
	_ = w.Close()
	return compressed.String()
}

// BuildGzipBomb returns a small gzip file that decompresses to prefix, followed by about 4 GiB of repetitions of unit.
func BuildGzipBomb(prefix, unit string) string {
	const memberBytes, memberCount = 1 << 22, 1000
	member := CompressGzip(strings.Repeat(unit, memberBytes/len(unit)))
	return CompressGzip(prefix) + strings.Repeat(member, memberCount)
}

// EncodeNPY returns a .npy file of float64 values. The length of data need not match shape.
func EncodeNPY(shape []int, data ...float64) string {
	var file bytes.Buffer
	_ = npy.WriteArray(&file, shape, data) // Writing to a bytes.Buffer never fails.
	return file.String()
}

// BuildEncodingVariants returns text with different line endings, encodings and compression, keyed by the name of the
// variant. A reader must return the same data for every variant.
func BuildEncodingVariants(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	encodeUTF16 := func(order unicode.Endianness) string {
		// Every rune has a UTF-16 encoding, so the encoder never fails.
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		return encoded
	}
	return map[string]string{
		"unchanged":        text,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(text, "\n", "\r"),
		"mixed line ends":  strings.Replace(text, "\n", "\r\n", 2),
		"no last line end": strings.TrimSuffix(text, "\n"),
		"empty lines":      "\n" + strings.ReplaceAll(text, "\n", "\n  \n\n"),
		"byte-order mark":  "\ufeff" + text,
		"UTF-16":           encodeUTF16(unicode.LittleEndian),
		"UTF-16 big":       encodeUTF16(unicode.BigEndian),
		"gzip":             CompressGzip(text),
		"gzip of UTF-16":   CompressGzip(encodeUTF16(unicode.LittleEndian)),
	}
}

// AssertInputError checks that err is an [inputerr.Error] with a file name, and that its message contains expected.
func AssertInputError(t testing.TB, err error, expected string) {
	t.Helper()
	inputErr, ok := errors.AsType[*inputerr.Error](err)
	if !ok || inputErr.File == "" || !strings.Contains(err.Error(), expected) {
		t.Errorf("actual error %v, expected an input error with a file name that contains %q", err, expected)
	}
}

// maxAllocatedMiB limits the total allocation, including freed memory, of a read that rejects its input.
const maxAllocatedMiB = 256

// AssertInputErrorInBoundedMemory applies [AssertInputError] to the result of read, and checks that read allocates at
// most 256 MiB in total.
func AssertInputErrorInBoundedMemory(t testing.TB, read func() error, expected string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	AssertInputError(t, read(), expected)
	runtime.ReadMemStats(&after)
	if allocatedMiB := (after.TotalAlloc - before.TotalAlloc) >> 20; allocatedMiB > maxAllocatedMiB {
		t.Errorf("the read allocated %d MiB, expected at most %d MiB", allocatedMiB, maxAllocatedMiB)
	}
}
