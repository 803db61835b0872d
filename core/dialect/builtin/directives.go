package builtin

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// indexList is [1, %x, [4]]. Its arguments are the values, the numbers, and
// optionally the scalable flags, the values' types, and a choice of brackets.
var indexList = ods.Directive{
	Parse: func(p *asm.Parser, args []*ods.Slot) {
		syntax, flags := indexListSyntax(args)
		list := syntax.Parse(p)
		args[0].Operands, args[1].Attr = list.Operands, ir.DenseArray(ir.I64, list.Static...)
		if syntax.Typed {
			args[0].Types = list.Types
		}
		if flags != nil {
			flags.Attr = ir.DenseArray(ir.I1, list.Scalable...)
		}
	},
	Print: func(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
		syntax, flags := indexListSyntax(args)
		var scalable []int64
		if flags != nil {
			scalable = flags.Attr.Ints()
		}
		syntax.Print(p, args[0].Values, args[1].Attr.Ints(), scalable)
	},
}

func indexListSyntax(args []*ods.Slot) (syntax iface.IndexListSyntax, flags *ods.Slot) {
	for _, arg := range args[2:] {
		switch {
		case arg.Attr.Kind() == ir.StringAttr:
			syntax.Parentheses = syntax.Parentheses || strings.HasSuffix(arg.Attr.Text(), "Paren")
		case arg.Name == args[0].Name:
			syntax.Typed = true
		default:
			flags = arg
		}
	}
	return syntax, flags
}

// dimensionList is 2x?x4, or [] for no dimensions.
var dimensionList = ods.Directive{
	Parse: func(p *asm.Parser, args []*ods.Slot) {
		if p.Accept("[") {
			p.Expect("]")
			args[0].Attr = ir.DenseArray(ir.I64)
			return
		}
		args[0].Attr = ir.DenseArray(ir.I64, p.Shape()...)
	},
	Print: func(p *asm.Printer, _ *ir.Op, args []*ods.Slot) {
		if p.Shape(args[0].Attr.Ints()); len(args[0].Attr.Ints()) == 0 {
			p.Text("[]")
		}
	},
}
