// Package shell quotes command lines for a POSIX shell, so that the shell does not interpret user-supplied text.
package shell

import "strings"

// QuoteWord returns a string that the shell parses as the single literal argument word. It adds single quotes unless
// word is non-empty, contains only safe characters, and does not start with "=".
func QuoteWord(word string) string {
	const safeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%="
	if word != "" && word[0] != '=' && strings.Trim(word, safeCharacters) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// JoinWords returns the command line that consists of words, each quoted by [QuoteWord].
func JoinWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = QuoteWord(word)
	}
	return strings.Join(quoted, " ")
}
