package diag

import (
	"fmt"
	"strings"
	"unicode"
)

// excerptReach is how many bytes an excerpt shows on each side of its caret.
// One line may hold a whole model's weights.
const excerptReach = 120

// Render formats e as `FILE:LINE:COL: error: ...`, each place followed by its
// line and a caret. src may be nil.
func (e *Error) Render(src *Source) string {
	var out strings.Builder
	renderMessage(&out, src, e.Pos, "error", e.Message)
	for _, note := range e.Notes {
		renderMessage(&out, src, note.Pos, "note", note.Message)
	}
	return out.String()
}

func renderMessage(out *strings.Builder, src *Source, pos Pos, level, message string) {
	line, col := src.LineCol(pos)
	if line == 0 {
		fmt.Fprintf(out, "%s: %s\n", level, Printable(message))
		return
	}
	fmt.Fprintf(out, "%s:%d:%d: %s: %s\n", src.Name, line, col, level, Printable(message))
	text := src.Line(line)
	split := min(col-1, len(text))
	before, after := text[:split], text[split:]
	if len(before) > excerptReach {
		before = "..." + before[len(before)-excerptReach:]
	}
	if len(after) > excerptReach {
		after = after[:excerptReach] + "..."
	}
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	fmt.Fprintf(out, "%s\n%s^\n", Printable(before+after), indent)
}

// Printable replaces control characters, so that a user's text cannot drive
// the terminal that shows it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
