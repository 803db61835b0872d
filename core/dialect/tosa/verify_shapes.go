package tosa

import (
	"errors"
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// This file checks !tosa.shape, and the operators that compute one.

func defineShapeVerifiers(d *ir.Dialect) {
	asm.VerifyDataHook.Set(func(params []*ir.Attr) error {
		if params[0].Int64() < 0 {
			return errors.New("the rank of a shape cannot be negative")
		}
		return nil
	}, d.Type("shape"))
	ir.VerifyHook.Set(verifyConstShape, d.Op("const_shape"))
	ir.VerifyHook.Set(verifyDim, d.Op("dim"))
	ir.VerifyHook.Set(verifyConcatShape, d.Op("concat_shape"))
	ir.VerifyHook.Set(verifySliceShape, d.Op("slice_shape"))
}

func shapeLength(v *ir.Value) int { return int(v.Type().Param("rank").Int64()) }

func verifyShapeOperands(op *ir.Op) error {
	for i, v := range op.Operands() {
		if v.Type().Is("tosa.shape") && (v.Op() == nil || !v.Op().Def.HasTag("TosaShapeOperator")) {
			return op.Errorf("needs operand #%d to be a shape that is known when compiling", i)
		}
	}
	return nil
}

func verifyShapeRanks(op *ir.Op) error {
	if slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return v.Type() != op.Type() }) {
		return op.Errorf("needs all its shapes to have the same rank")
	}
	return nil
}

func verifyLength(op *ir.Op, want int64) error {
	if int64(shapeLength(op.Result())) != want {
		return op.Errorf("gives %d numbers, but has type %v", want, op.Type())
	}
	return nil
}

func verifyConstShape(op *ir.Op) error {
	values := op.Attr("values").Type()
	if values.Rank() != 1 {
		return op.Errorf("needs values with one dimension, but has %v", values)
	}
	if values.NumElements() == 1 && shapeLength(op.Result()) == 0 {
		return nil
	}
	return verifyLength(op, values.NumElements())
}

func verifyDim(op *ir.Op) error {
	if err := verifyAxis(op, op.Operand(0).Type()); err != nil {
		return err
	}
	return verifyLength(op, 1)
}

func verifyConcatShape(op *ir.Op) error {
	total := 0
	for _, v := range op.Operands() {
		total += shapeLength(v)
	}
	return verifyLength(op, int64(total))
}

func verifySliceShape(op *ir.Op) error {
	start, _ := ZeroPoint(op.Operand(1), false)
	size, known := ZeroPoint(op.Operand(2), false)
	if length := int64(shapeLength(op.Operand(0))); start < 0 || known && size <= 0 || start+size > length {
		return op.Errorf("cannot take %d numbers from place %d of %d", size, start, length)
	}
	if !known {
		return nil
	}
	return verifyLength(op, size)
}
