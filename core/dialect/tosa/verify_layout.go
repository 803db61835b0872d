package tosa

import (
	"cmp"
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func defineLayoutVerifiers(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyConcat, d.Op("concat"))
	ir.VerifyHook.Set(verifyPad, d.Op("pad"))
	ir.VerifyHook.Set(verifyReshape, d.Op("reshape"))
	ir.VerifyHook.Set(func(op *ir.Op) error {
		return cmp.Or(verifyKeeps(op), verifyAxis(op, op.Operand(0).Type()), verifyAxis(op, op.Type()))
	}, d.Op("reverse"))
	ir.VerifyHook.Set(func(op *ir.Op) error { return cmp.Or(verifyKeeps(op), verifyLengths(op, 1, "start", "size")) }, d.Op("slice"))
	ir.VerifyHook.Set(verifyTile, d.Op("tile"))
	ir.VerifyHook.Set(verifyTranspose, d.Op("transpose"))
	ir.VerifyHook.Set(verifyGather, d.Op("gather"))
	ir.VerifyHook.Set(verifyScatter, d.Op("scatter"))
}

// verifyKeeps checks that an op's result has its input's rank and element type.
func verifyKeeps(op *ir.Op) error {
	return cmp.Or(verifySameElem(op, op.Operand(0), op.Result()), verifySameRank(op, op.Operand(0), op.Result()))
}

// verifyLengths checks that shape operands have this many numbers per dimension.
func verifyLengths(op *ir.Op, each int, names ...string) error {
	t := op.Operand(0).Type()
	if !t.IsRanked() {
		t = op.Type()
	}
	for _, name := range names {
		if length := shapeLength(op.Input(name)); t.IsRanked() && length != each*t.Rank() {
			return op.Errorf("needs %d numbers in '%s' for %v, but has %d", each*t.Rank(), name, t, length)
		}
	}
	return nil
}

func verifyConcat(op *ir.Op) error {
	all := append(ir.List(op.Result()), op.Operands()...)
	if len(all) == 1 {
		return op.Errorf("needs at least one input")
	}
	ranked := rankedOperands(op)
	if err := cmp.Or(verifySameElem(op, all...), verifySameRank(op, all...)); err != nil || len(ranked) == 0 {
		return err
	}
	if err := verifyAxis(op, ranked[0].Type()); err != nil {
		return err
	}
	shape, ok := concatShape(op)
	if !ok && ranked[0].Type().Rank() > 0 {
		return op.Errorf("needs its inputs to differ only along axis %d, but has %v", axisOf(op), ir.TypesOf(ranked))
	}
	return verifyShape(op, op.Type(), shape)
}

func verifyPad(op *ir.Op) error {
	input := op.Operand(0).Type()
	padding, known := ShapeOf(op.Operand(1))
	if err := cmp.Or(verifyKeeps(op), verifySameElem(op, op.Operand(2), op.Result()), verifyLengths(op, 2, "padding")); err != nil || !known || !input.IsRanked() {
		return err
	}
	if slices.ContainsFunc(padding, func(amount int64) bool { return amount < -1 }) {
		return op.Errorf("needs padding that is not negative, or -1 where it is dynamic, but has %v", padding)
	}
	return verifyInferred(op)
}

func verifyReshape(op *ir.Op) error {
	input, t := op.Operand(0).Type(), op.Type()
	shape, known := ShapeOf(op.Operand(1))
	if err := verifySameElem(op, op.Operand(0), op.Result()); err != nil || !known {
		return err
	}
	sizes := ir.Each(shape, dynamicIfNegative)
	if ir.CountDynamic(sizes) > 1 || slices.ContainsFunc(shape, func(size int64) bool { return size < -1 }) {
		return op.Errorf("needs a new shape in which at most one size is -1 and none is lower, but has %v", shape)
	}
	if input.IsStatic() {
		least := ir.Product(slices.DeleteFunc(slices.Clone(sizes), func(size int64) bool { return size <= 0 }))
		if count := input.NumElements(); least > count || ir.CountDynamic(sizes) == 0 && least != count || t.IsStatic() && t.NumElements() != count {
			return op.Errorf("cannot reshape the %d elements of %v to %v as %v", count, input, shape, t)
		}
	}
	return verifyShape(op, t, sizes)
}

func verifyTile(op *ir.Op) error {
	if multiples, _ := ShapeOf(op.Operand(1)); slices.ContainsFunc(multiples, func(n int64) bool { return n <= 0 && n != -1 }) {
		return op.Errorf("needs multiples that are positive or -1, but has %v", multiples)
	}
	return cmp.Or(verifyKeeps(op), verifyLengths(op, 1, "multiples"))
}

func verifyTranspose(op *ir.Op) error {
	input, order := op.Operand(0).Type(), op.Attr("perms").Ints()
	for _, t := range ir.List(input, op.Type()) {
		if !iface.IsPermutation(order) || t.IsRanked() && t.Rank() != len(order) {
			return op.Errorf("needs 'perms' to be a permutation of the dimensions of %v, but it is %v", t, order)
		}
	}
	return verifyInferred(op)
}

func verifyGather(op *ir.Op) error {
	d := (&dims{op: op}).read(op.Operand(0), "NKC").read(op.Operand(1), "NW").read(op.Result(), "NWC")
	return cmp.Or(verifySameElem(op, op.Operand(0), op.Result()), d.err)
}

func verifyScatter(op *ir.Op) error {
	d := (&dims{op: op}).read(op.Operand(0), "NKC").read(op.Operand(1), "NW").read(op.Operand(2), "NWC").read(op.Result(), "NKC")
	places, writes := d.size('K'), d.size('W')
	d.require(places == ir.Dynamic || writes <= places, "writes %d times into only %d places", writes, places)
	return cmp.Or(verifySameElem(op, op.Operand(0), op.Operand(2), op.Result()), d.err)
}
