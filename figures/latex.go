package figures

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// valueCommands look up a quoted value. The files of several sweeps can be combined in one document.
const valueCommands = `% Written by eigenlab. \result{NAME} is a value, and \resultse{NAME} is its standard error.
\def\eigenlablookup#1#2{\ifcsname eigenlab#1:\detokenize{#2}\endcsname\csname eigenlab#1:\detokenize{#2}\endcsname
\else\PackageError{eigenlab}{There is no #1 called \detokenize{#2}}{Declare it under values in the config, and run the config.}\fi}%
\protected\def\result#1{\eigenlablookup{value}{#1}}%
\protected\def\resultse#1{\eigenlablookup{standard error}{#1}}%
`

// FormatLaTeXValues returns a file that defines \result{NAME} and \resultse{NAME}, for text and for formulas. A number that is not finite stays
// undefined, so that quoting it is an error. The names must have passed [chart.ValidateName].
func FormatLaTeXValues(values []chart.Quotation) string {
	text := valueCommands
	toMath := strings.NewReplacer("−", "-", "×", `\times`)
	for _, v := range values {
		value, se := chart.FormatRoundedPair(v.Value, v.SE)
		for _, part := range []struct {
			kind, text string
			number     float64
		}{{"value", value, v.Value}, {"standard error", se, v.SE}} {
			if !math.IsNaN(part.number) && !math.IsInf(part.number, 0) {
				text += fmt.Sprintf("\\expandafter\\def\\csname eigenlab%s:\\detokenize{%s}\\endcsname{\\ensuremath{%s}}%%\n", part.kind, v.Name, toMath.Replace(part.text))
			}
		}
	}
	return text
}

// formatLaTeXLabel converts label from the markup of package chart to LaTeX.
func formatLaTeXLabel(label string) string {
	return chart.RenderMarkup(label, escapeLaTeX, func(inner string, raised bool) string {
		if raised {
			return `\textsuperscript{` + inner + "}"
		}
		return `\textsubscript{` + inner + "}"
	})
}

// These lists consist of space-separated entries. An entry is one character followed by its LaTeX command.
const (
	textCommands = `\\textbackslash{} ~\textasciitilde{} ^\textasciicircum{} <\textless{} >\textgreater{} |\textbar{} ` +
		`"\texttt{"} '\textquotesingle{} ` + "`\\textasciigrave{} " + `#\# $\$ %\% &\& _\_ {\{ }\} [{[} ]{]} *{*} –-- —--- …\dots{} ß\ss{} ½1/2 ` +
		`æ\ae{} Æ\AE{} œ\oe{} ø\o{} Ø\O{} ł\l{} Ł\L{} ı\i{} †\dag{} §\S{} ’' ”'' οo ` + "‘` “`` "
	mathCommands = `−- ×\times ±\pm ≤\le ≥\ge ≠\ne ≈\approx ∞\infty ∝\propto ·\cdot ‖\| ⟨\langle ⟩\rangle √\surd ∈\in ` +
		`→\to ⇒\Rightarrow ⇔\Leftrightarrow ∑\sum ∫\int ∧\wedge ∨\vee ℓ\ell ′' 𝔼\mathrm{E} ℙ\mathrm{P} ℝ\mathrm{R} 𝕊\mathrm{S} ᵀ{}^T ` +
		`α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho ` +
		`σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega `
	accentCommands = "\u0302\\^ \u0303\\~ \u0304\\= \u0301\\' \u0300\\` \u0308\\\" \u0327\\c \u030a\\r \u030c\\v \u0306\\u \u0307\\. \u030b\\H "
)

// getLaTeXCommands returns the LaTeX command of each character that has one.
var getLaTeXCommands = sync.OnceValue(func() map[rune]string {
	commands := map[rune]string{}
	for list, format := range map[string]string{textCommands: "%s", mathCommands: `\ensuremath{%s}`, accentCommands: "%s"} {
		for entry := range strings.FieldsSeq(list) {
			r, size := utf8.DecodeRuneInString(entry)
			commands[r] = fmt.Sprintf(format, entry[size:])
		}
	}
	return commands
})

// escapeLaTeX replaces the special, mathematical and accented characters of text with LaTeX commands, and permits line breaks in long words.
func escapeLaTeX(text string) string {
	words := strings.Split(replaceControlCharacters(text), " ")
	for i, word := range words {
		isLong := utf8.RuneCountInString(word) > maxUnbrokenLength || strings.ContainsFunc(word, func(r rune) bool {
			return r > unicode.MaxLatin1 && getLaTeXCommands()[r] == "" && !unicode.Is(unicode.Mn, r)
		})
		var escaped strings.Builder
		unbrokenLength := 0
		for word != "" {
			end := norm.NFC.NextBoundaryInString(word, true)
			character := escapeCharacter(word[:end])
			escaped.WriteString(character)
			unbrokenLength++
			if isLong && end < len(word) && (strings.ContainsAny(word[:end], "-_/,(=") || strings.Contains(character, "[U+") || unbrokenLength == maxUnbrokenLength/2) {
				escaped.WriteString(`\allowbreak{}`)
				unbrokenLength = 0
			}
			word = word[end:]
		}
		words[i] = escaped.String()
	}
	return strings.Join(words, " ")
}

// escapeCharacter returns the LaTeX for one character with its accents. If there is no command for it, pdfLaTeX prints its code point, and
// engines that support Unicode print the character.
func escapeCharacter(character string) string {
	commands := getLaTeXCommands()
	first, size := utf8.DecodeRuneInString(character)
	if commands[first] != "" && size == len(character) && !unicode.Is(unicode.Mn, first) {
		return commands[first]
	}
	var escaped string
	for _, r := range norm.NFKD.String(character) {
		switch command := commands[r]; {
		case command == "" && r >= utf8.RuneSelf:
			return fmt.Sprintf(`\ifdefined\Umathchar %s\else{[%U]}\fi{}`, string(first), first)
		case unicode.Is(unicode.Mn, r):
			escaped = command + "{" + escaped + "}"
		default:
			escaped += cmp.Or(command, string(r))
		}
	}
	switch {
	case strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", first):
		return `\textsuperscript{` + escaped + "}"
	case first >= '₀' && first <= 'ₜ' || first == 'ᵢ' || first == 'ⱼ':
		return `\textsubscript{` + escaped + "}"
	}
	return escaped
}
