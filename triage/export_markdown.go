package triage

import (
	"cmp"
	"fmt"
	"strings"

	"mlirplay/core/diag"
)

// fenced sets text apart in Markdown, with a fence that nothing in it can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n\n"
}

// plain keeps a sentence from being read as Markdown or HTML, or as a mention of someone.
func plain(text string) string {
	var out strings.Builder
	for i, word := range strings.Fields(diag.Printable(text)) {
		if i > 0 {
			out.WriteByte(' ')
		}
		if bare := strings.TrimRight(word, ".,:;"); strings.ContainsAny(bare, "@<>[]*_#&~`\\|!/") {
			word = "`" + strings.ReplaceAll(bare, "`", "'") + "`" + word[len(bare):]
		}
		out.WriteString(word)
	}
	return out.String()
}

func (c *testCase) markdown(link string) string {
	at, here := fmt.Sprint(" at line ", c.Line), ""
	if c.text == c.IR {
		here = fmt.Sprint(" at line ", c.Line-c.FirstLine+1)
	}
	text := plain(strings.Replace(c.Summary, at, here, 1)) + "\n\n"
	if c.Verdict == WrongResult && c.Findings[0].Difference != "" {
		text += "- " + plain(c.Findings[0].Difference) + "\n"
	}
	if c.Verdict != OK {
		for _, note := range c.Findings[0].Notes {
			if note.Line > 0 && c.text == c.IR {
				text += fmt.Sprintf("- line %d: %s\n", note.Line-c.FirstLine+1, plain(note.Message))
			} else if note.Line+note.AfterLine == 0 {
				text += "- " + plain(note.Message) + "\n"
			}
		}
		text = strings.TrimRight(text, "\n") + "\n\n"
	}
	if c.pipeline != "builtin.module()" || c.runner() != "" {
		text += "Command:\n\n" + fenced("sh", "mlir-opt input.mlir "+c.opt()+c.runner())
	}
	stage := c.Stages[c.Stage]
	if c.Verdict == WrongResult && stage.Branch == Reported && stage.From == c.from {
		text += "The pass's input and output:\n\n" + fenced("mlir", c.dump(c.Stage, "Before")+"\n"+c.dump(c.Stage, "After"))
	} else if text += "Input, `input.mlir`:\n\n" + fenced("mlir", c.text); c.Verdict == WrongResult {
		text += "Output of the pass:\n\n" + fenced("mlir", c.Print(c.Stage))
	}
	if c.Verdict == WrongResult && c.Findings[0].before != nil {
		for i, o := range []*outcome{c.Findings[0].before, c.Findings[0].after} {
			text += []string{"Before the pass, it prints:", "After it:"}[i] + "\n\n" + fenced("text", o.transcript())
		}
	}
	switch {
	case len(link) > LongLink:
		text += fmt.Sprintf("Checked with mlirplay. Its link is left out: it has %d characters.\n", len(link))
	case link != "":
		text += "[Open this in mlirplay](<" + link + ">)\n"
	}
	return text
}

func (o *outcome) transcript() string {
	const longest = 4000
	text := o.output
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + " ...\n"
	}
	if o.err != nil {
		text += "(stops: " + o.err.Message + ")"
	}
	return cmp.Or(text, "(nothing)")
}
