// Package tosa defines the tosa dialect: the operators of TOSA 1.0.
package tosa

import (
	"slices"

	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	defineSyntax(d)
	defineElementVerifiers(d)
	defineLayoutVerifiers(d)
	defineKernelVerifiers(d)
	defineFlowVerifiers(d)
	defineShapeVerifiers(d)
	defineFolders(d)
	defineLayoutFolders(d)
	defineCanonical(d)
	ods.AmendHook.Set(amend, d)
	rewrite.MaterializeHook.Set(materialize, d)
}

func amend(def *ir.OpDef) {
	table := ir.TableHook.For(def)
	ir.TableHook.Set(func(op *ir.Op) error { return explainEmpty(op, table(op)) }, def)
	if def.HasTag("TosaResolvableShapeOperands") {
		ods.AddCheck(def, verifyShapeOperands)
	}
	if def.HasTag("TosaShapeOperatorWithSameRanks") {
		ods.AddCheck(def, verifyShapeRanks)
	}
}

// explainEmpty puts the commonest way in which old programs break into plain words.
func explainEmpty(op *ir.Op, err error) error {
	if err == nil {
		return nil
	}
	for _, v := range slices.Concat(op.Operands(), op.Results()) {
		if slices.Contains(v.Type().Shape(), 0) {
			return op.Errorf("uses %v, but TOSA no longer allows a zero-sized tensor", v.Type())
		}
	}
	return err
}

// Const builds a tosa.const.
func Const(b *ir.Builder, values *ir.Attr) *ir.Value {
	return b.ValueWith("tosa.const", values.Type(), nil, ir.With("values", values))
}

func materialize(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
	switch {
	case !value.IsElements():
		return nil
	case t.Is("tosa.shape"):
		return b.ValueWith("tosa.const_shape", t, nil, ir.With("values", value))
	}
	return b.ValueWith("tosa.const", t, nil, ir.With("values", value))
}

// Storage returns the type in which a tensor's elements are held: a quantized
// type's integer, and otherwise the element type.
func Storage(t *ir.Type) *ir.Type { return quant.Storage(t.Elem()) }

// IsUnsigned reports whether an element type has no negative numbers, as a boolean has none.
func IsUnsigned(elem *ir.Type) bool { return elem == ir.I1 || elem.Sign() == ir.Unsigned }

// ShapeOf returns the numbers in a constant shape operand. ok is false if it
// is not a constant.
func ShapeOf(v *ir.Value) (shape []int64, ok bool) {
	constant := v.Constant()
	return constant.Ints(), constant.Kind() == ir.DenseAttr
}

// ZeroPoint returns a constant zero point, read as unsigned if asked. A float
// one gives 0 if it is zero, and otherwise -1. ok is false if it is not a constant.
func ZeroPoint(v *ir.Value, unsigned bool) (value int64, ok bool) {
	switch scalar := v.Constant().Uniform(); {
	case scalar.Kind() == ir.FloatAttr:
		return ir.Bool(scalar.Float().IsZero()).Int64() - 1, true
	case scalar.Kind() != ir.IntegerAttr:
		return 0, false
	case unsigned:
		return int64(scalar.Int().Uint64()), true
	default:
		return scalar.Int().Int64(), true
	}
}
