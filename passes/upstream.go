package passes

import (
	_ "embed"
	"iter"
	"strings"
)

//go:generate go run ./gen upstream.txt

// upstreamTable has a line for each of MLIR's passes: its name, the op that it
// runs on or "any", and its options, each with its default if it prints one.
//
//go:embed upstream.txt
var upstreamTable string

func upstreamLines() iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSuffix(upstreamTable, "\n"), "\n")
}

func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(text, " ")
	return word, rest
}

// upstream is a line of upstreamTable.
type upstream struct {
	anchor  string
	options []setting
}

func upstreamPass(name string) *upstream {
	for line := range upstreamLines() {
		if first, rest := cutWord(line); first == name {
			anchor, options := cutWord(rest)
			if anchor == anyOp {
				anchor = ""
			}
			return &upstream{anchor, splitSettings(options)}
		}
	}
	return nil
}

// UpstreamAnchor returns the name of the op that MLIR's pass runs on, or "" if
// that is not one kind of op.
func UpstreamAnchor(name string) string {
	if pass := upstreamPass(name); pass != nil {
		return pass.anchor
	}
	return ""
}

// UpstreamDefaults returns the text that sets the options of MLIR's pass to their defaults.
func UpstreamDefaults(name string) string {
	var words []string
	if pass := upstreamPass(name); pass != nil {
		for _, option := range pass.options {
			if option.valued {
				words = append(words, option.String())
			}
		}
	}
	return strings.Join(words, " ")
}
