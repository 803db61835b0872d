package memref

import (
	"slices"

	"mlirplay/core/iface"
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

// beforeCast returns v as it was before a cast that only forgot facts, or nil.
func beforeCast(v *ir.Value) *ir.Value {
	cast := v.From("memref.cast")
	if cast == nil || !v.Type().IsRanked() || !cast.Operand(0).Type().IsRanked() {
		return nil
	}
	if source := cast.Operand(0); iface.KeepsSizes(layoutOf(v.Type()), layoutOf(source.Type())) {
		return source
	}
	return nil
}

func foldCopy(op *ir.Op) rewrite.Folded {
	for i, v := range op.Operands() {
		if source := beforeCast(v); source != nil {
			op.SetOperand(i, source)
			return rewrite.InPlace(true)
		}
	}
	return rewrite.NoFold
}

func collapseOfCast(rw *rewrite.Rewriter, op *ir.Op) bool {
	source, groups := beforeCast(op.Operand(0)), iface.ReassociationOf(op)
	if source == nil {
		return false
	}
	t := CollapsedType(source.Type(), groups, false)
	return t != nil && rw.Replace(op, iface.CastTo(&rw.Builder, op.Type(), iface.Collapse(&rw.Builder, t, source, groups)))
}

func expandOfCast(rw *rewrite.Rewriter, op *ir.Op) bool {
	source, groups := beforeCast(op.Operand(0)), iface.ReassociationOf(op)
	if source == nil {
		return false
	}
	sizes, _ := iface.Sharpen(iface.OutputShape(op), true)
	if !slices.Equal(groups.Collapse(iface.Numbers(sizes)), source.Type().Shape()) {
		return false
	}
	t := ExpandedType(source.Type(), iface.Numbers(sizes), groups)
	return t != nil && rw.Replace(op, iface.CastTo(&rw.Builder, op.Type(), iface.Expand(&rw.Builder, t, source, groups, sizes)))
}

func subViewOfCast(rw *rewrite.Rewriter, op *ir.Op) bool {
	source := beforeCast(op.Operand(0))
	if source == nil || slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return v.Constant() != nil }) {
		return false
	}
	return iface.SliceOf(op).Fits(source.Type().Shape()) && replaceSubView(rw, op, source, iface.SliceOf(op))
}
