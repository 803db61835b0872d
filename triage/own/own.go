// Package own plugs mlirplay's own passes and its reference interpreter into
// triage, for the entry points to share.
package own

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
	_ "mlirplay/core/dialect" // installs the dialects
	"mlirplay/core/ir"
	"mlirplay/interp"
	language "mlirplay/interp/all"
	"mlirplay/passes"
	"mlirplay/passes/all"
	"mlirplay/triage"
)

// Engine runs our passes and our interpreter.
var Engine = triage.Engine{Compiler: Compiler{}, Runner: Interpreter{}}

// Interpreter runs programs in the reference interpreter.
type Interpreter struct{}

// Run implements triage.Runner.
func (Interpreter) Run(module *ir.Op, options interp.Options) (result interp.Result, err error) {
	defer diag.Catch(&err)
	return language.Run(module, options)
}

// Compiler runs our passes.
type Compiler struct{}

// Plan implements triage.Compiler.
func (Compiler) Plan(opts [][]string) ([]triage.Pass, string, error) {
	var steps []triage.Pass
	var pipelines []*passes.Pipeline
	for _, flags := range opts {
		command, err := all.Passes.ParseArgs(flags)
		if err != nil {
			return nil, "", err
		}
		pipelines = append(pipelines, command.Pipeline)
		for _, step := range command.Pipeline.Steps() {
			steps = append(steps, triage.Pass{Name: step.Pass.Name, Pipeline: step.Alone.String(), Run: func(module *ir.Op) (*ir.Op, error) {
				return module, step.Alone.Run(module, passes.RunOptions{})
			}})
		}
	}
	return steps, passes.Join(pipelines...).String(), nil
}

// Lowering implements triage.Adviser.
func (Compiler) Lowering() []string { return all.ToLLVM() }

// Candidates implements triage.Adviser.
func (Compiler) Candidates() []string {
	texts := []string{"canonicalize", "cse"}
	for _, def := range all.Passes {
		switch anchor := def.Anchor; {
		case def.Recipe != nil || slices.Contains(texts, def.Name):
		case anchor == "" || anchor == "builtin.module":
			texts = append(texts, def.Name)
		case strings.Contains(anchor, "."):
			texts = append(texts, anchor+"("+def.Name+")")
		default:
			texts = append(texts, "func.func("+def.Name+")")
		}
	}
	return texts
}
