package dataset

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/progress"
)

// idleTimeout is the maximum time for which a server may send no data. Tests shorten it.
var idleTimeout = time.Minute

// DownloadFiles downloads each file of editions that has a URL and is not in directory yet, and shows progress on log. A
// file appears in directory only when it is complete and its checksum is correct. A failed download does not stop the
// others.
func DownloadFiles(ctx context.Context, editions []harness.Dataset, directory string, log io.Writer) error {
	var errs []error
	for _, edition := range editions {
		for _, file := range edition.Files {
			if file.URL == "" || locateFile(directory, file.Path) != "" {
				continue
			}
			target := filepath.Join(directory, filepath.FromSlash(file.Path))
			atomicfile.RemoveTempFiles(filepath.Dir(target))
			if err := downloadFile(ctx, file, target, log); err != nil {
				errs = append(errs, fmt.Errorf("downloading %s to %s: %w", file.URL, target, err))
				continue
			}
			fmt.Fprintf(log, "Downloaded %s, and verified its checksum.\n", target)
		}
	}
	return errors.Join(errs...)
}

func downloadFile(ctx context.Context, file harness.DatasetFile, target string, log io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idleTimer := time.AfterFunc(idleTimeout, func() { cancel(fmt.Errorf("the server sent no data for %v", idleTimeout)) })
	defer idleTimer.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept-Encoding", "identity") // otherwise the client may decompress a .gz file
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server responded with the status %s", response.Status)
	}
	bar := progress.StartBar(log, path.Base(file.URL))
	defer bar.Close()
	const maxArchiveOverhead = 1 << 20 // an archive is no larger than its content, apart from headers and a README
	body := &progressReader{Reader: io.LimitReader(response.Body, file.Bytes+maxArchiveOverhead), size: response.ContentLength, bar: bar, idleTimer: idleTimer}
	return atomicfile.WriteStream(target, func(w io.Writer) error {
		if strings.HasSuffix(file.URL, ".zip") {
			return extractZipMember(file, w, body, filepath.Base(target))
		}
		text, err := gzip.NewReader(io.TeeReader(body, w))
		if err != nil {
			return err
		}
		return verifyChecksum(file, text)
	})
}

// extractZipMember copies the member with the given base name of the zip archive in body to w.
func extractZipMember(file harness.DatasetFile, w io.Writer, body io.Reader, name string) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		if path.Base(member.Name) == name {
			text, err := member.Open()
			if err != nil {
				return err
			}
			defer text.Close()
			return verifyChecksum(file, io.TeeReader(text, w))
		}
	}
	return fmt.Errorf("the archive has no %s", name)
}

func verifyChecksum(file harness.DatasetFile, text io.Reader) error {
	hash := sha256.New()
	size, err := io.Copy(hash, io.LimitReader(text, file.Bytes+1))
	if err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); size != file.Bytes || sum != file.SHA256 {
		return fmt.Errorf("the content differs from the published file: its SHA-256 checksum is %s, expected %s", sum, file.SHA256)
	}
	return nil
}

// progressReader updates the progress bar and resets the idle timer on each read.
type progressReader struct {
	io.Reader
	readBytes, size int64 // size is −1 if the server sent no Content-Length
	bar             *progress.Bar
	idleTimer       *time.Timer
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.readBytes += int64(n)
	r.idleTimer.Reset(idleTimeout)
	fraction := 0.0
	if r.size > 0 {
		fraction = float64(r.readBytes) / float64(r.size)
	}
	r.bar.SetProgress(fraction, humanize.FormatBytes(float64(r.readBytes)))
	return n, err
}
