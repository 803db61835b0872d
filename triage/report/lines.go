package report

import "strings"

// line is a line of the report, or the part of one on either side of a fence.
type line struct {
	text string
	// raw is the text before it was cleaned.
	raw string
	// number counts the report's lines from 1.
	number int
	// opens says that a block starts here: there is a fence just before.
	opens   bool
	cleaned cleaning
	isIR    bool
}

func (l *line) isBlank() bool { return strings.TrimSpace(l.text) == "" }

func (l *line) isComment() bool { return strings.HasPrefix(strings.TrimSpace(l.text), "//") }

// splitLines cuts text into clean lines. Fences are not paired, since many
// are never closed: each one only ends a block and starts the next.
func splitLines(text string) (lines []line, fenced bool) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	texts := strings.Split(text, "\n")
	quoted := unquote(texts)
	lines = make([]line, 0, len(texts))
	opens := true
	for i, rest := range texts {
		for first, more := true, true; more; first = false {
			var piece string
			piece, rest, more = cutFence(rest)
			if whole := first && !more; whole || strings.TrimSpace(piece) != "" {
				lines = append(lines, line{text: piece, raw: piece, number: i + 1, opens: opens})
				if quoted[i] {
					lines[len(lines)-1].cleaned = quoting
				}
				opens = false
			}
			opens, fenced = opens || more, fenced || more
		}
	}
	eachBlock(lines, cleanBlock)
	return unwrapEcho(lines), fenced
}

func eachBlock(lines []line, visit func(block []line)) {
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || lines[i].opens {
			visit(lines[start:i])
			start = i
		}
	}
}

// unquote takes the "> " off a quoted reply, and says which lines had it. One
// or two such lines may be the end of a long attribute, and are left alone.
func unquote(texts []string) []bool {
	quoted := make([]bool, len(texts))
	for start := 0; start < len(texts); start++ {
		end := start
		for end < len(texts) && strings.HasPrefix(texts[end], ">") {
			end++
		}
		if end-start > 2 {
			for i := start; i < end; i++ {
				texts[i], quoted[i] = strings.TrimPrefix(texts[i][1:], " "), true
			}
		}
		start = end
	}
	return quoted
}

// cutFence cuts text at the first Markdown fence, or HTML tag that serves as
// one. No other tag is touched: the e-mail form leaves types unescaped.
func cutFence(text string) (before, after string, found bool) {
	isProse := false // which a quote that is left open shows
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '/':
			if strings.HasPrefix(text[i:], "//") && strings.TrimSpace(text[:i]) == "" {
				return text, "", false
			}
		case '"':
			if isProse {
				continue
			}
			end, closed := stringEnd(text, i)
			if isProse = !closed; closed {
				i = end - 1
			}
		case '`', '~':
			if strings.HasPrefix(text[i:], "```") || i == 0 && strings.HasPrefix(text, "~~~") {
				return text[:i], withoutLanguage(strings.TrimLeft(text[i:], text[i:i+1])), true
			}
		case '<':
			if length := blockTagLength(text[i:]); length > 0 {
				return text[:i], text[i+length:], true
			}
		}
	}
	return text, "", false
}

func blockTagLength(text string) int {
	name := strings.TrimPrefix(text[1:], "/")
	for _, tag := range [...]string{"pre", "code"} {
		if rest, ok := strings.CutPrefix(name, tag); ok && (strings.HasPrefix(rest, ">") || strings.HasPrefix(rest, " class=")) {
			return strings.IndexByte(text, '>') + 1
		}
	}
	return 0
}

// withoutLanguage drops the language tag from what follows a fence.
func withoutLanguage(text string) string {
	word := strings.TrimSpace(text)
	if !strings.ContainsAny(word, " {(%=`\u00a0") && !strings.HasPrefix(word, "-") {
		return ""
	}
	if rest, ok := strings.CutPrefix(word, "mlir "); ok {
		return rest
	}
	return text
}

// stringEnd returns the offset after the string literal that opens at start.
func stringEnd(text string, start int) (end int, closed bool) {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1, true
		}
	}
	return len(text), false
}

// unwrapEcho gives the program in `echo '...' | mlir-opt` or `mlir-opt <<< '...'`
// a block of its own, and likewise one in single backticks.
func unwrapEcho(lines []line) []line {
	out := make([]line, 0, len(lines))
	var quote byte
	for _, l := range lines {
		if quote == 0 || l.opens {
			var start int
			if quote, start = echoedProgram(l.text); quote != 0 {
				out = append(out, l.with(l.text[:start-1], l.opens))
				l = l.with(l.text[start:], true)
			}
		}
		if quote == 0 {
			out = append(out, l)
			continue
		}
		inside, after, closed := cutQuoted(l.text, quote)
		out = append(out, l.with(inside, l.opens))
		if closed {
			out, quote = append(out, l.with(after, true)), 0
		}
	}
	return out
}

func (l line) with(text string, opens bool) line {
	l.text, l.opens = text, opens
	return l
}

// echoedProgram returns the quote around an echoed program, and where the
// program starts, or zeros.
func echoedProgram(text string) (quote byte, start int) {
	if before, rest, found := strings.Cut(text, "`"); found && !strings.Contains(before, "//") && strings.Contains(rest, "{") && startsIR(rest) {
		return '`', len(before) + 1
	}
	for _, marker := range [...]string{"echo ", "<<<"} {
		if _, rest, found := strings.Cut(text, marker); found {
			rest = strings.TrimPrefix(strings.TrimLeft(rest, " "), "-e ")
			if rest != "" && (rest[0] == '\'' || rest[0] == '"') && (len(rest) == 1 || startsIR(rest[1:])) {
				return rest[0], len(text) - len(rest) + 1
			}
		}
	}
	return 0, 0
}

func cutQuoted(text string, quote byte) (inside, after string, closed bool) {
	if quote != '"' {
		return strings.Cut(text, string(quote))
	}
	end, closed := stringEnd(text, -1)
	inside, after = text[:end], text[end:]
	if closed {
		inside = inside[:end-1]
	}
	return strings.ReplaceAll(inside, `\"`, `"`), after, closed
}
