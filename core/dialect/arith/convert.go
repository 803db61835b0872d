package arith

import "mlirplay/core/ir"

// Convert builds the cast of a scalar to another number type. It returns v
// itself if no cast is needed, or none exists.
func Convert(b *ir.Builder, t *ir.Type, v *ir.Value, unsigned bool) *ir.Value {
	from := v.Type()
	if t.IsComplex() && from != t {
		return convertToComplex(b, t, v, unsigned)
	}
	bySign := func(signed, otherwise string) *ir.Value {
		if unsigned {
			return b.Value(otherwise, t, v)
		}
		return b.Value(signed, t, v)
	}
	switch {
	case t.IsInt() && from.IsFloat():
		return bySign("arith.fptosi", "arith.fptoui")
	case t.IsInt() && from == ir.Index:
		return b.Value("arith.index_cast", t, v)
	case t.IsFloat() && from.IsInt():
		return bySign("arith.sitofp", "arith.uitofp")
	case t.Kind() != from.Kind() || t.Width() == from.Width():
		return v
	case t.IsInt() && t.Width() > from.Width():
		return bySign("arith.extsi", "arith.extui")
	case t.IsInt():
		return b.Value("arith.trunci", t, v)
	case t.Width() > from.Width():
		return b.Value("arith.extf", t, v)
	}
	return b.Value("arith.truncf", t, v)
}

func convertToComplex(b *ir.Builder, t *ir.Type, v *ir.Value, unsigned bool) *ir.Value {
	if from := v.Type(); from.IsComplex() {
		re, im := b.Value("complex.re", from.Part(), v), b.Value("complex.im", from.Part(), v)
		return b.Value("complex.create", t, Convert(b, t.Part(), re, unsigned), Convert(b, t.Part(), im, unsigned))
	}
	if !t.Part().IsFloat() {
		return v
	}
	return b.Value("complex.create", t, Convert(b, t.Part(), v, unsigned), Float(b, t.Part(), 0))
}
