package memref

import (
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// FoldOperandCasts is the folder of an op that can as well use a memref before
// it was cast, unless it was unranked then.
func FoldOperandCasts(op *ir.Op) rewrite.Folded {
	changed := false
	for i, v := range op.Operands() {
		stored := i == 0 && (op.Is("memref.store") || op.Is("affine.store"))
		if cast := v.From("memref.cast"); cast != nil && !stored && cast.Operand(0).Type().IsRanked() {
			op.SetOperand(i, cast.Operand(0))
			changed = true
		}
	}
	return rewrite.InPlace(changed)
}
