package triage

import (
	"cmp"
	"fmt"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/triage/report"
)

// Export is a result written for some other reader.
type Export struct {
	// File is a name to save it under.
	File string `json:"file"`
	Text string `json:"text"`
}

// LongLink is the length of a link that some sites cut.
const LongLink = 8000

// ExportFormats lists what Export takes.
const ExportFormats = "markdown command lit reproducer"

// Export writes the case in a format. link is its permalink, or "".
func (r *Result) Export(format, link string) (Export, error) {
	if len(r.Stages) == 0 || r.Verdict == NoProgram {
		return Export{}, diag.Errorf(0, "there is no program to export")
	}
	c := r.narrowest()
	switch format {
	case "markdown":
		return Export{"report.md", c.markdown(link)}, nil
	case "command":
		return Export{"reproduce.sh", c.shell()}, nil
	case "lit":
		return Export{"test.mlir", c.lit()}, nil
	case "reproducer":
		return Export{"reproducer.mlir", c.reproducer()}, nil
	}
	return Export{}, diag.Errorf(0, "no format is called '%s'; the formats are: %s", format, ExportFormats)
}

// testCase is the pass to blame with its input or, where none is, the whole pipeline with the user's.
type testCase struct {
	*Result
	from     int
	text     string
	pipeline string
}

func (r *Result) narrowest() *testCase {
	c := &testCase{Result: r, text: r.IR, pipeline: r.Pipeline}
	if r.Verdict != OK && r.Stage > 0 {
		c.from = r.lastSound(r.Findings[0])
		passes := ir.Each(r.between(c.from, r.Stage), func(s *Stage) Pass { return s.pass })
		c.text, c.pipeline = cmp.Or(r.Print(c.from), r.IR), pipelineOf(passes)
	}
	if !strings.HasSuffix(c.text, "\n") {
		c.text += "\n"
	}
	if c.pipeline == "" {
		c.pipeline = "builtin.module()"
	}
	return c
}

// opt returns the flags of mlir-opt, which are the user's own if they make no pipeline.
func (c *testCase) opt() string {
	flags := report.Quote("--pass-pipeline=" + c.pipeline)
	if given, ok := strings.CutPrefix(c.pipeline, "mlir-opt "); ok {
		flags = given
	}
	if module := c.Stages[c.from].module; module != nil && len(unknownDialects(module)) > 0 {
		flags += " --allow-unregistered-dialect"
	}
	return flags
}

// runner names the call, where a reader of the report would not find it otherwise.
func (r *Result) runner() string {
	command := r.input.runner(r.shown())
	if command.Entry == "" || command.Entry == "main" && !command.GivesValues() {
		return ""
	}
	return " | " + command.String()
}

// shown returns the call that the verdict rests on. Its Entry is empty if nothing was run.
func (r *Result) shown() interp.Options {
	if r.Verdict == WrongResult && r.Findings[0].before != nil {
		return r.Findings[0].before.call
	}
	return r.call
}

// run returns the command that repeats that call.
func (r *Result) run() string {
	return "mlirplay run" + strings.TrimPrefix(strings.TrimPrefix(r.input.runner(r.shown()).String(), "mlir-runner"), "mlirplay run")
}

// shell quotes its here-document, so the shell reads nothing in it.
func (c *testCase) shell() string {
	end := "MLIR"
	for strings.Contains(c.text, end) {
		end += "_"
	}
	first, rest, _ := strings.Cut(c.opt(), " | mlir-opt")
	if rest != "" {
		rest = " | mlir-opt" + rest
	}
	return "mlir-opt " + first + " <<'" + end + "'" + rest + "\n" + c.text + end + "\n"
}

func (c *testCase) reproducer() string {
	text := c.text
	if module := c.Stages[c.from].module; module != nil && strings.Contains(text, asm.Reproducer) {
		text = string(asm.Print(module, asm.PrintOptions{}))
	}
	return fmt.Sprintf("%s\n{-#\n  external_resources: {\n    %s: {\n      pipeline: %v,\n      disable_threading: true,\n      verify_each: true\n    }\n  }\n#-}\n",
		text, asm.Reproducer, ir.String(c.pipeline))
}

// AsFile writes an input as one file, which is valid MLIR if its IR is, and which Open reads back.
func (input Input) AsFile() string {
	text, command := input.IR, report.ParseCommand(input.Pipeline)
	if input.Function != "" {
		call := interp.Options{Entry: input.Function, Args: make([]*ir.Attr, len(input.Args)), MakeUpArgs: true, Seed: uint64(input.Seed)}
		opts := command.Opts
		command = *input.runner(call)
		command.Opts = opts
	}
	if len(command.Opts) == 0 && command.Entry != "" {
		command.Opts = [][]string{nil}
	}
	if line, ok := strings.CutPrefix(command.String(), "mlir-opt"); ok {
		text = "// RUN: mlir-opt %s" + line + "\n" + text
	}
	if dumps := report.ReadLog(input.After); len(dumps) == 1 {
		heading, _, _ := strings.Cut(input.After, "\n")
		return strings.Replace(heading, " After ", " Before ", 1) + "\n" + text + "\n" + input.After
	} else if len(dumps) == 0 && input.After != "" {
		return "Input:\n\n" + fenced("mlir", text) + "Output:\n\n" + fenced("mlir", input.After)
	}
	return text + input.After
}
