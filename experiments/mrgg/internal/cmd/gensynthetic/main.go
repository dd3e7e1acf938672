// Gensynthetic writes synthetic files with the names, the layout and the size of SNAP's Gowalla files, for benchmarks:
//
//	go run ./experiments/mrgg/internal/cmd/gensynthetic DIR
//
// Friends and check-ins are distributed as unevenly as in the real data. The output is deterministic.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/datasets"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

// datasetSize is the number of records of each kind.
type datasetSize struct{ users, activeUsers, friendships, checkins int }

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: gensynthetic DIR")
		os.Exit(2)
	}
	if err := writeDataset(os.Args[1], datasetSize{196_591, 107_092, 950_327, 6_442_890}); err != nil {
		fmt.Fprintln(os.Stderr, "gensynthetic:", err)
		os.Exit(1)
	}
}

func writeDataset(directory string, s datasetSize) error {
	if entries, _ := os.ReadDir(directory); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; synthetic files must not be mixed with real ones", directory)
	}
	random := rand.New(rand.NewPCG(1, 2))
	return errors.Join(
		writeGzip(filepath.Join(directory, datasets.GowallaFriendshipsPath), func(w io.Writer) { writeFriendships(w, random, s) }),
		writeGzip(filepath.Join(directory, datasets.GowallaCheckinsPath), func(w io.Writer) { writeCheckins(w, random, s) }))
}

func writeGzip(path string, fill func(io.Writer)) error {
	return atomicfile.WriteStream(path, func(file io.Writer) error {
		compressor := gzip.NewWriter(file)
		lines := bufio.NewWriterSize(compressor, 1<<16) // keeps the first error for Flush
		fill(lines)
		return errors.Join(lines.Flush(), compressor.Close())
	})
}

// drawSkewed returns ⌊n·U^power⌋ for a uniform U, so a higher power makes small values more likely.
func drawSkewed(random *rand.Rand, n int, power float64) int {
	return int(float64(n) * math.Pow(random.Float64(), power))
}

// writeFriendships writes each pair in both directions, sorted. Every user has a friend.
func writeFriendships(w io.Writer, random *rand.Rand, s datasetSize) {
	seen := make(map[[2]int]bool, s.friendships)
	var pairs [][2]int
	for user := 1; len(seen) < s.friendships; user++ {
		i := user
		if user >= s.users {
			i = 1 + drawSkewed(random, s.users-1, 1.5)
		}
		if j := drawSkewed(random, i, 2); !seen[[2]int{i, j}] {
			seen[[2]int{i, j}] = true
			pairs = append(pairs, [2]int{i, j}, [2]int{j, i})
		}
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) })
	for _, pair := range pairs {
		fmt.Fprintf(w, "%d\t%d\n", pair[0], pair[1])
	}
}

// writeCheckins writes each user's check-ins, newest first, at a few venues near a home location.
func writeCheckins(w io.Writer, random *rand.Rand, s datasetSize) {
	const start, span = 1_233_700_000, 54_000_000 // February 2009 to October 2010
	counts := make([]int, s.users)
	var active []int
	for len(active) < s.activeUsers { // those with many friends are more likely to check in, and do so more often
		if user := drawSkewed(random, s.users, 1.5); counts[user] == 0 {
			counts[user] = 1
			active = append(active, user)
		}
	}
	slices.Sort(active)
	for range s.checkins - s.activeUsers {
		counts[active[drawSkewed(random, s.activeUsers, 1.5)]]++
	}
	for _, user := range active {
		latitude, longitude := 25+35*random.Float64(), -125+150*random.Float64()
		venues := make([]string, 1+counts[user])
		for k := range venues {
			venues[k] = fmt.Sprintf("%.10f\t%.10f\t%d", latitude+0.1*random.NormFloat64(), longitude+0.1*random.NormFloat64(),
				8904+drawSkewed(random, 5_968_854, 3))
		}
		times := make([]int64, counts[user])
		for k := range times {
			times[k] = start + random.Int64N(span)
		}
		slices.Sort(times)
		for _, t := range slices.Backward(times) {
			fmt.Fprintf(w, "%d\t%s\t%s\n", user, time.Unix(t, 0).UTC().Format(time.RFC3339), venues[drawSkewed(random, len(venues), 3)])
		}
	}
}
