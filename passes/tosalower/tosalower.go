// Package tosalower owns the passes that lower TOSA to linalg and the dialects
// around it.
package tosalower

import (
	"mlirplay/core/diag"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	Linalg = passes.Def{Name: "tosa-to-linalg", Anchor: "FunctionOpInterface", Run: toLinalg}
	Arith  = passes.Def{Name: "tosa-to-arith", Run: toArith}
)

// signless drops the sign of unsigned integers, which arith and linalg do not take.
var signless = rewrite.TypeConverter{KeepCasts: true, Convert: func(t *ir.Type) *ir.Type {
	if elem := t.Elem(); elem.IsInt() && elem.Sign() == ir.Unsigned {
		return t.WithElem(ir.Int(elem.Width()))
	}
	return t
}}

func toLinalg(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(
			rewrite.Lower("TosaElementwiseOperator tosa.cast tosa.negate tosa.mul tosa.clamp", lowerElementwise),
			rewrite.Lower("tosa.identity", func(rw *rewrite.Rewriter, op *ir.Op, _ rewrite.Operands) bool { return rw.Replace(op, op.Operand(0)) }),
			rewrite.Lower(`tosa.argmax tosa.fft2d tosa.gather tosa.reduce_all tosa.reduce_any tosa.reduce_max tosa.reduce_min
				tosa.reduce_product tosa.reduce_sum tosa.rescale tosa.resize tosa.reverse tosa.rfft2d tosa.table tosa.tile`, refuse)),
		Types: &signless, Illegal: "tosa", Otherwise: rewrite.Legal, Full: true,
		Legal: `tosa.apply_scale tosa.concat tosa.cond_if tosa.const tosa.const_shape tosa.pad tosa.reshape
			tosa.slice tosa.while_loop`,
	})
}

func refuse(_ *rewrite.Rewriter, op *ir.Op, _ rewrite.Operands) bool {
	panic(op.Report(diag.Unsupported, "has a lowering to linalg in MLIR, which mlirplay does not support"))
}

func toArith(rw *rewrite.Rewriter, op *ir.Op) error {
	return rw.Convert(op, &rewrite.Conversion{
		Patterns: rewrite.NewPatterns(rewrite.Lower("tosa.const", func(rw *rewrite.Rewriter, op *ir.Op, _ rewrite.Operands) bool {
			return rw.Replace(op, arith.Constant(&rw.Builder, op.Attr("values")))
		})),
		Illegal: "tosa.const", Legal: "arith",
	})
}
