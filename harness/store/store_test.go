package store

import (
	"crypto/sha256"
	"errors"
	"testing"
	"testing/fstest"
)

func TestChunkOfALaterFormatIsAnErrorAndNotCorrupt(t *testing.T) {
	_, data, err := (&Chunk{}).EncodeFile()
	if err != nil {
		t.Fatal(err)
	}
	data = data[:len(data)-sha256.Size]
	data[len(magic)] = Format + 1
	sum := sha256.Sum256(data)
	directory := fstest.MapFS{"chunks/a.chunk": {Data: append(data, sum[:]...)}}
	if corruptFiles, err := ReadChunks(directory, nil); !errors.Is(err, ErrNewerFormat) || corruptFiles != nil {
		t.Errorf("corrupt files %v and error %v, expected only ErrNewerFormat", corruptFiles, err)
	}
}

func TestEveryTruncationIsDetected(t *testing.T) {
	_, data, err := (&Chunk{Blocks: []Block{{Metrics: []string{"a"}, Replicates: []int32{7}, Values: Floats{1}, Seconds: []float32{1}}}}).EncodeFile()
	if chunk, decodeErr := decodeChunk(data); err != nil || decodeErr != nil || chunk.Blocks[0].Replicates[0] != 7 {
		t.Fatal(err, decodeErr)
	}
	for size := range data {
		if _, err := decodeChunk(data[:size]); err == nil {
			t.Errorf("%d of %d bytes were decoded without an error", size, len(data))
		}
	}
}
