package gpu

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func defineCanonical(d *ir.Dialect) {
	rewrite.FoldHook.Set(memref.FoldOperandCasts, d.Ops("memcpy memset")...)
	rewrite.FoldHook.Set(foldReduction, d.Ops("all_reduce subgroup_reduce")...)
	rewrite.AddCanonical(d,
		rewrite.On("gpu.wait", "SkipIdleWaits", skipIdleWaits),
		rewrite.On("gpu.wait", "DropWait", dropWait),
		rewrite.On("gpu.barrier", "MergeBarriers", func(rw *rewrite.Rewriter, op *ir.Op) bool { return op.Next().Is(op.Name()) && rw.Erase(op) }),
		rewrite.On("gpu.memcpy", "DropUnreadCopy", dropUnreadCopy),
		rewrite.On("gpu.launch", "ZeroSoleIds", zeroSoleIDs),
		rewrite.On("memref.dim", "DimOfDeviceAlloc", dimOfAlloc),
	)
}

// foldReduction marks a reduction that every thread of a launch is sure to reach.
func foldReduction(op *ir.Op) rewrite.Folded {
	if op.Attr("cluster_size").Int64() == 1 {
		return rewrite.To(op.Operand(0))
	}
	if op.Attr("uniform") != nil || !op.Parent().Is("gpu.launch") || !op.Block().IsEntry() {
		return rewrite.NoFold
	}
	op.SetAttr("uniform", ir.Unit)
	return rewrite.InPlace(true)
}

func skipIdleWaits(rw *rewrite.Rewriter, op *ir.Op) bool {
	busy := slices.DeleteFunc(slices.Clone(op.Operands()), func(token *ir.Value) bool {
		return token.From("gpu.wait") != nil && len(token.Op().Operands()) == 0
	})
	if len(busy) == len(op.Operands()) {
		return false
	}
	op.SetOperands(busy)
	return rw.Modified(op)
}

func dropWait(rw *rewrite.Rewriter, op *ir.Op) bool {
	switch isAsync := len(op.Results()) == 1; {
	case isAsync && len(op.Operands()) == 1:
		return rw.Replace(op, op.Operand(0))
	case isAsync && !op.IsUsed(), !isAsync && len(op.Operands()) == 0:
		return rw.Erase(op)
	}
	return false
}

func dropUnreadCopy(rw *rewrite.Rewriter, op *ir.Op) bool {
	dest, after := op.Input("dst"), op.Group("asyncDependencies")
	if dest.Op() == nil || !iface.HasEffect(dest.Op(), ir.Allocate, dest) || len(after) != len(op.Results()) {
		return false
	}
	for use := range dest.Uses() {
		if use.Op() != op && !iface.HasEffect(use.Op(), ir.Free, dest) {
			return false
		}
	}
	return rw.Replace(op, slices.Clone(after)...)
}

// zeroSoleIDs replaces the id in each dimension that has only one block or thread.
func zeroSoleIDs(rw *rewrite.Rewriter, op *ir.Op) bool {
	var zero *ir.Value
	first, _ := op.GroupSpan("gridSizeX")
	for i, id := range op.Body().Args()[:6] {
		if size, _ := op.Operand(first + i).ConstantInt(); size == 1 && id.IsUsed() {
			if zero == nil {
				rw.Point = ir.StartOf(op.Body())
				zero = arith.Index(&rw.Builder, 0)
			}
			rw.ReplaceUses(id, zero)
		}
	}
	return zero != nil
}

func dimOfAlloc(rw *rewrite.Rewriter, op *ir.Op) bool {
	alloc := op.Operand(0).From("gpu.alloc")
	dim, known := iface.DimOf(op)
	if alloc == nil || !known {
		return false
	}
	size := iface.Merge(alloc.Type().Shape(), alloc.Group("dynamicSizes"))[dim]
	return size.Value != nil && rw.Replace(op, size.Value)
}
