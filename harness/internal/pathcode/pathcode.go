// Package pathcode encodes the paths that a result directory must remember, so that it contains no absolute path.
//
// An encoded path starts with a placeholder in braces. A path below an anchor directory is stored relative to it. The
// directory of any other path is replaced by its hash, which a file in the user's cache directory maps back.
package pathcode

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

// Anchor is a directory that the reader of an encoded path can find by its name.
type Anchor struct{ Name, Directory string }

// ListMachineAnchors returns the user's home directory and the directories of installed software.
func ListMachineAnchors() []Anchor {
	anchors := []Anchor{{"usr", "/usr"}, {"opt", "/opt"}, {"bin", "/bin"}}
	if home, err := os.UserHomeDir(); err == nil && filepath.Dir(home) != home {
		anchors = append(anchors, Anchor{"home", home})
	}
	return anchors
}

// EncodePath encodes an absolute path, relative to the first of anchors that contains it.
func EncodePath(path string, anchors []Anchor) string {
	for _, anchor := range anchors {
		if relativePath, err := filepath.Rel(anchor.Directory, path); err == nil && filepath.IsLocal(relativePath) {
			return "{" + anchor.Name + "}" + filepath.ToSlash(relativePath)
		}
	}
	const hashBytes = 12
	directory := filepath.Dir(path)
	sum := sha256.Sum256([]byte(directory))
	hash := fmt.Sprintf("%x", sum[:hashBytes])
	for _, cache := range listCacheDirectories() {
		entry := filepath.Join(cache, hash)
		if _, err := os.Stat(entry); err == nil || atomicfile.WriteFile(entry, []byte(directory)) == nil {
			break
		}
	}
	return "{" + hash + "}" + filepath.Base(path)
}

var encodedPattern = regexp.MustCompile(`(?s)^\{([a-z0-9]+)\}(.*)$`)

// DecodePath returns the absolute path that encoded stands for. If its directory is unknown on this machine, DecodePath
// returns the remainder of the path and false.
func DecodePath(encoded string, anchors []Anchor) (path string, isResolved bool) {
	match := encodedPattern.FindStringSubmatch(encoded)
	if match == nil {
		return encoded, false
	}
	name, remainder := match[1], filepath.FromSlash(match[2])
	for _, anchor := range anchors {
		if anchor.Name == name {
			return filepath.Join(anchor.Directory, remainder), true
		}
	}
	for _, cache := range listCacheDirectories() {
		directory, err := os.ReadFile(filepath.Join(cache, name))
		if err == nil && strings.HasPrefix(fmt.Sprintf("%x", sha256.Sum256(directory)), name) {
			return filepath.Join(string(directory), remainder), true
		}
	}
	return remainder, false
}

// listCacheDirectories returns the directories that map hashes to paths. The second serves a user without a writable
// cache directory.
func listCacheDirectories() []string {
	fallback := filepath.Join(os.TempDir(), fmt.Sprint("eigenlab-locations-", os.Getuid()))
	if cache, err := os.UserCacheDir(); err == nil {
		return []string{filepath.Join(cache, "eigenlab", "locations"), fallback}
	}
	return []string{fallback}
}

// These patterns match the directories of an absolute path. One that is in quotes, as in a traceback, may contain spaces.
var (
	quotedDirectoryPattern = regexp.MustCompile(`(["'‘])(?:[A-Za-z]:)?(?:[/\\]+[^/\\"'’\n]+)+[/\\]+`)
	bareDirectoryPattern   = regexp.MustCompile(`(^|[\s(=\[<,]|file://)(?:[A-Za-z]:)?(?:[/\\][^\s/\\"']+)+[/\\]`)
)

// RedactPaths replaces the directories of each absolute path in text with "…/", because they can identify the user.
func RedactPaths(text string) string {
	return bareDirectoryPattern.ReplaceAllString(quotedDirectoryPattern.ReplaceAllString(text, "$1…/"), "$1…/")
}
