// Package complex defines the complex dialect.
package complex

import (
	"mlirplay/core/asm"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.ResultNamesHook.Set(asm.NameResults("cst"), d.Op("constant"))
	asm.ParseDataHook.Set(parseNumber, d.Attr("number"))
	asm.PrintDataHook.Set(printNumber, d.Attr("number"))
	ir.VerifyHook.Set(verifyConstant, d.Op("constant"))
	ir.VerifyHook.Set(verifyBitcast, d.Op("bitcast"))
	rewrite.MaterializeHook.Set(Materialize, d)
	defineFolds(d)
}

// Materialize is arith.Materialize, and also builds a complex number from the
// array of its parts.
func Materialize(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
	if isPair(value, t) {
		return b.ValueWith("complex.constant", t, nil, ir.With("value", value))
	}
	return arith.Materialize(b, value, t)
}

func isPair(value *ir.Attr, t *ir.Type) bool {
	parts := value.Elems()
	return t.IsComplex() && value.Kind() == ir.ArrayAttr && len(parts) == 2 &&
		parts[0].Uniform() == parts[0] && parts[1].Uniform() == parts[1] && parts[0].Type() == t.Part() && parts[1].Type() == t.Part()
}

// A number is <:f32 1.0, 2.0>.
func parseNumber(p *asm.Parser) []*ir.Attr {
	p.Expect("<")
	p.Expect(":")
	start, t := p.Pos(), p.Type()
	if !t.IsFloat() {
		p.FailAt(start, "expected a float type, but found %v", t)
	}
	first := p.FloatOf(t)
	p.Expect(",")
	second := p.FloatOf(t)
	p.Expect(">")
	return ir.List(first, second, ir.OfType(ir.Complex(t)))
}

func printNumber(p *asm.Printer, params []*ir.Attr) {
	p.Text("<:")
	p.Type(params[0].Type())
	p.Text(" ")
	asm.Commas(p, params[:2], p.AttrWithoutType)
	p.Text(">")
}

func verifyConstant(op *ir.Op) error {
	if value := op.Attr("value"); !isPair(value, op.Type()) {
		return op.Errorf("needs two numbers of type %v, but has %v", op.Type().Part(), value)
	}
	return nil
}

func verifyBitcast(op *ir.Op) error {
	from, to := op.Operand(0).Type(), op.Type()
	pair, whole := from, to
	if to.IsComplex() {
		pair, whole = to, from
	}
	if from != to && (!pair.IsComplex() || !whole.IsInt() && !whole.IsFloat() || whole.Width() != 2*pair.Part().Width()) {
		return op.Errorf("casts between a complex type and a number of the same width, but is given %v and %v", from, to)
	}
	return nil
}
