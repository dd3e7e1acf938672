package textfile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"
)

const (
	chunkBytes         = 128 << 10 // small enough to stay in the L2 cache while the chunk is split into fields
	prefetchChunkCount = 8         // the capacity of the channel of chunks

	// minByteOrderMarkByte is the smallest first byte of a UTF-8 or UTF-16 byte-order mark.
	minByteOrderMarkByte = 0xef
)

// chunk is a sequence of complete lines, each ending in \n, or a read error.
type chunk struct {
	text              string
	firstLine         int   // the line number of the first line of text
	overexpandedBytes int64 // the result of File.measureOverexpansion after the chunk was read
	sourceBytes       int64 // the number of bytes read from the source file after the chunk was read
	err               error
}

// prefetchChunks starts a goroutine that decompresses the content and splits it into chunks, concurrently with parsing.
// [File.Close] stops the goroutine.
func (f *File) prefetchChunks() <-chan chunk {
	chunks := make(chan chunk, prefetchChunkCount)
	done := make(chan struct{})
	f.stopPrefetch = func() { close(done) }
	go func() {
		defer close(chunks)
		reader := chunkReader{file: f, text: f, line: 1}
		// Text without a byte-order mark bypasses the decoder, which saves a copy.
		if len(f.prefix) > 0 && f.prefix[0] >= minByteOrderMarkByte {
			reader.text = transform.NewReader(f, newUTF8Decoder())
		}
		for !reader.isDone {
			select {
			case chunks <- reader.readChunk():
			case <-done:
				return
			}
		}
	}()
	return chunks
}

// chunkReader reads text in chunks of complete lines.
type chunkReader struct {
	file   *File
	text   io.Reader
	buffer []byte // the start of a line whose line ending has not been read yet
	line   int    // the line number of the first line in buffer
	isDone bool   // the end of the file or an error was reached
}

// readChunk returns the next chunk, with normalised line endings.
func (r *chunkReader) readChunk() chunk {
	end, err := r.fillBuffer()
	if err != nil {
		r.isDone = true
		return chunk{err: err}
	}
	next := chunk{
		text:              string(normalizeLineEndings(r.buffer[:end])),
		firstLine:         r.line,
		overexpandedBytes: r.file.measureOverexpansion(),
		sourceBytes:       r.file.sourceCounter.byteCount,
	}
	r.buffer = r.buffer[:copy(r.buffer, r.buffer[end:])]
	r.line += strings.Count(next.text, "\n")
	return next
}

// fillBuffer reads until the buffer contains a line ending, and returns the offset after the last line ending.
func (r *chunkReader) fillBuffer() (int, error) {
	for len(r.buffer) <= MaxLineBytes {
		oldLength := len(r.buffer)
		r.buffer = slices.Grow(r.buffer, chunkBytes)
		n, err := io.ReadFull(r.text, r.buffer[oldLength:oldLength+chunkBytes])
		r.buffer = r.buffer[:oldLength+n]
		r.isDone = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !r.isDone {
			return 0, err
		}
		if index := findBinaryByte(r.buffer[oldLength:], r.line == 1); index >= 0 {
			return 0, r.file.Errorf(r.line+bytes.Count(r.buffer[:oldLength+index], []byte("\n")),
				"this is not a text file: it contains the byte 0x%02x; save it as CSV in UTF-8", r.buffer[oldLength+index])
		}
		if r.isDone {
			r.buffer = append(bytes.TrimSuffix(r.buffer, []byte("\x1a")), '\n') // DOS ends a file with Ctrl-Z.
			return len(r.buffer), nil
		}
		// A final \r is not treated as a line ending yet, because the next read may start with its \n.
		newBytes := bytes.TrimSuffix(r.buffer[oldLength:], []byte("\r"))
		for _, lineEnding := range []byte("\n\r") {
			if bytes.IndexByte(newBytes, lineEnding) >= 0 {
				return oldLength + bytes.LastIndexByte(newBytes, lineEnding) + 1, nil
			}
		}
	}
	return 0, r.file.Errorf(r.line, "the line is longer than the limit of %d MiB", MaxLineBytes>>20)
}

// findBinaryByte returns the index of a NUL byte in data, or −1. If isFileStart is set, it first searches the first
// prefixBytes bytes for the other control characters that do not occur in text.
func findBinaryByte(data []byte, isFileStart bool) int {
	const controlBytes = "\x00\x01\x02\x03\x04\x05\x06\x0e\x0f\x10\x11\x12"
	if isFileStart {
		if index := bytes.IndexAny(data[:min(len(data), prefixBytes)], controlBytes); index >= 0 {
			return index
		}
	}
	return bytes.IndexByte(data, 0)
}

// normalizeLineEndings replaces \r\n and \r by \n, in place, and returns the shortened slice.
func normalizeLineEndings(data []byte) []byte {
	length := bytes.IndexByte(data, '\r')
	if length < 0 {
		return data
	}
	for rest := data[length:]; len(rest) > 0; {
		line, after, found := bytes.Cut(rest, []byte("\r"))
		length += copy(data[length:], line)
		rest = after
		if found && (len(rest) == 0 || rest[0] != '\n') {
			data[length] = '\n'
			length++
		}
	}
	return data[:length]
}
