// Package pdl defines the syntax of the pdl and pdl_interp dialects: rewrite
// patterns as IR, and the matchers that they compile to.
package pdl

import (
	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.DataSyntax(parseRange, printRange, d.Type("range"))
	ods.AddSyntax(d, "OperationOpAttributes", parseAttributes, printAttributes)
	ods.AddSyntax(d, "RangeType", parseRangeType, printRangeType)
	ods.AddSyntax(d, "ResultsValueType", parseResultsType, printResultsType)
	ods.AmendHook.Set(func(def *ir.OpDef) { def.DefaultDialect = d.Name }, d.Ops("pattern rewrite")...)
	ods.AmendDataHook.Set(func(def *ir.DataDef) { def.Tags = append(def.Tags, "TransformHandleTypeInterface") }, d.Type("operation"))
}

// DefineInterp is Define for pdl_interp.
func DefineInterp(d *ir.Dialect) {
	asm.Syntax(iface.ParseFunction, iface.PrintFunction, d.Op("func"))
	ods.AddSyntax(d, "CreateOperationOpAttributes", parseAttributes, printAttributes)
	ods.AddSyntax(d, "RangeType", parseRangeType, printRangeType)
	ods.AddSyntax(d, "CreateOperationOpResults", parseCreated, printCreated)
	ir.VerifyHook.Set(iface.VerifyFunction, d.Op("func"))
}

func parseRange(p *asm.Parser) []*ir.Attr {
	p.Expect("<")
	if p.Peek("range") {
		p.Failf("a range cannot hold ranges")
	}
	elem := p.DialectType(ir.LookupDialect("pdl"))
	p.Expect(">")
	return ir.List(ir.OfType(elem))
}

func printRange(p *asm.Printer, params []*ir.Attr) {
	p.Text("<")
	p.DialectType(params[0].Type())
	p.Text(">")
}

// rangeOf returns the range that holds t, or t if it is one.
func rangeOf(t *ir.Type) *ir.Type {
	if t.Is("pdl.range") {
		return t
	}
	return ir.LookupType("pdl.range").Type(ir.OfType(t))
}

// parseAttributes reads an optional {"name" = %value, ...}.
func parseAttributes(p *asm.Parser, args []*ods.Slot) {
	var names []*ir.Attr
	if p.Peek("{") {
		p.List("{", "}", func() {
			names = append(names, ir.String(p.StringLit()))
			p.Expect("=")
			args[0].Operands = append(args[0].Operands, p.Operand())
		})
	}
	args[1].Attr = ir.Array(names...)
}

func printAttributes(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if len(args[0].Values) > 0 {
		p.Text(" {")
		args[0].PrintEach(p, func(i int) {
			p.Quoted(args[1].Item(i).Text())
			p.Text(" = ")
			p.Value(args[0].Values[i])
		})
		p.Text("}")
	}
}

// parseRangeType reads `: type`, unless there are elements to tell it.
func parseRangeType(p *asm.Parser, args []*ods.Slot) {
	if len(args[0].Types) > 0 {
		args[1].Types = ir.List(rangeOf(args[0].Types[0]))
		return
	}
	p.Expect(":")
	args[1].Types = ir.List(p.Type())
}

func printRangeType(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if len(args[0].Types) == 0 {
		p.Text(": ")
		p.Types(args[1].Types)
	}
}

// parseResultsType reads `-> type` if there is an index; all the results are a range of values.
func parseResultsType(p *asm.Parser, args []*ods.Slot) {
	if args[0].Attr == nil {
		args[1].Types = ir.List(rangeOf(ir.LookupType("pdl.value").Type()))
		return
	}
	p.Expect("->")
	args[1].Types = ir.List(p.Type())
}

func printResultsType(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if args[0].Attr != nil {
		p.ArrowTypes(args[1].Types)
	}
}

// parseCreated reads an optional `-> <inferred>` or `-> (%types : ...)`.
func parseCreated(p *asm.Parser, args []*ods.Slot) {
	if !p.Accept("->") {
		return
	}
	if p.Peek("<") {
		p.List("<", ">", func() { p.Expect("inferred") })
		args[2].Attr = ir.Unit
	} else {
		p.List("(", ")", func() { args[0].ParseTypedList(p) })
	}
}

func printCreated(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if args[2].Attr != nil {
		p.Text(" -> <inferred>")
	} else if len(args[0].Values) > 0 {
		p.Text(" -> (")
		p.TypedValues(args[0].Values)
		p.Text(")")
	}
}
