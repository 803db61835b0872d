// Package triage takes a bug report to a verdict. It runs each pass on a copy
// of the stage before, runs the program at every stage, and compares what
// they print. The page, the command and the server all call it.
package triage

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Engine says who runs the passes and who runs the program.
type Engine struct {
	Compiler Compiler
	Runner   Runner
	// Memory, unless it is 0, is how many bytes a run may hold.
	Memory int64
}

// Compiler runs passes.
type Compiler interface {
	// Plan checks the flags of each mlir-opt in a pipe. It returns their passes,
	// and one pipeline's text for them all.
	Plan(opts [][]string) (passes []Pass, pipeline string, err error)
}

// Pass is one step of a pipeline.
type Pass struct {
	Name string
	// Pipeline is the text that runs this pass alone.
	Pipeline string
	// Run may change the module, and returns it or another.
	Run func(module *ir.Op) (*ir.Op, error)
}

// Runner runs programs.
type Runner interface {
	// Run leaves the module as it is. Its error has the kind diag.Undefined for
	// undefined behaviour, and diag.Invalid for a failed assertion.
	Run(module *ir.Op, options interp.Options) (interp.Result, error)
}

// Options adjust one triage.
type Options struct {
	// SkipRun leaves the program unrun.
	SkipRun bool
	// ShowResults puts what the entry returns in Run.Results, and leaves it out of Run.Output.
	ShowResults bool
	// Progress, if set, is told what is about to be done.
	Progress func(doing string)
}

// job is one triage under way.
type job struct {
	Options
	*Result
	// steps is how many a run of the entry may take.
	steps int64
}

// entrySteps end an endless loop within seconds. The command run allows more.
const entrySteps = 1_000_000_000

func (e Engine) newJob(input Input, options Options) *job {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	return &job{Options: options, Result: newResult(e, input), steps: entrySteps}
}

// Triage finds what is wrong with an input.
func (e Engine) Triage(input Input, options Options) *Result {
	j := e.newJob(input, options)
	if j.reviewReport() {
		j.compile(j.readProgram())
		j.findCrash()
		j.compileOther()
		j.readAfter()
		j.runStages()
		j.locateFault()
		j.adviseRunner()
	}
	j.conclude()
	j.Reducible = j.canReduce()
	return j.Result
}
