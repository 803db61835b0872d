package triage

import (
	"fmt"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// judge decides whether a run refines an earlier one that finished, and records
// a finding if it does not. subject names what was run.
func (j *job) judge(before, after *outcome, subject string) (RunStatus, string) {
	status, message := j.compare(before, after)
	if after.err != nil && after.err.Kind == diag.Internal {
		j.add(j.finding(after.err, InternalError, after.stage))
	}
	if status == Same || status == NotChecked {
		return status, message
	}
	found := Finding{Kind: WrongResult, Stage: after.stage, Pass: j.Stages[after.stage].pass.Name}
	if after.err != nil {
		found = j.finding(after.err, WrongResult, after.stage)
		found.Kind = WrongResult
	}
	found.before, found.after = before, after
	if found.Message = subject + " " + message; status == Close {
		found.Kind, found.Message = Note, fmt.Sprintf("after '%s', %s", j.Stages[after.stage].Name, found.Message)
	}
	for _, skipped := range j.between(before.stage, j.Stages[after.stage].From) {
		if skipped.Status != Unchanged {
			found.Notes = append(found.Notes, Remark{Message: "the stage after '" + skipped.Name + "' could not be run, so that pass may be the cause"})
		}
	}
	j.add(found)
	return status, "it " + message
}

// judgeEnds compares the two pipelines with each other, which is all that
// can be done if they share no stage that runs.
func (j *job) judgeEnds() {
	first, second := j.lastOf(Main), j.lastOf(Against)
	if start := j.Stages[0].Run.outcome; first < 1 || second < 1 || start.finished() || start.undefined() {
		return
	}
	before, after := j.Stages[first].Run.outcome, j.Stages[second].Run.outcome
	if before == nil || after == nil || !before.finished() || !after.finished() {
		return
	}
	if status, message := j.compare(before, after); status == Differs {
		j.add(Finding{Kind: WrongResult, Stage: second, Remark: Remark{Message: "with the second, @" + j.Entry + " " + message}})
	}
}

// compare describes a difference in words that go on from the function's name.
func (j *job) compare(before, after *outcome) (RunStatus, string) {
	switch {
	case after.undefined():
		return RunUndefined, "has undefined behaviour that it did not have before: " + after.err.Message
	case !after.finished():
		return NotChecked, ""
	case before.err == nil && after.err != nil:
		return Differs, "stops, where it used to finish: " + after.err.Message
	case before.err != nil && after.err == nil:
		return Differs, "finishes, where it used to stop: " + before.err.Message
	case before.err != nil:
		return Same, "" // how a failed assertion shows itself changes as it is lowered
	}
	input := j.Stages[0].module
	status, message := compareOutputs(before.output, after.output, func() float64 { return tolerance(input) })
	if status == Differs && readsTheMachine(input) {
		return NotChecked, "it " + message + ", but that may come from the clock or an address, which it reads"
	}
	return status, message
}

// readsTheMachine reports whether a program's output may rightly change from run to run.
func readsTheMachine(module *ir.Op) bool {
	for op := range module.PreOrder() {
		if op.Is("memref.extract_aligned_pointer_as_index") || op.Attr("callee") == ir.SymbolRef("rtclock") {
			return true
		}
	}
	return false
}

// tolerance returns the relative difference that rounding may explain, by the
// least precise float in a program, or 0 if that has none.
func tolerance(module *ir.Op) float64 {
	allowed := 0.0
	for op := range module.PreOrder() {
		for _, result := range op.Results() {
			switch elem := result.Type().Elem(); {
			case elem.IsComplex():
				allowed = max(allowed, 1e-4)
			case !elem.IsFloat():
			case elem.Width() >= 32:
				allowed = max(allowed, 1e-4)
			case elem == ir.F16:
				allowed = max(allowed, 1e-2)
			default:
				allowed = max(allowed, 1e-1)
			}
		}
	}
	return allowed
}
