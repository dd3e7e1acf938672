// Package store defines the file format of stored replicates.
//
// Replicates are stored as checksummed chunks. Each chunk is written under a temporary name and then renamed, and never
// changes afterwards. Any number of processes can therefore add chunks to one directory, also on NFS, and a killed
// process leaves no partial chunk. Small chunks are combined by writing a new one and then removing them.
package store

import (
	"errors"
	"io/fs"
)

// ChunkDirectory is the subdirectory of a sweep's directory that contains its chunks.
const ChunkDirectory = "chunks"

const chunkSuffix = ".chunk"

// CorruptFileError reports a stored file that fails its checksum or cannot be decoded.
type CorruptFileError struct {
	File  string // slash-separated, relative to the sweep's directory
	Cause error
}

func (e *CorruptFileError) Error() string { return e.File + " " + e.Cause.Error() }

func (e *CorruptFileError) Unwrap() error { return e.Cause }

// ListChunks returns the names of the chunks of a sweep's directory, in increasing order.
func ListChunks(directory fs.FS) []string {
	names, _ := fs.Glob(directory, ChunkDirectory+"/*"+chunkSuffix) // the pattern is valid
	return names
}

// ReadChunk reads the chunk with the given name. It returns a [CorruptFileError] if the file is invalid.
func ReadChunk(directory fs.FS, name string) (*Chunk, error) {
	data, err := fs.ReadFile(directory, name)
	if err != nil {
		return nil, err
	}
	chunk, err := decodeChunk(data)
	if err != nil {
		return nil, &CorruptFileError{name, err}
	}
	return chunk, nil
}

// ReadChunks calls visit for each valid chunk of a sweep's directory, and returns the corrupt ones.
func ReadChunks(directory fs.FS, visit func(name string, chunk *Chunk)) ([]*CorruptFileError, error) {
	var corruptFiles []*CorruptFileError
	isVisited := map[string]bool{}
	// A chunk disappears when another process combines it into a new one, so the directory is then listed again.
	for hasDisappeared := true; hasDisappeared; {
		hasDisappeared = false
		for _, name := range ListChunks(directory) {
			if isVisited[name] {
				continue
			}
			isVisited[name] = true
			chunk, err := ReadChunk(directory, name)
			corrupt, isCorrupt := errors.AsType[*CorruptFileError](err)
			switch {
			case errors.Is(err, fs.ErrNotExist):
				hasDisappeared = true
			case isCorrupt && !errors.Is(err, ErrNewerFormat):
				corruptFiles = append(corruptFiles, corrupt)
			case err != nil:
				return nil, err
			default:
				visit(name, chunk)
			}
		}
	}
	return corruptFiles, nil
}
