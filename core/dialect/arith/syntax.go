package arith

import (
	"strconv"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// nameConstant gives %true, %c1, %c1_i32 or %cst.
func nameConstant(op *ir.Op, name func(*ir.Value, string)) {
	value := op.Attr("value")
	switch t := op.Type(); {
	case value.Kind() != ir.IntegerAttr:
		name(op.Result(), "cst")
	case value == ir.True:
		name(op.Result(), "true")
	case value == ir.False:
		name(op.Result(), "false")
	default:
		text := value.Int().AppendText(append(make([]byte, 0, 32), 'c'), true)
		if t.IsInt() {
			text = strconv.AppendInt(append(text, "_i"...), int64(t.Width()), 10)
		}
		name(op.Result(), string(text))
	}
}

// nameScalableSize gives %c4_vscale to a constant times vector.vscale.
func nameScalableSize(op *ir.Op, name func(*ir.Value, string)) {
	for i, v := range op.Operands() {
		if v.From("vector.vscale") == nil {
			continue
		}
		if factor, ok := op.Operand(1 - i).ConstantInt(); ok {
			name(op.Result(), "c"+strconv.FormatInt(factor, 10)+"_vscale")
		}
	}
}

// A select gives its condition's type only if that is not i1.
func parseSelect(p *asm.Parser, s *ir.State) {
	operands := p.Operands()
	p.AttrDict(s)
	p.Expect(":")
	condition, t := ir.I1, p.Type()
	if p.Accept(",") {
		condition, t = t, p.Type()
	}
	s.Operands, s.Types = p.ResolveAll(operands, ir.List(condition, t, t)), append(s.Types, t)
}

func printSelect(p *asm.Printer, op *ir.Op) {
	p.Text(" ")
	p.Values(op.Operands())
	p.OpAttrs(op)
	p.Text(" : ")
	if condition := op.Operand(0).Type(); condition != ir.I1 {
		p.Type(condition)
		p.Text(", ")
	}
	p.Type(op.Type())
}
