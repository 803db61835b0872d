// Package triage takes a bug report to a verdict. It runs each pass on a copy
// of the stage before, runs the program at every stage, and compares what
// they print. The page, the command and the server all call it.
package triage

import (
	"io"

	"mlirplay/core/ir"
)

// Engine says who runs the passes and who runs the program.
type Engine struct {
	Compiler Compiler
	Runner   Runner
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
	Run(module *ir.Op, call Call, output io.Writer) error
}

// Call names a function to run.
type Call struct {
	Function string
	// Signature is the type that the function has in the input, or nil if that is not a func.func.
	Signature *ir.Type
	// Seed, unless it is 0, asks for a short run on arguments made up from it,
	// which also prints what the function leaves in them.
	Seed uint64
}

// Options adjust one triage.
type Options struct {
	// SkipRun leaves the program unrun.
	SkipRun bool
	// Progress, if set, is told what is about to be done.
	Progress func(doing string)
}

// job is one triage under way.
type job struct {
	Engine
	Options
	*Result
	input Input
}

// Triage finds what is wrong with an input.
func (e Engine) Triage(input Input, options Options) *Result {
	j := &job{Engine: e, Options: options, Result: newResult(), input: input}
	if j.Progress == nil {
		j.Progress = func(string) {}
	}
	if j.reviewReport() {
		j.compile(j.readProgram())
		j.runStages()
	}
	j.conclude()
	return j.Result
}
