package llvm

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func defineSymbolSyntax(d *ir.Dialect) {
	asm.ParseHook.Set(parseFunc, d.Op("func"))
	asm.PrintHook.Set(printFunc, d.Op("func"))
	asm.ParseHook.Set(parseGlobal, d.Op("mlir.global"))
	asm.PrintHook.Set(printGlobal, d.Op("mlir.global"))
	asm.ParseHook.Set(parseAlias, d.Op("mlir.alias"))
	asm.PrintHook.Set(printAlias, d.Op("mlir.alias"))
	ods.AddDirective(d, "LLVMLinkage", ods.Directive{
		Parse: func(p *asm.Parser, args []*ods.Slot) {
			args[0].Attr = parseKeyword(p, propOf(ir.MustOp("llvm.mlir.ifunc"), "linkage"))
		},
		Print: func(p *asm.Printer, op *ir.Op, _ []*ods.Slot) { p.Text(op.Enum("linkage")) },
	})
}

// parseKeyword reads a case of an enumeration, or else gives its case 0, which
// for all those here is the one that goes without saying.
func parseKeyword(p *asm.Parser, prop *ir.PropDef) *ir.Attr {
	if p.Token().Kind == asm.TokIdent {
		if value, ok := prop.Enum.Value(p.Token().Text); ok {
			p.Next()
			return prop.Wrap(value)
		}
	}
	return prop.Wrap(0)
}

// parseKeywords reads those of the named enumerations that the op has.
func parseKeywords(p *asm.Parser, s *ir.State, names ...string) {
	for _, name := range names {
		if s.Def.PropIndex(name) >= 0 {
			s.Set(name, parseKeyword(p, propOf(s.Def, name)))
		}
	}
}

func printKeywords(p *asm.Printer, op *ir.Op, names ...string) {
	for _, name := range names {
		if op.Def.PropIndex(name) >= 0 && op.Attr(name).EnumValue() != 0 {
			p.Text(" ")
			p.Text(op.Enum(name))
		}
	}
}

func parseFlag(p *asm.Parser, s *ir.State, keyword, name string) {
	if p.Accept(keyword) {
		s.Set(name, ir.Unit)
	}
}

func parseComdat(p *asm.Parser, s *ir.State) {
	if p.Accept("comdat") {
		p.Expect("(")
		s.Set("comdat", p.SymbolRef())
		p.Expect(")")
	}
}

func printComdat(p *asm.Printer, op *ir.Op) {
	if comdat := op.Attr("comdat"); comdat != nil {
		p.Text(" comdat(")
		p.Attr(comdat)
		p.Text(")")
	}
}

func parseFunc(p *asm.Parser, s *ir.State) {
	parseKeywords(p, s, "linkage", "visibility_", "unnamed_addr", "CConv")
	s.Set(ir.SymName, ir.String(p.SymbolName()))
	pos, h := p.Pos(), iface.ParseHeader(p, true)
	checkOneResult(p, pos, h.Results)
	inputs := h.Inputs()
	for _, t := range slices.Concat(inputs, h.Results) {
		if !IsCompatible(t) {
			p.FailAt(pos, "this function has %v in its signature, which LLVM lacks", t)
		}
	}
	t := FuncType(append(h.Results, nil)[0], inputs, h.Variadic)
	s.Set(iface.FunctionType, ir.OfType(t))
	if p.Accept("vscale_range") {
		p.Expect("(")
		least := ir.Integer(ir.I32, p.Int())
		p.Expect(",")
		s.Set("vscale_range", ir.LookupAttr("llvm.vscale_range").Attr(least, ir.Integer(ir.I32, p.Int())))
		p.Expect(")")
	}
	parseComdat(p, s)
	p.AttrDictWithKeyword(s)
	h.SetAttrs(s)
	if body := s.AddRegion(); p.Peek("{") {
		p.Region(body, h.Args...)
	}
}

func printFunc(p *asm.Printer, op *ir.Op) {
	printKeywords(p, op, "linkage", "visibility_", "unnamed_addr", "CConv")
	p.Text(" ")
	p.SymbolName(op.SymbolName())
	iface.PrintHeader(p, op, IsVariadic(TypeOfFunc(op)))
	if vscale := op.Attr("vscale_range"); vscale != nil {
		p.Text(" vscale_range(")
		asm.Commas(p, vscale.Elems(), p.AttrWithoutType)
		p.Text(")")
	}
	printComdat(p, op)
	iface.PrintFunctionAttrs(p, op, "linkage", "visibility_", "unnamed_addr", "CConv", "vscale_range", "comdat")
	iface.PrintBody(p, op)
}

// parseQualifiers reads what stands in front of the name of a global or an alias, and the name.
func parseQualifiers(p *asm.Parser, s *ir.State) {
	parseKeywords(p, s, "linkage", "visibility_")
	parseFlag(p, s, "thread_local", "thread_local_")
	parseKeywords(p, s, "unnamed_addr")
	if s.Def.PropIndex("constant") >= 0 {
		parseFlag(p, s, "constant", "constant")
	}
	s.Set(ir.SymName, ir.String(p.SymbolName()))
}

func printQualifiers(p *asm.Printer, op *ir.Op) {
	p.Text(" " + op.Enum("linkage"))
	printKeywords(p, op, "visibility_")
	if op.Attr("thread_local_") != nil {
		p.Text(" thread_local")
	}
	printKeywords(p, op, "unnamed_addr")
	if op.Is("llvm.mlir.global") && op.Attr("constant") != nil {
		p.Text(" constant")
	}
	p.Text(" ")
	p.SymbolName(op.SymbolName())
}

func printUnqualifiedAttrs(p *asm.Printer, op *ir.Op, elided ...string) {
	p.OpAttrs(op, append(elided, "linkage", "visibility_", "thread_local_", "unnamed_addr", ir.SymName)...)
}

func parseGlobal(p *asm.Parser, s *ir.State) {
	parseQualifiers(p, s)
	p.Expect("(")
	var value *ir.Attr
	if !p.Peek(")") {
		value = p.Attr()
		s.Set("value", value)
	}
	p.Expect(")")
	parseComdat(p, s)
	p.AttrDict(s)
	switch {
	case p.Accept(":"):
		s.Set("global_type", ir.OfType(p.Type()))
		if p.Peek("{") {
			p.Region(s.AddRegion())
		}
	case value.Kind() == ir.StringAttr:
		s.Set("global_type", ir.OfType(stringType(value)))
	default:
		p.FailAt(s.Loc.Pos, "a global needs ': type', unless it holds a string")
	}
}

func printGlobal(p *asm.Printer, op *ir.Op) {
	printQualifiers(p, op)
	p.Text("(")
	value := op.Attr("value")
	if value != nil {
		p.Attr(value)
	}
	p.Text(")")
	printComdat(p, op)
	printUnqualifiedAttrs(p, op, "global_type", "constant", "value", "comdat")
	if value.Kind() != ir.StringAttr {
		p.Text(" : ")
		p.Type(op.Attr("global_type").Type())
		iface.PrintBody(p, op)
	}
}

func parseAlias(p *asm.Parser, s *ir.State) {
	parseQualifiers(p, s)
	p.AttrDict(s)
	p.Expect(":")
	s.Set("alias_type", ir.OfType(p.Type()))
	p.Region(s.AddRegion())
}

func printAlias(p *asm.Printer, op *ir.Op) {
	printQualifiers(p, op)
	printUnqualifiedAttrs(p, op, "alias_type")
	p.Text(" : ")
	p.Type(op.Attr("alias_type").Type())
	iface.PrintBody(p, op)
}
