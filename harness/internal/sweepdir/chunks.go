package sweepdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const (
	// maxSmallChunkCount is the number of small chunks at which they are combined.
	maxSmallChunkCount = 8
	// maxSmallChunkBytes limits the memory and the time of combining chunks. A larger chunk is never rewritten, so the
	// number of files is proportional to the amount of data, and not to the running time.
	maxSmallChunkBytes = 4 << 20
)

// WriteChunk stores a chunk, and returns its name.
func (d Directory) WriteChunk(chunk *store.Chunk) (string, error) {
	name, data, err := chunk.EncodeFile()
	if err != nil {
		return "", err
	}
	return name, atomicfile.WriteFile(d.JoinPath(name), data)
}

// ChunkWriter stores the chunks of one process, and combines them as they accumulate.
type ChunkWriter struct {
	Directory Directory
	names     []string
}

// SaveChunk stores a chunk.
func (w *ChunkWriter) SaveChunk(chunk *store.Chunk) error {
	name, err := w.Directory.WriteChunk(chunk)
	w.names = append(w.names, name)
	if err == nil && len(w.names) >= maxSmallChunkCount {
		err = w.CompactChunks()
	}
	return err
}

// CompactChunks combines the small chunks that w has stored.
func (w *ChunkWriter) CompactChunks() (err error) {
	w.names, err = w.Directory.combineChunks(w.names)
	return err
}

// CompactChunks combines the small chunks of the directory, if there are many.
func (d Directory) CompactChunks() error {
	names := store.ListChunks(d.OpenFS())
	if len(names) < maxSmallChunkCount {
		return nil
	}
	_, err := d.combineChunks(names)
	return err
}

// combineChunks replaces the small chunks among names by combined ones, and returns the small chunks that remain. It
// writes a combined chunk before it removes its parts, so concurrent readers and writers lose no replicate.
func (d Directory) combineChunks(names []string) (remainingNames []string, err error) {
	type combination struct {
		chunk *store.Chunk
		names []string
		bytes int
	}
	writeCombination := func(c *combination) (string, error) {
		if len(c.names) == 1 {
			return c.names[0], nil
		}
		return d.replaceChunks(c.names, c.chunk)
	}
	combinations := map[store.Origin]*combination{}
	for _, name := range names {
		info, err := os.Stat(d.JoinPath(name))
		if err != nil || info.Size() > maxSmallChunkBytes {
			continue
		}
		chunk, err := store.ReadChunk(d.OpenFS(), name)
		if err != nil { // it is corrupt, or another process has combined it
			continue
		}
		c := combinations[chunk.Origin]
		if c == nil {
			c = &combination{chunk: &store.Chunk{Origin: chunk.Origin}}
			combinations[chunk.Origin] = c
		}
		c.chunk.AppendChunk(chunk)
		c.names = append(c.names, name)
		c.bytes += int(info.Size())
		if c.bytes > maxSmallChunkBytes {
			delete(combinations, chunk.Origin)
			if _, err := writeCombination(c); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range combinations {
		name, err := writeCombination(c)
		if err != nil {
			return nil, err
		}
		remainingNames = append(remainingNames, name)
	}
	return remainingNames, nil
}

// replaceChunks stores chunk, unless it has no blocks, and then removes the chunks with the given names.
func (d Directory) replaceChunks(names []string, chunk *store.Chunk) (newName string, err error) {
	if len(chunk.Blocks) > 0 {
		newName, err = d.WriteChunk(chunk)
		if err != nil {
			return "", err
		}
	}
	for _, name := range names {
		if name == newName {
			continue
		}
		if err := os.Remove(d.JoinPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return newName, nil
}

// RetireMethods moves the replicates of the methods with the given IDs from the named chunks to the history directory,
// where no command reads them.
func (d Directory) RetireMethods(names, methodIDs []string) error {
	isRetired := func(method string) bool { return slices.Contains(methodIDs, method) }
	for _, name := range names {
		chunk, err := store.ReadChunk(d.OpenFS(), name)
		if errors.Is(err, fs.ErrNotExist) { // a concurrent shard has rewritten it
			continue
		}
		if err != nil {
			return err
		}
		retired := chunk.SelectMethods(isRetired)
		if len(retired.Blocks) == 0 {
			continue
		}
		retiredName, data, err := retired.EncodeFile()
		if err != nil {
			return err
		}
		if err := atomicfile.WriteFile(d.JoinPath(path.Join(outdir.HistoryDirectory, retiredName)), data); err != nil {
			return err
		}
		retained := chunk.SelectMethods(func(method string) bool { return !isRetired(method) })
		if _, err := d.replaceChunks([]string{name}, retained); err != nil {
			return err
		}
	}
	return nil
}
