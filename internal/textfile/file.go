package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/npy"
)

// Limits that apply to every file.
const (
	MaxLineBytes = 16 << 20
	MaxColumns   = 1 << 20

	// A gzip file is rejected as a decompression bomb once it has produced more than uncheckedDecompressedBytes at a
	// compression ratio above maxCompressionRatio. Real data has ratios from 3 to 30.
	uncheckedDecompressedBytes = 16 << 20
	maxCompressionRatio        = 200
)

const (
	readBufferBytes = 64 << 10
	prefixBytes     = 512 // the bytes of content from which the format is detected; the size of a tar header
	gzipMagic       = "\x1f\x8b"
)

// newUTF8Decoder returns a transformer that removes a byte-order mark, and decodes UTF-16 if the mark indicates it.
func newUTF8Decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// DecodeUTF8 converts data, the content of a small file, to UTF-8 without a byte-order mark. It returns an error, with
// name as the file name, if the result is not valid UTF-8 or contains a NUL byte.
func DecodeUTF8(name string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(newUTF8Decoder(), data)
	if err != nil {
		return nil, inputerr.NewAt(name, 0, 0, "%w", err)
	}
	lineNumber := 0
	for line := range bytes.Lines(text) {
		lineNumber++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, inputerr.NewAt(name, lineNumber, 0, "this is not UTF-8 text; save the file as UTF-8")
		}
	}
	return text, nil
}

// File is a reader of a file's content, which it decompresses if the file is gzipped.
type File struct {
	Path string
	// AllowedBytes is the decompressed size up to which any compression ratio is accepted.
	AllowedBytes int64

	source            *os.File
	sourceCounter     countingReader
	content           *bufio.Reader
	decompressedBytes int64
	prefix            []byte // the first prefixBytes bytes of the content
	stopPrefetch      func() // stops the goroutine of prefetchChunks; nil if none was started
}

// countingReader counts the bytes that are read through it.
type countingReader struct {
	io.Reader
	byteCount int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.byteCount += int64(n)
	return n, err
}

// unsupportedFormats lists the magic numbers of formats that users may pass, but that this package cannot read.
var unsupportedFormats = []struct{ magic, advice string }{
	{zipMagic, "a zip archive or a workbook inside another archive; extract it first"},
	{"\xd0\xcf\x11\xe0", "a workbook in Excel's old format; save it as .xlsx"},
	{"BZh91AY", "compressed with bzip2; decompress it first"},
	{"\xfd7zXZ", "compressed with xz; decompress it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; decompress it first"},
	{gzipMagic, "gzipped twice; decompress it first"},
	{parquetMagic + "\x15", "a Parquet file inside an archive; extract it first"},
	{"MATLAB 5", "a MATLAB file; save it as CSV or Matrix Market"},
	{"%PDF-", "a PDF document, not a data file"},
}

