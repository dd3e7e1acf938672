package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Format is the version of the format of chunks and of plan.json. Every release reads all earlier versions.
const Format = 2

// A chunk file consists of magic, the format version as a little-endian uint32, a gob stream of a chunkHeader followed by
// each Block, and the SHA-256 of all preceding bytes. gob matches fields by name, so the field names of the structs below
// are part of the format.
const magic = "EIGENLAB"

const (
	headerBytes = len(magic) + 4
	// fileNameBytes is the length of the prefix of the checksum that names a chunk file.
	fileNameBytes = 12
)

// Chunk is the content of one immutable file.
type Chunk struct {
	Origin
	Dependencies []DependencyRecord // of the external methods among Blocks
	Blocks       []Block
}

// chunkHeader is the first value of the gob stream. In format 1 it has only Version and Platform.
type chunkHeader struct {
	Version, Platform, Hardware string
	Dependencies                []DependencyRecord
}

// Origin identifies the program that computed a chunk.
type Origin struct {
	Version  string // of the program
	Platform string // the release, compiler, architecture and kernels; equal platforms compute equal values
	Hardware string // the processor and the number of workers; empty in format 1
}

// Block contains replicates of one method in one cell.
type Block struct {
	Cell, Method             string // the IDs of the cell and the method, which are hashes that include the revisions
	Revision, MethodRevision int
	Metrics                  []string // as returned by Metric.FormatStoredName in package harness
	Replicates               []int32
	Values                   Floats // by replicate, then metric; NaN when failed or not applicable
	Seconds                  []float32
	Curves                   []Curve
	Failures                 []Failure

	// The remaining fields apply to external methods, and are absent in format 1.

	HasDependencies bool // the chunk records the files that the method accessed
	Warnings        []Warning
	ResponseKeys    []string // by replicate: the sorted keys of the response, separated by spaces; "" when failed
}

// Warning is what an external method wrote to standard error while it computed the replicate Block.Replicates[Row]
// successfully.
type Warning struct {
	Row     int
	Message string
}

// Curve is the value of the curve metric Block.Metrics[Metric] on the replicate Block.Replicates[Row].
type Curve struct {
	Row, Metric int
	X, Y        Floats
}

// Failure records why the replicate Block.Replicates[Row] has no values.
type Failure struct {
	Row     int
	Message string
	Retry   bool // the cause was a timeout, a signal or insufficient memory, so the next run retries the same seed
}

// Floats are stored as little-endian IEEE 754 doubles, which gob copies as one byte string.
type Floats []float64

// GobEncode implements gob.GobEncoder.
func (d Floats) GobEncode() ([]byte, error) {
	data := make([]byte, 8*len(d))
	for i, x := range d {
		binary.LittleEndian.PutUint64(data[8*i:], math.Float64bits(x))
	}
	return data, nil
}

// GobDecode implements gob.GobDecoder.
func (d *Floats) GobDecode(data []byte) error {
	*d = make(Floats, len(data)/8)
	for i := range *d {
		(*d)[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return nil
}

// ErrNewerFormat marks results that a later release wrote.
var ErrNewerFormat = errors.New("was written by a later release of eigenlab; upgrade to read it")

// ErrChecksum marks a file whose content does not match its checksum.
var ErrChecksum = errors.New("does not match its checksum")

// EncodeFile returns the content of the chunk's file, and its slash-separated path relative to the sweep's directory.
func (c *Chunk) EncodeFile() (path string, data []byte, err error) {
	const chunkOverhead = 1024
	capacity := chunkOverhead
	for i := range c.Blocks {
		capacity += c.Blocks[i].EstimateBytes()
	}
	header := append(make([]byte, 0, capacity), magic...)
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint32(header, Format))
	encoder := gob.NewEncoder(out)
	err = encoder.Encode(chunkHeader{c.Version, c.Platform, c.Hardware, c.Dependencies})
	for i := 0; i < len(c.Blocks) && err == nil; i++ {
		err = encoder.Encode(&c.Blocks[i])
	}
	if err != nil {
		return "", nil, err
	}
	sum := sha256.Sum256(out.Bytes())
	out.Write(sum[:])
	return ChunkDirectory + "/" + hex.EncodeToString(sum[:fileNameBytes]) + chunkSuffix, out.Bytes(), nil
}

func decodeChunk(data []byte) (*Chunk, error) {
	end := len(data) - sha256.Size
	if end < headerBytes || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return nil, ErrChecksum
	}
	if binary.LittleEndian.Uint32(data[len(magic):]) > Format {
		return nil, ErrNewerFormat
	}
	stream := bytes.NewReader(data[headerBytes:end])
	decoder := gob.NewDecoder(stream)
	var header chunkHeader
	err := decoder.Decode(&header)
	chunk := &Chunk{Origin: Origin{header.Version, header.Platform, header.Hardware}, Dependencies: header.Dependencies}
	for err == nil && stream.Len() > 0 {
		var block Block
		err = decoder.Decode(&block)
		if err == nil && !block.isWellFormed() {
			err = errors.New("the lengths of a block's arrays are inconsistent")
		}
		chunk.Blocks = append(chunk.Blocks, block)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be decoded: %w", err)
	}
	return chunk, nil
}

func (b *Block) isWellFormed() bool {
	rowCount := len(b.Replicates)
	ok := len(b.Values) == rowCount*len(b.Metrics) && len(b.Seconds) == rowCount
	for _, curve := range b.Curves {
		ok = ok && uint(curve.Row) < uint(rowCount) && uint(curve.Metric) < uint(len(b.Metrics)) && len(curve.X) == len(curve.Y)
	}
	for _, failure := range b.Failures {
		ok = ok && uint(failure.Row) < uint(rowCount)
	}
	for _, warning := range b.Warnings {
		ok = ok && uint(warning.Row) < uint(rowCount)
	}
	return ok && (b.ResponseKeys == nil || len(b.ResponseKeys) == rowCount)
}

// TruncateRows removes all but the first rowCount replicates from b.
func (b *Block) TruncateRows(rowCount int) {
	b.Replicates = b.Replicates[:rowCount]
	b.Values = b.Values[:rowCount*len(b.Metrics)]
	b.Seconds = b.Seconds[:rowCount]
	b.ResponseKeys = b.ResponseKeys[:min(rowCount, len(b.ResponseKeys))]
	b.Curves = slices.DeleteFunc(b.Curves, func(c Curve) bool { return c.Row >= rowCount })
	b.Failures = slices.DeleteFunc(b.Failures, func(f Failure) bool { return f.Row >= rowCount })
	b.Warnings = slices.DeleteFunc(b.Warnings, func(w Warning) bool { return w.Row >= rowCount })
}

// EstimateBytes returns the approximate size of the encoded block.
func (b *Block) EstimateBytes() int {
	const blockOverhead, valueBytes, replicateBytes = 256, 8, 12
	valueCount := len(b.Values)
	for _, curve := range b.Curves {
		valueCount += len(curve.X) + len(curve.Y) + 2
	}
	return blockOverhead + valueBytes*valueCount + replicateBytes*len(b.Replicates)
}
