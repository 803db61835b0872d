package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mlirplay/triage/repair"
)

// cleaning is a set of the changes that undo what mail, the web and word
// processors do to code.
type cleaning uint8

const (
	quoting cleaning = 1 << iota
	colours
	escapes
	spaces
	invisibles
	smartQuotes
	dashes
)

var cleaningMessages = [...]string{
	"removed the '>' that quotes each line",
	"removed a terminal's colour codes",
	"decoded HTML escapes such as &lt;",
	"replaced no-break spaces and other Unicode spaces with plain ones",
	"removed invisible characters",
	"replaced typographic quotes with plain ones",
	"replaced typographic dashes with hyphens",
}

// entities are those that mailers and browsers write, each before its meaning.
var entities = [...]string{
	"&lt;", "<", "&gt;", ">", "&quot;", `"`, "&#34;", `"`, "&#39;", "'", "&#x27;", "'", "&apos;", "'",
	"&nbsp;", "\u00a0", "&#160;", "\u00a0", "&amp;", "&",
}

// Clean returns IR without the characters that a paste adds to it, on the same lines.
func Clean(text string) (string, []repair.Repair) {
	if isASCII(text) && !strings.ContainsAny(text, "&\x1b") {
		return text, nil
	}
	var lines []line
	for raw := range strings.SplitSeq(text, "\n") {
		lines = append(lines, line{text: raw, raw: raw})
	}
	cleanBlock(lines)
	return joinLines(lines), cleaningRepairs(lines, repair.InIR)
}

func cleanBlock(block []line) {
	var unescape *strings.Replacer
	if isEscaped(block) {
		unescape = strings.NewReplacer(entities[:]...)
	}
	for i := range block {
		l := &block[i]
		l.change(withoutColours(l.text), colours)
		if unescape != nil {
			l.change(unescape.Replace(l.text), escapes)
		}
		l.plainCharacters(true)
	}
}

func (l *line) change(text string, kind cleaning) {
	if text != l.text {
		l.text, l.cleaned = text, l.cleaned|kind
	}
}

func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b[") {
		return text
	}
	parts := strings.Split(text, "\x1b[")
	for i, part := range parts[1:] {
		rest := strings.TrimLeft(part, "0123456789;")
		parts[i+1] = rest[min(1, len(rest)):]
	}
	return strings.Join(parts, "")
}

// isEscaped reports whether a block has an entity where MLIR allows no '&'.
// Otherwise one in a string or a comment means just what it says.
func isEscaped(block []line) bool {
	for i := range block {
		if !strings.Contains(block[i].text, "&") {
			continue
		}
		code := codeOf(block[i].text)
		for k := 0; k < len(entities); k += 2 {
			if strings.Contains(code, entities[k]) {
				return true
			}
		}
	}
	return false
}

// codeOf returns a line of IR without its comment, and with empty strings.
func codeOf(text string) string {
	if !strings.Contains(text, `"`) {
		code, _, _ := strings.Cut(text, "//")
		return code
	}
	var code strings.Builder
	for i := 0; i < len(text) && !strings.HasPrefix(text[i:], "//"); i++ {
		code.WriteByte(text[i])
		if text[i] == '"' {
			end, _ := stringEnd(text, i)
			code.WriteByte('"')
			i = end - 1
		}
	}
	return code.String()
}

// plainCharacters replaces typographic characters. In IR, those in a string
// literal or a comment stay.
func (l *line) plainCharacters(inIR bool) {
	if isASCII(l.text) {
		return
	}
	var out strings.Builder
	var opener rune // the quote that opened the string that we are in
	for i := 0; i < len(l.text); {
		r, size := utf8.DecodeRuneInString(l.text[i:])
		plain, change := plainForm(r)
		switch {
		case !inIR:
		case opener == 0 && strings.HasPrefix(l.text[i:], "//"):
			size = len(l.text) - i
		case opener == 0 && plain == `"`:
			opener = r
		case opener == 0:
		case r == '\\':
			size = min(2, len(l.text)-i)
		case r == '"' || opener != '"' && plain == `"`:
			opener = 0
		default:
			change = 0
		}
		if change == dashes && (i == 0 || l.text[i-1] == ' ') && !inIR {
			plain = "--"
		}
		if change == 0 || change == dashes && inIR && r != '−' {
			plain, change = l.text[i:i+size], 0
		}
		out.WriteString(plain)
		l.cleaned |= change
		i += size
	}
	l.text = out.String()
}

func plainForm(r rune) (string, cleaning) {
	switch r {
	case '"':
		return `"`, 0
	case '“', '”', '„', '＂':
		return `"`, smartQuotes
	case '‘', '’':
		return "'", smartQuotes
	case '‐', '‑', '–', '—', '−':
		return "-", dashes
	case '\u00ad', '\u200b', '\u200c', '\u200d', '\u200e', '\u200f', '\u2060', '\uFEFF':
		return "", invisibles
	}
	if r >= utf8.RuneSelf && unicode.IsSpace(r) {
		return " ", spaces
	}
	return "", 0
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// cleaningRepairs lists each kind of change once, with the first line that had it.
func cleaningRepairs(lines []line, place repair.Place) []repair.Repair {
	var repairs []repair.Repair
	var seen cleaning
	for i := range lines {
		l := &lines[i]
		for bit, message := range cleaningMessages {
			if (l.cleaned&^seen)>>bit&1 == 0 {
				continue
			}
			made := repair.Repair{Place: place, Message: message}
			if place == repair.InIR {
				made.Line = i + 1
			}
			if cleaning(1<<bit) != quoting {
				made.Before, made.After = repair.Excerpt(l.raw), repair.Excerpt(l.text)
			}
			repairs = append(repairs, made)
		}
		seen |= l.cleaned
	}
	return repairs
}

func joinLines(lines []line) string {
	size := 0
	for i := range lines {
		size += len(lines[i].text) + 1
	}
	var out strings.Builder
	out.Grow(size)
	for i := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		out.WriteString(lines[i].text)
	}
	return out.String()
}
