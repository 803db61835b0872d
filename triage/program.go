package triage

import (
	"slices"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage/report"
	"mlirplay/triage/upgrade"
)

// readProgram returns the verified input, upgraded if it must be, or nil.
func (j *job) readProgram() *ir.Op {
	text, repairs := report.Clean(j.input.IR)
	j.listRepairs(repairs)
	j.IR, j.given = text, diag.NewSource("", text)
	file, err := load(j.given)
	if err != nil && diag.From(err).Kind != diag.Limit {
		if upgraded := upgrade.IR(text); len(upgraded.Repairs) > 0 {
			j.IR, j.upgrade = upgraded.Text, upgraded
			j.listRepairs(upgraded.Repairs)
			file, err = load(diag.NewSource("", j.IR))
		}
	}
	j.Upgraded = j.IR != j.input.IR
	if (file == nil || isEmpty(file.Module)) && j.lacksProgram(text) {
		return nil
	}
	if err != nil {
		j.add(j.finding(err, InvalidInput, 0))
		return nil
	}
	j.external = file.External
	j.noteUnknownOps(file.Module)
	return file.Module
}

// load returns a file even if that does not verify.
func load(source *diag.Source) (*asm.File, error) {
	file, err := asm.Parse(source, asm.ParseOptions{AllowUnregistered: true})
	if err != nil {
		return nil, err
	}
	return file, ir.Verify(file.Module)
}

func isEmpty(module *ir.Op) bool { return module.Body() == nil || module.Body().First() == nil }

func (j *job) lacksProgram(text string) bool {
	if r, err := report.Read(text); err == nil && len(r.Programs) > 0 {
		return false
	}
	message := "no line of it starts a module, a function or another op"
	switch {
	case strings.TrimSpace(text) == "":
		message = "it is empty"
	case report.PointsElsewhere(text):
		message += "; it mentions a link or an attachment, so open that file instead"
	}
	j.add(Finding{Kind: NoProgram, Remark: Remark{Message: message}})
	return true
}

func unknownDialects(module *ir.Op) (dialects []string) {
	for op := range module.PreOrder() {
		if name := ir.DialectOf(op.Name()); !op.IsDefined() && !slices.Contains(dialects, name) {
			dialects = append(dialects, name)
		}
	}
	return dialects
}

func (j *job) noteUnknownOps(module *ir.Op) {
	if dialects := unknownDialects(module); len(dialects) > 0 {
		j.notef("ops of dialects that mlirplay does not know (%s) are kept as they are, and not checked", strings.Join(dialects, ", "))
	}
}
