package dataset

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

func TestEditionsAreNeverMixed(t *testing.T) {
	editions := []harness.Dataset{
		{Files: []harness.DatasetFile{{Name: "edges", Path: "set/edges.txt.gz"}, {Name: "events", Path: "set/events.txt.gz"}}},
		{Files: []harness.DatasetFile{{Name: "edges", Path: "set/few-edges.txt.gz"}, {Name: "events", Path: "set/few-events.txt.gz"}}, Note: "subset"},
	}
	directory := t.TempDir()
	for _, step := range []struct{ added, expectedFile, expectedNote string }{
		{"set/few-edges.txt.gz", "", ""},
		{"set/events.txt.gz", "", ""},
		{"set/few-events.txt.gz", "few-events.txt.gz", "subset"},
		{"edges.txt", "events.txt.gz", ""},
	} {
		if err := atomicfile.WriteFile(filepath.Join(directory, step.added), nil); err != nil {
			t.Fatal(err)
		}
		path, note, err := FindFile(editions, directory, "events")
		_, name := filepath.Split(path)
		if errors.Is(err, ErrNotFound) != (step.expectedFile == "") || name != step.expectedFile || note != step.expectedNote {
			t.Errorf("after adding %s: path %q, note %q, error %v", step.added, path, note, err)
		}
	}
	if _, _, err := FindFile(editions, "", "edges"); !errors.Is(err, ErrNotFound) {
		t.Errorf("without a directory: %v", err)
	}
	if _, _, err := FindFile(editions, directory, "evnts"); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("with an unknown name: %v", err)
	}
}

const text = "1\t2\n2\t1\n"

// startServer starts a server on loopback, and returns sources there whose content should be text.
func startServer(t *testing.T, handler http.HandlerFunc) []harness.Dataset {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	return []harness.Dataset{{Files: []harness.DatasetFile{
		{Path: "messages.edges", URL: server.URL + "/messages.zip", Bytes: int64(len(text)), SHA256: sum},
		{Path: "set/edges.txt.gz", URL: server.URL + "/edges.txt.gz", Bytes: int64(len(text)), SHA256: sum},
		{Path: "set/without-url.txt"},
	}}}
}

// compressContent returns content as the kind of archive that a request asks for.
func compressContent(r *http.Request, content string) string {
	if path.Ext(r.URL.Path) == ".gz" {
		return filetest.CompressGzip(content)
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range []string{"../readme.html", "messages.edges"} {
		member, _ := archive.Create(name) // a buffer never fails
		fmt.Fprint(member, content)
	}
	archive.Close()
	return file.String()
}

func listFiles(t *testing.T, directory string) (files []string) {
	err := fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestDownloadFetchesEachFileOnce(t *testing.T) {
	var requests atomic.Int32
	sources := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if path.Ext(r.URL.Path) == ".gz" {
			w.Header().Set("Content-Encoding", "gzip") // as some servers label .gz files
		}
		fmt.Fprint(w, compressContent(r, text))
	})
	directory := t.TempDir()
	for range 2 {
		if err := DownloadFiles(t.Context(), sources, directory, io.Discard); err != nil {
			t.Fatal(err)
		}
	}
	expected := []string{"messages.edges", "set/edges.txt.gz"}
	if actual := listFiles(t, directory); !slices.Equal(actual, expected) || requests.Load() != 2 {
		t.Fatalf("actual %q from %d requests", actual, requests.Load())
	}
	for i, content := range []string{text, filetest.CompressGzip(text)} {
		if actual, _ := os.ReadFile(filepath.Join(directory, expected[i])); string(actual) != content {
			t.Errorf("%s contains %q", expected[i], actual)
		}
	}
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	defer func(original time.Duration) { idleTimeout = original }(idleTimeout)
	for expected, handler := range map[string]http.HandlerFunc{
		"404":                        http.NotFound,
		"differs from the published": func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, compressContent(r, "1\t3\n3\t1\n")) },
		"invalid header":             func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Please log in</html>") },
		"unexpected EOF":             func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, compressContent(r, text)[:20]) },
		"checksum":                   func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, filetest.BuildGzipBomb("", "0")) },
		"sent no data":               func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		idleTimeout = time.Minute
		if expected == "sent no data" {
			idleTimeout = 10 * time.Millisecond
		}
		directory := t.TempDir()
		err := DownloadFiles(t.Context(), startServer(t, handler), directory, io.Discard)
		if files := listFiles(t, directory); err == nil || !strings.Contains(err.Error(), expected) || files != nil {
			t.Errorf("actual the files %q and the error %v, expected %q", files, err, expected)
		}
	}
}
