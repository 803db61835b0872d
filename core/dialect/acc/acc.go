// Package acc defines the syntax of the acc dialect: OpenACC's directives and
// their clauses.
package acc

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ods.AddSyntax(d, "Var AccVar", parseVariable, printVariable)
	ods.AddSyntax(d, "VarPtrType", parseVariableType, printVariableType)
	ods.AddSyntax(d, "RecipeSym", func(p *asm.Parser, args []*ods.Slot) { args[0].Attr = p.SymbolRef() },
		func(p *asm.Printer, _ *ir.Op, args []*ods.Slot) { p.Attr(args[0].Attr) })
	ods.AddSyntax(d, "OperandWithKeywordOnly OperandsWithKeywordOnly", parseOptionalOperands, printOptionalOperands)
	ods.AddSyntax(d, "CombinedConstructsLoop", parseCombined, func(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
		p.Text(strings.TrimSuffix(args[0].Attr.EnumText(), "_loop"))
	})
	ods.AddSyntax(d, "LoopControl", parseControl, printControl)
	for _, c := range &clauses {
		ods.AddSyntax(d, c.names, c.parse, c.print)
	}
	ods.AddSyntax(d, "DeviceTypeArrayAttr", parseRoutineClause, printRoutineClause)
	ods.AddSyntax(d, "RoutineGangClause", parseRoutineClause, printRoutineClause)
	ods.AddSyntax(d, "BindName", parseBindings, printBindings)
}

func isPointer(t *ir.Type) bool { return t.Kind() == ir.MemRefType || t.Is("llvm.ptr") }

// keyword gives var or accVar, and for a pointer varPtr or accPtr.
func keyword(slot *ods.Slot, pointer bool) string {
	if pointer {
		return slot.Name[:3] + "Ptr"
	}
	return slot.Name
}

// parseVariable reads `varPtr(%v`, and then `: type)` if it is given the type too.
func parseVariable(p *asm.Parser, args []*ods.Slot) {
	if !p.Accept(keyword(args[0], true)) {
		p.Expect(keyword(args[0], false))
	}
	if p.Expect("("); len(args) == 1 {
		args[0].Operands = ir.List(p.Operand())
		return
	}
	args[0].ParseTyped(p)
	p.Expect(")")
}

func printVariable(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if p.Text(keyword(args[0], isPointer(args[0].Types[0])) + "("); len(args) == 1 {
		p.Values(args[0].Values)
		return
	}
	p.TypedValues(args[0].Values)
	p.Text(")")
}

// impliedType returns the varType that goes without saying, or nil.
func impliedType(t *ir.Type) *ir.Attr {
	switch {
	case t.Is("llvm.ptr"):
		return nil
	case isPointer(t):
		return ir.OfType(t.Elem())
	}
	return ir.OfType(t)
}

func parseVariableType(p *asm.Parser, args []*ods.Slot) {
	args[0].Types = ir.List(p.Type())
	p.Expect(")")
	if args[1].Attr = impliedType(args[0].Types[0]); p.Accept("varType") {
		p.List("(", ")", func() { args[1].Attr = ir.OfType(p.Type()) })
	}
}

func printVariableType(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	p.Types(args[0].Types)
	if p.Text(")"); args[1].Attr != impliedType(args[0].Types[0]) {
		p.Text(" varType(")
		p.Attr(args[1].Attr)
		p.Text(")")
	}
}

// parseOptionalOperands reads `(%a, %b : t, u)`, or else sets a flag.
func parseOptionalOperands(p *asm.Parser, args []*ods.Slot) {
	if !p.Accept("(") {
		args[2].Attr = ir.Unit
		return
	}
	args[0].ParseTypedList(p)
	p.Expect(")")
}

func printOptionalOperands(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
	if args[2].Attr == nil {
		printOperands(p, "(", args[0])
	}
}

func printOperands(p *asm.Printer, opening string, slot *ods.Slot) {
	p.Text(opening)
	p.TypedValues(slot.Values)
	p.Text(")")
}

func parseCombined(p *asm.Parser, args []*ods.Slot) {
	if !p.Peek("kernels") && !p.Peek("parallel") && !p.Peek("serial") {
		p.ExpectedHere("kernels, parallel or serial")
	}
	args[0].Attr = ir.EnumAttr("acc.combined_constructs", p.Keyword()+"_loop")
}

// parseControl reads an optional `control(%i : t) = (...) to (...) step (...)`, and a region.
func parseControl(p *asm.Parser, args []*ods.Slot) {
	var ivs []asm.Argument
	if p.Accept("control") {
		ivs = p.Arguments(asm.WithType)
		for i, word := range [...]string{"=", "to", "step"} {
			p.Expect(word)
			p.Expect("(")
			args[1+2*i].ParseTypedList(p)
			p.Expect(")")
		}
	}
	p.Region(args[0].Regions[0], ivs...)
}

func printControl(p *asm.Printer, op *ir.Op, args []*ods.Slot) {
	if op.Body() != nil && len(op.Body().Args()) > 0 {
		p.Text("control(")
		asm.Commas(p, op.Body().Args(), func(iv *ir.Value) { p.TypedValues(ir.List(iv)) })
		for i, opening := range [...]string{") = (", " to (", "  step ("} {
			printOperands(p, opening, args[1+2*i])
		}
		p.Text(" ")
	}
	p.Region(args[0].Regions[0], asm.NoEntryArgs)
}
