package arith

import (
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// Constant builds the constant for a typed attribute.
func Constant(b *ir.Builder, value *ir.Attr) *ir.Value {
	return b.ValueWith("arith.constant", value.Type(), nil, ir.With("value", value))
}

// Int builds an integer or index constant, as a splat if t is shaped.
func Int(b *ir.Builder, t *ir.Type, value int64) *ir.Value {
	return Constant(b, ir.SplatOf(t, ir.Integer(t.Elem(), value)))
}

// Index builds an index constant.
func Index(b *ir.Builder, value int64) *ir.Value { return Int(b, ir.Index, value) }

// Float builds a float constant, as a splat if t is shaped.
func Float(b *ir.Builder, t *ir.Type, value float64) *ir.Value {
	return Constant(b, ir.SplatOf(t, ir.Float(t.Elem(), value)))
}

// IndexValue returns m's value, or builds a constant for its number.
func IndexValue(b *ir.Builder, m iface.Mixed) *ir.Value {
	if m.Value != nil {
		return m.Value
	}
	return Index(b, m.Number)
}

// Materialize builds the constant or poison that an op folded to, or returns
// nil. Many dialects use it as their rewrite.MaterializeHook.
func Materialize(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
	switch {
	case value.Is("ub.poison"):
		return b.ValueWith("ub.poison", t, nil, ir.With("value", value))
	case value.Type() == t && isLiteral(value) && (!t.IsInt() || t.IsSignless()):
		return Constant(b, value)
	}
	return nil
}

// Binary builds an op such as "arith.addi", whose result has its operands' type.
func Binary(b *ir.Builder, name string, lhs, rhs *ir.Value) *ir.Value {
	return b.Value(name, lhs.Type(), lhs, rhs)
}

// Compare builds a cmpi or cmpf, as the operands' type demands.
func Compare(b *ir.Builder, predicate string, lhs, rhs *ir.Value) *ir.Value {
	name := "arith.cmpi"
	if lhs.Type().Elem().IsFloat() {
		name = "arith.cmpf"
	}
	return b.Op(name, ir.List(lhs.Type().WithElem(ir.I1)), ir.List(lhs, rhs)).SetEnum("predicate", predicate).Result()
}

// Select builds a select.
func Select(b *ir.Builder, condition, then, otherwise *ir.Value) *ir.Value {
	return b.Value("arith.select", then.Type(), condition, then, otherwise)
}
