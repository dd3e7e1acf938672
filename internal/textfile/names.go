package textfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Role is the meaning of a column, as inferred from its name.
type Role int

// The roles of columns.
const (
	NoRole Role = iota
	Source
	Target
	Time
	Weight
	Actor     // a node that is not specifically a source or a target
	Label     // the name or number of the row
	Attribute // any other property of a link
)

// maxKnownNameBytes is the maximum length of a column name that has a role.
const maxKnownNameBytes = 40

// InferRole returns the role of the column name, ignoring letter case, punctuation and a unit in parentheses. It
// returns NoRole for an unknown name.
func InferRole(name string) Role {
	if name == "" || len(name) > maxKnownNameBytes || isDigit(name[0]) {
		return NoRole
	}
	name, _, _ = strings.Cut(name, "(")
	key := FoldName(name)
	if n := len(key); n > 2 && isDigit(key[n-1]) && isDigit(key[n-2]) {
		return NoRole // A wide table may have thousands of numbered columns, so return early.
	}
	if role := lookUpRole(key); role != NoRole {
		return role
	}
	// Match names such as from_node and user_id.
	for _, suffix := range []string{"nodeid", "userid", "node", "user", "name", "team", "id"} {
		if stem, ok := strings.CutSuffix(key, suffix); ok && len(stem) > 1 {
			if role := lookUpRole(stem); role == Source || role == Target || role == Actor {
				return role
			}
		}
	}
	// Match names such as node1, user_b and id2. Each pair is the suffix of a source and the suffix of a target.
	for _, suffixes := range [][2]string{{"1", "2"}, {"a", "b"}, {"from", "to"}} {
		for i, suffix := range suffixes {
			stem, ok := strings.CutSuffix(key, suffix)
			if ok && (stem == "id" || stem == "name" || lookUpRole(strings.TrimSuffix(stem, "id")) == Actor) {
				return Source + Role(i)
			}
		}
	}
	return NoRole
}

// lookUpRole returns the role of word, which is a result of [FoldName].
func lookUpRole(word string) Role {
	switch word {
	case "source", "from", "src", "sender", "origin", "ego", "follower", "caller", "citing", "parent", "home",
		"i", "u", "v1", "head":
		return Source
	case "target", "to", "dst", "dest", "destination", "tgt", "trg", "receiver", "recipient", "alter", "followee",
		"callee", "cited", "child", "away", "j", "v", "v2", "tail":
		return Target
	case "time", "timestamp", "date", "datetime", "t", "ts", "unixtime", "unixts", "epoch", "when", "year", "day",
		"createdat", "created", "sentat", "checkintime", "timestep":
		return Time
	case "weight", "weights", "w":
		return Weight
	case "node", "vertex", "user", "person", "actor", "author", "player", "member", "friend", "gene", "protein", "team":
		return Actor
	case "id", "index", "idx", "name", "names", "row", "rowid", "rownames", "unnamed0", "sample", "sampleid", "edgeid":
		return Label
	case "type", "label", "kind", "value", "count", "rating", "score", "sign", "amount", "duration", "timeset":
		return Attribute
	}
	return NoRole
}

// FoldName returns the letters and digits of name, in lower case and in Unicode normalisation form NFKC.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// NormalizeName returns a copy of name in which visually identical text has identical bytes. It applies width folding
// and Unicode normalisation form NFC, replaces no-break spaces by spaces, and removes zero-width spaces and byte-order
// marks.
func NormalizeName(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			name = norm.NFC.String(width.Fold.String(name))
			replacements := [...][2]string{{"\u00a0", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""}}
			for _, replacement := range replacements {
				name = strings.ReplaceAll(name, replacement[0], replacement[1])
			}
			break
		}
	}
	return strings.Clone(name)
}

// IsSummaryLabel reports whether field is a common label of a summary row in a spreadsheet, such as Total or Mean.
func IsSummaryLabel(field string) bool {
	return slices.Contains([]string{"total", "totals", "grandtotal", "sum", "mean", "average"}, FoldName(field))
}
