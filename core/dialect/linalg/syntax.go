package linalg

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

func defineSyntax(d *ir.Dialect) {
	asm.Syntax(parseGeneric, printGeneric, d.Op("generic"))
	asm.Syntax(parseYield, printYield, d.Op("yield"))
	asm.ArgNamesHook.Set(nameArgs("out"), d.Op("generic"))
	definePrimitiveSyntax(d)
}

// nameArgs calls the body's arguments %in, and those for inits by another name.
func nameArgs(init string) func(*ir.Region, func(*ir.Value, string)) {
	return func(body *ir.Region, name func(*ir.Value, string)) {
		inputs := len(Inputs(body.Op()))
		for i, arg := range body.Entry().Args() {
			if i < inputs {
				name(arg, "in")
			} else {
				name(arg, init)
			}
		}
	}
}

// parseOperands reads `{attrs} ins(...) outs(...)`, and returns the inits.
func parseOperands(p *asm.Parser, s *ir.State) (inits []*ir.Value) {
	if p.Accept("<") {
		p.AttrDict(s)
		p.Expect(">")
	}
	p.AttrDict(s)
	for _, keyword := range [...]string{"ins", "outs"} {
		if inits = nil; p.Accept(keyword) {
			p.Expect("(")
			inits = p.TypedOperands()
			p.Expect(")")
		}
		s.AddGroup(inits...)
	}
	return inits
}

func printOperands(p *asm.Printer, op *ir.Op) {
	inputs := Inputs(op)
	for i, values := range [...][]*ir.Value{inputs, op.Operands()[len(inputs):]} {
		if len(values) > 0 {
			p.Text([...]string{" ins(", " outs("}[i])
			p.TypedValues(values)
			p.Text(")")
		}
	}
}

// traitAttrs are the attributes that a generic op lists first.
var traitAttrs = []string{"doc", indexingMaps, "iterator_types", "library_call"}

func parseGeneric(p *asm.Parser, s *ir.State) {
	start := p.Pos()
	s.Attrs = append(s.Attrs, p.Attr().Entries()...)
	kinds := s.Attr("iterator_types")
	if kinds.Kind() != ir.ArrayAttr {
		p.FailAt(start, "expected a dictionary with the array 'iterator_types'")
	}
	s.Set("iterator_types", ir.ArrayOf(kinds.Elems(), func(kind *ir.Attr) *ir.Attr {
		if kind.Text() != "parallel" && kind.Text() != "reduction" {
			p.Failf(`expected the iterator type "parallel" or "reduction", but found %v`, kind)
		}
		return ir.EnumAttr("linalg.iterator_type", kind.Text())
	}))
	if parseOperands(p, s); p.Accept("attrs") {
		p.Expect("=")
		p.AttrDict(s)
	}
	p.Region(s.AddRegion())
	s.Types = append(s.Types, p.ArrowTypes()...)
}

func printGeneric(p *asm.Printer, op *ir.Op) {
	traits := ir.Each(traitAttrs, func(name string) ir.Named { return ir.With(name, op.Attr(name)) })
	traits[2].Value = ir.ArrayOf(traits[2].Value.Elems(), func(kind *ir.Attr) *ir.Attr { return ir.String(kind.EnumText()) })
	p.Text(" ")
	p.Attr(ir.Dict(traits...))
	if printOperands(p, op); op.Discardable() != nil {
		p.Text(" attrs = ")
		p.AttrDict(op.Discardable().Entries())
	}
	p.Text(" ")
	p.Region(op.Region(0), 0)
	p.ArrowTypes(ir.TypesOf(op.Results()))
}

func parseNamed(p *asm.Parser, s *ir.State) {
	n := namedHook.For(s.Def)
	if n.body == "" {
		p.Expect("kind")
		p.Expect("=")
		s.Set("kind", p.StrippedAttr(ir.LookupAttr("linalg.elementwise_kind"), nil))
	}
	if n.open && p.Accept(indexingMaps) {
		p.Expect("=")
		start, maps := p.Pos(), p.Attr()
		if maps.Kind() != ir.ArrayAttr || slices.ContainsFunc(maps.Elems(), func(m *ir.Attr) bool { return m.Kind() != ir.AffineMapAttr }) {
			p.FailAt(start, "expected an array of affine maps, but found %v", maps)
		}
		s.Set(indexingMaps, maps)
	}
	if n.name == "contract" && s.Attr(indexingMaps) == nil {
		p.ExpectedHere("'indexing_maps = [...]'")
	}
	parseOperands(p, s)
	p.AttrDict(s)
	s.Types = append(s.Types, p.ArrowTypes()...)
	buildBody(s)
	if n.body == "" && s.Attr(indexingMaps) == nil {
		s.Set(indexingMaps, identities(s.Operands))
	}
}

func identities(operands []*ir.Value) *ir.Attr {
	return mapsAttr(slices.Repeat(ir.List(affine.Identity(operands[len(operands)-1].Type().Rank())), len(operands)))
}

func printNamed(p *asm.Printer, op *ir.Op) {
	if n := namedHook.Of(op); n.open {
		usual := op.Def.Props[op.Def.PropIndex(indexingMaps)].Default
		if n.body == "" {
			p.Text(" kind=")
			p.Attr(op.Attr("kind"))
			usual = identities(op.Operands())
		}
		if maps := op.Attr(indexingMaps); maps != usual && maps != nil {
			p.Text(" indexing_maps = ")
			p.Attr(maps)
		}
	}
	p.OpAttrs(op, ir.OperandSegments, memoizedMaps, indexingMaps, "kind")
	printOperands(p, op)
	p.ArrowTypes(ir.TypesOf(op.Results()))
}

func parseYield(p *asm.Parser, s *ir.State) {
	operands := p.Operands()
	if p.AttrDict(s); len(operands) > 0 {
		p.Expect(":")
		s.Operands = p.ResolveAll(operands, p.Types())
	}
}

func printYield(p *asm.Printer, op *ir.Op) {
	if len(op.Operands()) > 0 {
		p.Text(" ")
		p.Values(op.Operands())
	}
	if p.OpAttrs(op); len(op.Operands()) > 0 {
		p.Text(" : ")
		p.TypesOf(op.Operands())
	}
}
