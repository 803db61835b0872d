package scf

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

var (
	boundKeywords = [...]string{"=", "to", "step"}
	forallBounds  = [...]string{"LowerBound", "UpperBound", "Step"}
	inParentheses = iface.IndexListSyntax{Parentheses: true}
)

func parseParallel(p *asm.Parser, s *ir.State) {
	ivs := iface.ParseInductionVars(p)
	for _, keyword := range boundKeywords {
		p.Expect(keyword)
		start, bounds := p.Pos(), p.OperandsIn("(", ")")
		if len(bounds) != len(ivs) {
			p.FailAt(start, "expected one value for each of the %d induction variables, but found %d", len(ivs), len(bounds))
		}
		s.AddGroup(p.ResolveEach(bounds, ir.Index)...)
	}
	var inits []asm.Operand
	if p.Accept("init") {
		inits = p.OperandsIn("(", ")")
	}
	s.Types = append(s.Types, p.ArrowTypes()...)
	s.AddGroup(p.ResolveAll(inits, s.Types)...)
	iface.ParseImplicitRegion(p, s, ivs...)
	p.AttrDict(s)
}

func printParallel(p *asm.Printer, op *ir.Op) {
	list := func(before string, values []*ir.Value) {
		p.Text(before + " (")
		p.Values(values)
		p.Text(")")
	}
	list("", op.Body().Args())
	for i, keyword := range boundKeywords {
		list(" "+keyword, op.Group(op.Def.Operands[i].Name))
	}
	if inits := op.Group("initVals"); len(inits) > 0 {
		list(" init", inits)
	}
	p.ArrowTypes(ir.TypesOf(op.Results()))
	p.Text(" ")
	p.Region(op.Region(0), asm.NoEntryArgs)
	p.OpAttrs(op, ir.OperandSegments)
}

// A forall is `(%i) in (bound)` if it counts from 0 by 1, and otherwise has
// the bounds of a parallel loop.
func parseForall(p *asm.Parser, s *ir.State) {
	ivs := iface.ParseInductionVars(p)
	short := p.Accept("in")
	for i, part := range forallBounds {
		list := iface.IndexList{Static: slices.Repeat([]int64{int64(i / 2)}, len(ivs))}
		if !short {
			p.Expect(boundKeywords[i])
		}
		if !short || part == "UpperBound" {
			list = inParentheses.Parse(p)
		}
		s.AddGroup(p.ResolveEach(list.Operands, ir.Index)...)
		s.Set("static"+part, ir.DenseArray(ir.I64, list.Static...))
	}
	shared, outputs := iface.ParseCarried(p, s, "shared_outs")
	s.AddGroup(outputs...)
	iface.ParseImplicitRegion(p, s, append(ivs, shared...)...)
	if last := s.Regions[0].Last().Last(); last.Is("scf.forall.in_parallel") && last.Body() == nil {
		last.Region(0).Append(&ir.Block{})
	}
	p.AttrDict(s)
}

func printForall(p *asm.Printer, op *ir.Op) {
	loop := forallLoop(op)
	p.Text(" (")
	p.Values(loop.IVs)
	p.Text(")")
	short := iface.AllAre(loop.Lower, 0) && iface.AllAre(loop.Steps, 1)
	for i, part := range forallBounds {
		switch {
		case !short:
			p.Text(" " + boundKeywords[i] + " ")
		case part == "UpperBound":
			p.Text(" in ")
		default:
			continue
		}
		inParentheses.Print(p, op.Group("dynamic"+part), op.Attr("static"+part).Ints(), nil)
	}
	iface.PrintCarried(p, op, "shared_outs", loop.Carried, loop.Inits)
	iface.PrintImplicitRegion(p, op.Region(0))
	p.OpAttrs(op, ir.OperandSegments, "staticLowerBound", "staticUpperBound", "staticStep")
}

func parseInParallel(p *asm.Parser, s *ir.State) {
	region := s.AddRegion()
	if p.Region(region); region.IsEmpty() {
		region.Append(&ir.Block{})
	}
	p.AttrDict(s)
}

func printInParallel(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Region(op.Region(0), asm.NoEntryArgs|asm.NoTerminators)
	p.OpAttrs(op)
}
