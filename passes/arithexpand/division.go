// Package arithexpand owns the rewrites of arith ops into simpler ones.
package arithexpand

import (
	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Divisions turn the divisions that round up or down into ones that truncate.
var Divisions = []rewrite.Pattern{
	{Root: "arith.ceildivui", Name: "ExpandCeilDivUI", Rewrite: expandCeilDivUI},
	{Root: "arith.ceildivsi", Name: "ExpandCeilDivSI", Rewrite: expandCeilDivSI},
	{Root: "arith.floordivsi", Name: "ExpandFloorDivSI", Rewrite: expandFloorDivSI},
}

func expandCeilDivUI(rw *rewrite.Rewriter, op *ir.Op) bool {
	b, n, m := &rw.Builder, op.Operand(0), op.Operand(1)
	zero := arith.Int(b, op.Type(), 0)
	isZero := arith.Compare(b, "eq", n, zero)
	one := arith.Int(b, op.Type(), 1)
	quotient := arith.Binary(b, "arith.divui", arith.Binary(b, "arith.subi", n, one), m)
	return rw.Replace(op, arith.Select(b, isZero, zero, arith.Binary(b, "arith.addi", quotient, one)))
}

func expandCeilDivSI(rw *rewrite.Rewriter, op *ir.Op) bool {
	b := &rw.Builder
	zero, one := arith.Int(b, op.Type(), 0), arith.Int(b, op.Type(), 1)
	quotient, inexact := truncate(b, op)
	up := arith.Binary(b, "arith.andi", inexact, compareSigns(b, "eq", op, zero))
	return rw.Replace(op, arith.Select(b, up, arith.Binary(b, "arith.addi", quotient, one), quotient))
}

func expandFloorDivSI(rw *rewrite.Rewriter, op *ir.Op) bool {
	b := &rw.Builder
	quotient, inexact := truncate(b, op)
	down := arith.Binary(b, "arith.andi", inexact, compareSigns(b, "ne", op, arith.Int(b, op.Type(), 0)))
	return rw.Replace(op, arith.Select(b, down, arith.Binary(b, "arith.addi", quotient, arith.Int(b, op.Type(), -1)), quotient))
}

func truncate(b *ir.Builder, op *ir.Op) (quotient, inexact *ir.Value) {
	n, m := op.Operand(0), op.Operand(1)
	quotient = arith.Binary(b, "arith.divsi", n, m)
	return quotient, arith.Compare(b, "ne", n, arith.Binary(b, "arith.muli", quotient, m))
}

func compareSigns(b *ir.Builder, predicate string, op *ir.Op, zero *ir.Value) *ir.Value {
	return arith.Compare(b, predicate, arith.Compare(b, "slt", op.Operand(0), zero), arith.Compare(b, "slt", op.Operand(1), zero))
}
