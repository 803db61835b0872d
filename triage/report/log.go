package report

import "strings"

// Dump is the IR that MLIR printed before or after a pass.
type Dump struct {
	// Pass is its name on the command line or, from older builds, its class.
	Pass           string
	Before, Failed bool
	// Text is the op that the pass ran on, which may be just one function.
	Text string
	// Line is where Text starts in the log, from 1.
	Line int
}

// heading reads `// -----// IR Dump After CSE (cse) //----- //` and its older forms.
func heading(text string) (dump Dump, ok bool) {
	if !strings.Contains(text, "Dump") {
		return dump, false
	}
	start, rest, found := strings.Cut(strings.Join(strings.Fields(text), " "), " IR Dump ")
	if !found || !strings.HasSuffix(start, "-//") && !strings.HasSuffix(start, "***") {
		return dump, false
	}
	when, rest, _ := strings.Cut(rest, " ")
	rest, _, _ = strings.Cut(strings.TrimRight(rest, "/-* \t"), " ('")
	title, argument, named := strings.Cut(strings.TrimSuffix(rest, ")"), " (")
	dump.Pass, dump.Failed = strings.CutSuffix(title, " Failed")
	if named {
		dump.Pass = argument[strings.LastIndexByte(argument, '(')+1:]
	}
	dump.Before = when == "Before"
	return dump, dump.Before || when == "After"
}

// dumpEnd returns the end of the op that starts at lines[start]. Whatever else
// went to the same terminal, such as the tool's final output, comes after it.
func dumpEnd(lines []line, start int) int {
	depth, hasOp := 0, false
	for i := start; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i].text)
		trailer := strings.HasPrefix(text, "#loc") || text == "{-#" || text == "" && i+1 < len(lines) && lines[i+1].text == "{-#"
		if _, next := heading(text); next || hasOp && (lines[i].opens || depth <= 0 && !trailer) {
			return i
		}
		depth += nesting(text)
		hasOp = hasOp || text != "" && !startsWithAny(text, "#!/")
	}
	return len(lines)
}

// findLog marks the dumps as IR, and returns the range of lines that they and the rest of
// their last block take up. One dump is no log, but a program with a comment above it.
func findLog(lines []line) (start, end int) {
	var headings []int
	for i := range lines {
		if _, ok := heading(lines[i].text); ok {
			headings = append(headings, i)
		}
	}
	if len(headings) < 2 {
		return len(lines), len(lines)
	}
	for _, first := range headings {
		end = dumpEnd(lines, first+1)
		for i := first; i < end; i++ {
			lines[i].isIR = true
		}
	}
	for end < len(lines) && !lines[end].opens {
		end++
	}
	return headings[0], end
}

// logText returns the dumps among lines, with a blank line between each two.
func logText(lines []line) string {
	var text strings.Builder
	for i := range lines {
		if _, ok := heading(lines[i].text); ok && i > 0 {
			text.WriteByte('\n')
		}
		if lines[i].isIR {
			text.WriteString(lines[i].text + "\n")
		}
	}
	return text.String()
}

// ReadLog returns the dumps in a text, which has none if it is plain IR.
func ReadLog(text string) (dumps []Dump) {
	lines, _ := splitLines(text)
	for i := range lines {
		if dump, ok := heading(lines[i].text); ok {
			dump.Text, dump.Line = joinLines(lines[i+1:dumpEnd(lines, i+1)])+"\n", lines[i].number+1
			dumps = append(dumps, dump)
		}
	}
	return dumps
}
