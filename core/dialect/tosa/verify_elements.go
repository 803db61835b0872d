package tosa

import (
	"cmp"
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/core/ods"
)

func defineElementVerifiers(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyConst, d.Op("const"))
	ir.VerifyHook.Set(verifyClamp, d.Op("clamp"))
	ir.VerifyHook.Set(verifyMul, d.Op("mul"))
	ir.VerifyHook.Set(verifyNegate, d.Op("negate"))
	ir.VerifyHook.Set(verifySelect, d.Op("select"))
	ir.VerifyHook.Set(verifyInferred, d.Op("table"))
	ir.VerifyHook.Set(verifyRescale, d.Op("rescale"))
	ir.VerifyHook.Set(verifyBlockCast, d.Ops("cast_from_block_scaled cast_to_block_scaled")...)
	ir.VerifyHook.Set(verifyArgMax, d.Op("argmax"))
	ir.VerifyHook.Set(verifyReduce, d.Ops(reductions)...)
}

func verifyConst(op *ir.Op) error {
	values := op.Attr("values").Type()
	if !values.IsTensor() || values.Elem() != op.Type().Elem() && values.Elem() != Storage(op.Type()) {
		return op.Errorf("has type %v, but values of type %v", op.Type(), values)
	}
	return nil
}

func verifyClamp(op *ir.Op) error {
	low, high, elem := op.Attr("min_val"), op.Attr("max_val"), Storage(op.Type())
	if low.Type() != elem || high.Type() != elem {
		return op.Errorf("needs 'min_val' and 'max_val' to have the element type, %v", elem)
	}
	if compare(low, high)&(num.Less|num.Equal) == 0 {
		return op.Errorf("needs 'min_val' to be at most 'max_val', but has %v and %v", low, high)
	}
	return nil
}

func verifyMul(op *ir.Op) error {
	a, b, out := op.Operand(0).Type(), op.Operand(1).Type(), op.Type().Elem()
	if a.Elem() != b.Elem() || !out.IsInt() && a.Elem() != out || out.IsInt() && (!Storage(a).IsInt() || Storage(a).Width() > out.Width()) {
		return op.Errorf("needs inputs of one element type, which only for integers may be narrower than the result's")
	}
	if shift, _ := ZeroPoint(op.Operand(2), false); shift != 0 && !out.IsInt() {
		return op.Errorf("needs a shift of 0 on floats")
	}
	if _, ok := ods.Broadcast(a.Shape(), b.Shape()); !ok {
		return op.Errorf("cannot broadcast %v and %v together", a, b)
	}
	return verifySameRank(op, op.Operand(0), op.Operand(1), op.Result())
}

func verifyNegate(op *ir.Op) error {
	return cmp.Or(verifySameElem(op, op.Operand(0), op.Result()), verifyInferred(op),
		verifyZeroPoint(op, op.Operand(0), "input1_zp"), verifyZeroPoint(op, op.Result(), "output_zp"))
}

func verifySelect(op *ir.Op) error {
	return verifySameElem(op, op.Operand(1), op.Operand(2), op.Result())
}

func verifyRescale(op *ir.Op) error {
	input, multiplier := op.Operand(0), op.Input("multiplier").Type()
	if !Storage(input.Type()).IsInt() || !Storage(op.Type()).IsInt() {
		return op.Errorf("works on integers, but is given %v and %v", input.Type(), op.Type())
	}
	if want := ir.Int(16 << op.Attr("scale32").Int64()); multiplier.Elem().Width() != want.Width() {
		return op.Errorf("needs a multiplier of %v to go with 'scale32', but has %v", want, multiplier)
	}
	channels := int64(1)
	if op.Attr("per_channel").Bool() && input.Type().IsRanked() {
		if input.Type().Rank() == 0 {
			return op.Errorf("needs an input with at least one dimension to go with 'per_channel'")
		}
		channels = sizeAt(input, input.Type().Rank()-1)
	}
	for _, name := range [...]string{"multiplier", "shift"} {
		if size := sizeAt(op.Input(name), 0); input.Type().IsRanked() && !ir.CompatibleSize(size, channels) {
			return op.Errorf("needs %d elements in '%s', but has %d", channels, name, size)
		}
	}
	return cmp.Or(verifyRescalePoint(op, input, "input"), verifyRescalePoint(op, op.Result(), "output"))
}

func verifyRescalePoint(op *ir.Op, tensor *ir.Value, side string) error {
	point, unsigned := op.Input(side+"_zp"), op.Attr(side+"_unsigned").Bool()
	value, _ := ZeroPoint(point, unsigned)
	if width := point.Type().Elem().Width(); value != 0 && width != 8 && (width != 16 || !unsigned || value != 1<<15) {
		return op.Errorf("needs '%s_zp' to be 0, or 32768 for unsigned 16-bit integers, but it is %d", side, value)
	}
	if Storage(point.Type()).Width() != Storage(tensor.Type()).Width() {
		return op.Errorf("needs '%s_zp' to be as wide as the elements of %v", side, tensor.Type())
	}
	return nil
}

// blockSize is the only size that a block of scaled values has.
const blockSize = 32

// ScaleShape returns the shape of the scales that go with block-scaled data.
func ScaleShape(data []int64) []int64 {
	shape := slices.Clone(data)
	if last := len(shape) - 1; last >= 0 && shape[last] != ir.Dynamic {
		shape[last] /= blockSize
	}
	return shape
}

func verifyBlockCast(op *ir.Op) error {
	data, scale := op.Operand(0).Type(), slices.Concat(op.Operands(), op.Results()[1:])[1].Type()
	if !data.IsRanked() {
		data = op.Type()
	}
	if last := data.Rank() - 1; last >= 0 {
		if size := data.Shape()[last]; size != ir.Dynamic && size%blockSize != 0 {
			return op.Errorf("needs the last dimension of %v to be a multiple of %d", data, blockSize)
		}
		return cmp.Or(verifyInferred(op), verifyShape(op, scale, ScaleShape(data.Shape())))
	}
	return nil
}

func verifyArgMax(op *ir.Op) error {
	input := op.Operand(0).Type()
	if !op.Type().Elem().IsInt() {
		return op.Errorf("gives integers, but has %v", op.Type())
	}
	if err := verifyAxis(op, input); err != nil || input.Rank() == 0 {
		return err
	}
	return verifyInferred(op)
}

func verifyReduce(op *ir.Op) error {
	input := op.Operand(0).Type()
	if err := cmp.Or(verifyAxis(op, input), verifyAxis(op, op.Type()), verifySameElem(op, op.Operand(0), op.Result())); err != nil {
		return err
	}
	if !input.IsRanked() {
		input = op.Type()
	}
	return verifyShape(op, op.Type(), reducedShape(op, input))
}
