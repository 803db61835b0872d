package triage

import (
	"cmp"
	"fmt"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/triage/repair"
	"mlirplay/triage/report"
)

// Input is a program and a pipeline, which may have been edited since they
// were taken from a report.
type Input struct {
	// Report is the text as it was pasted, or "" if that is just IR.
	Report string `json:"report,omitempty"`
	// Program and Command say which of the report's were taken, from 0.
	Program int `json:"program,omitempty"`
	Command int `json:"command,omitempty"`

	IR string `json:"ir"`
	// Pipeline is a shell line, flags alone, or a pipeline's text.
	Pipeline string `json:"pipeline"`
}

// Form says how much more than IR a text is.
type Form string

// The forms of a text.
const (
	JustIR      Form = "ir"
	WithProse   Form = "prose"  // perhaps a report, perhaps a clumsy cut from a file
	WholeReport Form = "report" // it has fences or a command
)

// Likeliest leaves the choice of a program or command to Open.
const Likeliest = -1

// Open takes a program and a command from a text. They count from 0.
func (e Engine) Open(text string, program, command int) (Input, Form, error) {
	r, err := report.Read(text)
	if err != nil {
		// The start is enough for Triage to say what kind of file this is.
		return Input{Report: text[:min(len(text), 1024)]}, WholeReport, nil
	}
	if program >= max(1, len(r.Programs)) || command >= max(1, len(r.Commands)) {
		return Input{}, "", diag.Errorf(0, "the text holds only %s and %s", count(len(r.Programs), "program"), count(len(r.Commands), "command"))
	}
	input, form := Input{Report: text, Program: max(0, program), Command: max(0, command)}, WithProse
	if len(r.Commands) > 0 {
		input.Pipeline = r.Commands[input.Command].String()
	}
	if r.Fenced || len(r.Commands) > 0 && len(r.Programs) > 0 {
		form = WholeReport
	}
	if len(r.Programs) == 0 || !r.Fenced && !r.OnlyIR && isWholeFile(text) {
		input.Report, input.IR = "", text
		return input, form, nil
	}
	if program == Likeliest {
		input.Program = e.firstFaultyPart(r.Programs, input.Pipeline)
	}
	chosen := r.Programs[input.Program]
	input.IR = chosen.Text
	if r.OnlyIR && !r.Fenced && len(r.Programs) == 1 && len(r.Commands) == 0 {
		form = JustIR
		if len(chosen.Repairs) == 0 {
			input.Report = ""
		}
	}
	return input, form, nil
}

// isWholeFile lets the parser overrule the reader, which may take an odd line of IR for prose.
func isWholeFile(text string) bool {
	if strings.Contains(text, "// -----") {
		return false
	}
	_, err := asm.Parse(diag.NewSource("", text), asm.ParseOptions{AllowUnregistered: true})
	return err == nil
}

// firstFaultyPart chooses, if the likeliest program is a split file, the part that has a fault.
func (e Engine) firstFaultyPart(programs []report.Program, pipeline string) int {
	if len(programs) < 2 || programs[0].File() != programs[1].File() {
		return 0
	}
	for i := 0; i < len(programs) && programs[i].File() == programs[0].File(); i++ {
		if e.Triage(Input{IR: programs[i].Text, Pipeline: pipeline}, Options{SkipRun: true}).Verdict != OK {
			return i
		}
	}
	return 0
}

// reviewReport lists what was done to take the input from its report. It
// returns false if that was not text.
func (j *job) reviewReport() bool {
	r, err := report.Read(j.input.Report)
	if err != nil {
		j.add(Finding{Kind: verdictOf(err, NoProgram), Remark: Remark{Message: err.Error()}})
		return false
	}
	if i := j.input.Program; i >= 0 && i < len(r.Programs) {
		j.FirstLine += r.Programs[i].Skipped
		j.listRepairs(r.Programs[i].Repairs)
	}
	if i := j.input.Command; i >= 0 && i < len(r.Commands) {
		j.listRepairs(r.Commands[i].Repairs)
	}
	if len(r.Programs) > 1 {
		j.notef("the text holds %d programs, and this is number %d", len(r.Programs), j.input.Program+1)
		for _, p := range r.Programs {
			j.Programs = append(j.Programs, fmt.Sprintf("%s from line %d", cmp.Or(p.Name, "the IR"), p.Line))
		}
	}
	if len(r.Commands) > 1 {
		j.notef("the text holds %d commands, and this is number %d", len(r.Commands), j.input.Command+1)
		for _, c := range r.Commands {
			j.Commands = append(j.Commands, repair.Excerpt(c.String()))
		}
	}
	return true
}

func (j *job) listRepairs(repairs []repair.Repair) {
	for _, made := range repairs {
		if made.Line > 0 {
			made.Line += j.FirstLine - 1
		}
		j.Repairs = append(j.Repairs, made)
	}
}
