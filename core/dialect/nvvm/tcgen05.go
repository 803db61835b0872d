package nvvm

import (
	"cmp"
	"math/bits"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// defineTensorCore5 covers the fifth generation of tensor cores.
func defineTensorCore5(d *ir.Dialect) {
	rule(checkTensorCopy).set(d, "tcgen05.cp")
	rule(checkTensorMemoryLoad).set(d, "tcgen05.ld")
	rule(func(op *ir.Op) string { return checkTensorMemoryShape(op, op.Input("val").Type()) }).set(d, "tcgen05.st")
	rule(checkTensorProduct).set(d, "tcgen05.mma tcgen05.mma.sp")
	rule(checkScaledTensorProduct).set(d, "tcgen05.mma.block_scale tcgen05.mma.sp.block_scale")
}

func checkTensorCopy(op *ir.Op) string {
	switch op.Enum("shape") {
	case "shape_64x128b":
		return needs(op, "multicast", "warpx2_01_23 warpx2_02_13")
	case "shape_32x128b":
		return needs(op, "multicast", "warpx4")
	}
	return needs(op, "multicast", "none")
}

func checkTensorMemoryLoad(op *ir.Op) string {
	return cmp.Or(when(has(op, "offset") && op.Enum("shape") != "shape_16x32bx2", "takes an offset only for shape_16x32bx2"),
		checkTensorMemoryShape(op, op.Type()))
}

func checkTensorMemoryShape(op *ir.Op, data *ir.Type) string {
	shape, count := op.Enum("shape"), data.NumElements()
	return cmp.Or(when(shape == "shape_16x32bx2" && !has(op, "offset"), "needs an offset for "+shape),
		when(bits.OnesCount64(uint64(count)) != 1 || shape == "shape_16x128b" && count < 2 || shape == "shape_16x256b" && count < 4,
			"cannot move "+data.String()+" in "+shape))
}

func checkTensorProduct(op *ir.Op) string {
	if lanes := op.Input("disableOutputLane"); lanes != nil && (lanes.Type().NumElements() == 4) != (op.Enum("ctaGroup") == "cta_1") {
		return "needs 4 elements to disable output lanes for cta_1, and 8 for cta_2"
	}
	if op.Attr("aShift") == nil {
		return ""
	}
	return cmp.Or(when(!op.Input("matrixA").Type().Is(llvm.PtrName), "can shift matrix A only in tensor memory"),
		needs(op, "collectorOp", "discard lastuse"))
}

func checkScaledTensorProduct(op *ir.Op) string {
	if op.Enum("kind") == "mxf4nvf4" {
		return needs(op, "blockScale", "block16 block32")
	}
	return needs(op, "blockScale", "default block32")
}
