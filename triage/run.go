package triage

import (
	"fmt"
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// mostTried bounds how many functions are run on made-up values.
const mostTried = 8

// outcome is one run of a function at one stage.
type outcome struct {
	stage  int
	output string
	// err is nil if the function returned.
	err *diag.Error
}

// finished reports whether the run has a defined end. A failed assertion is one.
func (o *outcome) finished() bool { return o.err == nil || o.err.Kind == diag.Invalid }

func (o *outcome) undefined() bool { return o.err != nil && o.err.Kind == diag.Undefined }

func (j *job) runStages() {
	module := j.Stages[0].module
	if module == nil {
		return
	}
	j.Entry = j.findEntry(module)
	switch {
	case j.SkipRun:
	case j.Entry != "":
		j.runEntry()
	default:
		j.tryFunctions(module)
	}
}

// function returns the function of this name that module or one within it defines, or nil.
func function(module *ir.Op, name string) *ir.Op {
	for op := range module.Children() {
		if op.Is("builtin.module") {
			op = function(op, name)
		}
		if isFunction(op) && op.SymbolName() == name {
			return op
		}
	}
	return nil
}

func isFunction(op *ir.Op) bool {
	return (op.Is("func.func") || op.Is("llvm.func")) && op.Body() != nil
}

func callOf(op *ir.Op) Call {
	if op.Is("func.func") {
		return Call{Function: op.SymbolName(), Signature: op.Attr(iface.FunctionType).Type()}
	}
	return Call{Function: op.SymbolName()}
}

func (j *job) findEntry(module *ir.Op) string {
	names := []string{"main", "entry"}
	if j.Entry != "" {
		names = []string{j.Entry}
	}
	for _, name := range names {
		if op := function(module, name); op != nil && len(op.Body().Args()) == 0 {
			return name
		}
	}
	if j.Entry != "" {
		j.notef("the runner is to call @%s, but the program defines no such function without arguments", j.Entry)
	}
	return ""
}

func (j *job) run(stage int, call Call) *outcome {
	j.Progress(fmt.Sprintf("Running @%s, stage %d of %d", call.Function, stage+1, len(j.Stages)))
	var output strings.Builder
	o := &outcome{stage: stage}
	if module := j.Stages[stage].module; function(module, call.Function) == nil {
		o.err = diag.New(diag.Unsupported, 0, "there is no function @%s that can be run at this stage", call.Function)
	} else if err := j.Runner.Run(module, call, &output); err != nil {
		o.err = diag.From(err)
	}
	o.output = output.String()
	return o
}

// runEntry runs every stage, and compares each with the last that finished.
// After undefined behaviour anything may follow, so nothing more is compared.
func (j *job) runEntry() {
	var reference *outcome
	call := callOf(function(j.Stages[0].module, j.Entry))
	comparing, exhausted := true, false
	for i, stage := range j.Stages[:j.LastStage()+1] {
		switch {
		case exhausted:
			stage.Run = &Run{Status: NotChecked, Message: "an earlier stage reached a limit, so this one was not run"}
			continue
		case stage.Status == Unchanged:
			stage.Run = j.Stages[i-1].Run.repeated()
			continue
		}
		o := j.run(i, call)
		stage.Run = j.describe(o)
		if i == 0 {
			j.judgeInput(o)
		} else if comparing && reference != nil {
			stage.Run.compared(j.judge(reference, o, "@"+j.Entry))
		}
		if o.finished() {
			reference = o
		}
		comparing = comparing && !o.undefined()
		exhausted = o.err != nil && o.err.Kind == diag.Limit
	}
}

func (j *job) describe(o *outcome) *Run {
	run := &Run{Status: Ran, Output: o.output}
	if o.err == nil {
		return run
	}
	if run.Message = o.err.Message; o.undefined() {
		run.Status = RunUndefined
	} else if !o.finished() {
		run.Status = NotChecked
	}
	if line := j.remark(o.err.Pos, "").Line; line > 0 {
		run.Message += fmt.Sprintf(" (from line %d)", line)
	}
	return run
}

func (r *Run) repeated() *Run {
	if r.Status == Close || r.Status == Differs || r.Status == Ran {
		return &Run{Status: Same, Output: r.Output}
	}
	return r
}

func (r *Run) compared(status RunStatus, message string) {
	if r.Status == Ran {
		r.Status = status
		if message != "" {
			r.Message = message
		}
	}
}

func (j *job) judgeInput(o *outcome) {
	j.Executed, j.Output = o.finished() || o.undefined(), o.output
	if o.err != nil {
		j.add(j.finding(o.err, Note, 0))
	}
}

// tryFunctions compares the stages on made-up values. Such values may break a
// function's assumptions, so one that does not return at first is let be.
func (j *job) tryFunctions(module *ir.Op) {
	if !slices.ContainsFunc(j.Stages[1:], func(s *Stage) bool { return s.Status == Done }) {
		return
	}
	attempts := 0
	for op := range module.Children() {
		if attempts == mostTried {
			return
		}
		if isFunction(op) && op.IsPublic() && !returnsUnranked(op) {
			attempts++
			if j.try(op) {
				j.tried++
			}
		}
	}
}

// returnsUnranked finds a function whose result is described on its own stack
// once memrefs are lowered, and so is unusable until the function is lowered too.
func returnsUnranked(op *ir.Op) bool {
	_, results := iface.Signature(op)
	return slices.ContainsFunc(results, func(t *ir.Type) bool { return t.IsShaped() && !t.IsRanked() })
}

// try reports whether any two stages of a function could be compared.
func (j *job) try(op *ir.Op) (compared bool) {
	call := callOf(op)
	call.Seed = 1
	reference := j.run(0, call)
	for i := 1; i < len(j.Stages) && reference.err == nil; i++ {
		if j.Stages[i].Status != Done {
			continue
		}
		o := j.run(i, call)
		if status, _ := j.judge(reference, o, "@"+call.Function+", on made-up values,"); status != NotChecked {
			reference, compared = o, true
		}
	}
	return compared
}