// OpenFile opens the file or pipe at path. It detects the format from the content. sheet selects the worksheet of a workbook.
func OpenFile(path, sheet string) (*File, error) {
	source, err := os.Open(path)
	f := &File{Path: path, source: source, sourceCounter: countingReader{Reader: source}}
	if err != nil {
		return nil, f.wrapReadError(err)
	}
	if err := f.detectFormat(sheet); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// detectFormat sets up gzip decompression if it is needed, stores the prefix of the content, and rejects unsupported
// formats.
func (f *File) detectFormat(sheet string) error {
	f.content = bufio.NewReaderSize(&f.sourceCounter, readBufferBytes)
	if magic, _ := f.content.Peek(len(gzipMagic)); string(magic) == gzipMagic {
		decompressor, err := gzip.NewReader(f.content)
		if err != nil {
			return f.wrapReadError(err)
		}
		f.content = bufio.NewReader(decompressor)
	} else if magic, _ := f.content.Peek(len(parquetMagic) + 1); bytes.HasPrefix(magic, []byte(zipMagic)) || string(magic) == parquetMagic+"\x15" {
		if err := f.openContainer(magic[1] == zipMagic[1], sheet); err != nil {
			return f.WrapInputError(err)
		}
	}
	prefix, err := f.content.Peek(prefixBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return f.wrapReadError(err)
	}
	f.prefix = bytes.Clone(prefix)
	for _, format := range unsupportedFormats {
		if bytes.HasPrefix(prefix, []byte(format.magic)) {
			return f.Errorf(0, "this is %s", format.advice)
		}
	}
	if isTarHeader(prefix) {
		return f.Errorf(0, "this is a tar archive; extract it first")
	}
	return nil
}

// openContainer replaces the content by that of the zip archive or the Parquet file that it is. Both limit their own expansion.
func (f *File) openContainer(isZip bool, sheet string) error {
	size, err := f.source.Seek(0, io.SeekEnd)
	if err != nil {
		return errors.New("a zip archive, a workbook or a Parquet file cannot be read from a pipe")
	}
	var content io.Reader
	if source := io.NewSectionReader(f.source, 0, size); isZip {
		content, err = openZip(source, sheet)
	} else {
		content, err = convertParquet(source)
	}
	f.content = bufio.NewReaderSize(content, readBufferBytes)
	f.sourceCounter.byteCount = math.MaxInt64 / (2 * maxCompressionRatio)
	return err
}

// OpenText returns a reader of the content as UTF-8.
func (f *File) OpenText() io.Reader { return transform.NewReader(f, newUTF8Decoder()) }

// GetTextPrefix returns the start of the content as UTF-8.
func (f *File) GetTextPrefix() []byte {
	text, _, _ := transform.Bytes(newUTF8Decoder(), f.prefix) // the prefix may end inside a character
	return text
}

// isTarHeader reports whether prefix contains the magic number of a POSIX or GNU tar archive.
func isTarHeader(prefix []byte) bool {
	const posixMagic, posixMagicOffset, gnuMagic = "ustar\x00", 257, "ustar  \x00"
	isPOSIX := len(prefix) == prefixBytes && bytes.HasPrefix(prefix[posixMagicOffset:], []byte(posixMagic))
	return isPOSIX || bytes.Contains(prefix, []byte(gnuMagic))
}

// IsNPY reports whether the content is a NumPy array.
func (f *File) IsNPY() bool { return bytes.HasPrefix(f.prefix, []byte(npy.Magic)) }

// ReadNPYHeader reads the header of a NumPy array, and returns a reader of its data. Pass the errors of that reader to
// [File.WrapInputError].
func (f *File) ReadNPYHeader() (*npy.Reader, error) {
	array, err := npy.NewReader(f)
	return array, f.WrapInputError(err)
}

// WrapInputError converts err to an [inputerr.Error] with the file's path. It returns nil if err is nil, and the
// existing inputerr.Error if err already wraps one.
func (f *File) WrapInputError(err error) error {
	if input, ok := errors.AsType[*inputerr.Error](err); ok {
		return input
	} else if err != nil {
		return f.Errorf(0, "%w", err)
	}
	return nil
}

// VerifyChecksum discards the remaining content, up to uncheckedDecompressedBytes, so that the gzip reader reaches and
// verifies the checksum at the end of the file.
func (f *File) VerifyChecksum() error {
	_, err := io.CopyN(io.Discard, f, uncheckedDecompressedBytes)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Read implements io.Reader for the decompressed content.
func (f *File) Read(p []byte) (int, error) {
	n, err := f.content.Read(p)
	f.decompressedBytes += int64(n)
	if f.stopPrefetch == nil { // Delimited text is prefetched, so appendChunk checks its ratio when each chunk is consumed.
		if err := f.checkCompressionRatio(f.measureOverexpansion()); err != nil {
			return 0, err
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = f.wrapReadError(err)
	}
	return n, err
}

// Close closes the file and stops the prefetching goroutine.
func (f *File) Close() {
	_ = f.source.Close() // The file is read-only, so a failed close loses no data.
	if f.stopPrefetch != nil {
		f.stopPrefetch()
	}
}

// Errorf returns an [inputerr.Error] at a line number of the file. Line 0 means that the error has no line.
func (f *File) Errorf(line int, format string, args ...any) error {
	return inputerr.NewAt(f.Path, line, 0, format, args...)
}

// wrapReadError converts an error of the file system or of the gzip reader to an [inputerr.Error].
func (f *File) wrapReadError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return f.Errorf(0, "%w", pathErr.Err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return f.Errorf(0, "the archive is truncated; download or copy it again")
	}
	return f.Errorf(0, "the archive is corrupt (%w)", err)
}

// measureOverexpansion returns the number of bytes decompressed so far if the compression ratio exceeds
// maxCompressionRatio, and 0 otherwise.
func (f *File) measureOverexpansion() int64 {
	if f.decompressedBytes > maxCompressionRatio*f.sourceCounter.byteCount {
		return f.decompressedBytes
	}
	return 0
}

// checkCompressionRatio returns an error if overexpandedBytes, a result of measureOverexpansion, exceeds both
// AllowedBytes and uncheckedDecompressedBytes.
func (f *File) checkCompressionRatio(overexpandedBytes int64) error {
	if overexpandedBytes > max(f.AllowedBytes, uncheckedDecompressedBytes) {
		return f.Errorf(0, "the compression ratio of the gzip archive exceeds the limit of %d; "+
			"if the file is valid, decompress it first", maxCompressionRatio)
	}
	return nil
}
