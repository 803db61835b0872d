package upstream

import (
	"slices"
	"sort"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage"
	"mlirplay/triage/upgrade"
)

// Plan implements triage.Compiler. Each pass is a run of the tool.
func (t *Tool) Plan(opts [][]string) ([]triage.Pass, string, error) {
	tools, err := t.parseAll(opts)
	if err != nil {
		return nil, "", err
	}
	steps := slices.Concat(tools...)
	return ir.Each(steps, func(s step) triage.Pass {
		return triage.Pass{Name: s.Name, Pipeline: pipelineOf([]step{s}), Run: func(module *ir.Op) (*ir.Op, error) { return t.stage(module, s) }}
	}), pipelineOf(steps), nil
}

func (t *Tool) parseAll(opts [][]string) (tools [][]step, err error) {
	for _, flags := range opts {
		steps, err := t.parse(flags)
		if err != nil {
			return nil, err
		}
		tools = append(tools, steps)
	}
	return tools, nil
}

// printed is a module as text. The tool's locations name its lines, and so lead back to our ops.
type printed struct {
	text string
	// lines has where each line starts.
	lines  []int
	ranges asm.Ranges
}

func printModule(module *ir.Op) *printed {
	p := new(printed)
	p.text = string(asm.Print(module, asm.PrintOptions{Ranges: &p.ranges}))
	start := 0
	for line := range strings.Lines(p.text) {
		p.lines, start = append(p.lines, start), start+len(line)
	}
	return p
}

// locOf returns the place of the op that starts on a line, or of the one before.
func (p *printed) locOf(line int) ir.Loc {
	if line < 1 || line >= len(p.lines) {
		return ir.Loc{}
	}
	ops := p.ranges.Ops
	after := sort.Search(len(ops), func(i int) bool { return ops[i].Start >= p.lines[line] })
	return ops[max(after-1, 0)].Op.Loc
}

func (t *Tool) stage(module *ir.Op, s step) (*ir.Op, error) {
	input := printModule(module)
	end := t.run(input.text, []step{s}, "--mlir-print-debuginfo")
	switch end.Outcome {
	case Stopped:
		return nil, diag.New(diag.Limit, 0, "%s", end.Message)
	case Passes:
		return t.readBack(end.output, input)
	}
	switch alone := t.run(input.text, nil); {
	case alone.Outcome != Passes:
		return nil, diag.New(diag.Unsupported, input.locOf(alone.line).Pos, "it cannot read this IR as MLIR %d writes it: %s", ourMajor, alone.Message)
	case end.Outcome == Crashes:
		return nil, end.crash(s.Name)
	}
	return nil, diag.Errorf(input.locOf(end.line).Pos, "%s", end.Message)
}

func (t *Tool) readBack(output string, input *printed) (*ir.Op, error) {
	module, err := load(output)
	if err != nil && !t.isOurVersion() {
		module, err = load(upgrade.IR(output).Text)
	}
	if err != nil {
		return nil, diag.New(diag.Unsupported, 0, "mlirplay cannot read what it made: %v", err)
	}
	for op := range module.PreOrder() {
		line := 0
		if op.Loc.Attr != nil {
			line = lineIn(op.Loc.Attr.String())
		}
		op.Loc = input.locOf(line)
	}
	return module, nil
}

func load(text string) (*ir.Op, error) {
	file, err := asm.Parse(diag.NewSource("", text), asm.ParseOptions{AllowUnregistered: true})
	if err != nil {
		return nil, err
	}
	return file.Module, ir.Verify(file.Module)
}
