package main

import (
	"path/filepath"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/datasets"
	"github.com/eigenlab/eigenlab/internal/graphfile"
)

func TestFilesHaveTheRequestedSize(t *testing.T) {
	directory, expected := t.TempDir(), datasetSize{users: 300, activeUsers: 100, friendships: 1000, checkins: 5000}
	if err := writeDataset(directory, expected); err != nil {
		t.Fatal(err)
	}
	friendships := filepath.Join(directory, datasets.GowallaFriendshipsPath)
	all, err := graphfile.ReadGraph(friendships, graphfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	active, err := graphfile.ReadGraph(friendships, graphfile.Options{Events: filepath.Join(directory, datasets.GowallaCheckinsPath)})
	if err != nil {
		t.Fatal(err)
	}
	if actual := (datasetSize{all.Graph.GetSize(), active.Graph.GetSize(), int(all.Graph.GetEdgeCount()), len(active.Events)}); actual != expected {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	if writeDataset(directory, expected) == nil {
		t.Error("a non-empty directory was written to")
	}
}
