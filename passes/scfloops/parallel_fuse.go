package scfloops

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/affinedep"
)

// Fuse joins neighbouring scf.parallel loops over the same range.
var Fuse = passes.Def{Name: "scf-parallel-loop-fusion", Survey: affinedep.SurveyCalls, Run: each("scf.parallel", func(rw *rewrite.Rewriter, second *ir.Op) {
	first := second.Prev()
	for first != nil && !first.Is("scf.parallel") && !first.MayHave(ir.AnyEffect) {
		first = first.Prev()
	}
	if first.Is("scf.parallel") && canFuse(first, second) {
		fuse(rw, first, second)
	}
})}

func canFuse(first, second *ir.Op) bool {
	ivs := first.Body().Args()
	if len(ivs) != len(second.Body().Args()) || !slices.Equal(first.Operands()[:3*len(ivs)], second.Operands()[:3*len(ivs)]) ||
		holdsParallel(first) || holdsParallel(second) {
		return false
	}
	for _, result := range first.Results() {
		for use := range result.Uses() {
			if user := first.Block().Ancestor(use.Op()); user != nil && !second.IsBefore(user) {
				return false
			}
		}
	}
	var m ir.Mapping
	m.MapAll(second.Body().Args(), ivs)
	earlier, later := affinedep.Accesses(first), affinedep.Accesses(second)
	// Accesses with the same subscripts meet in one iteration, since a loop whose
	// iterations wrote the same element would be undefined.
	return !anyArgumentsClash(earlier, later) && !affinedep.AnyPair(earlier, later, func(a, b affinedep.Access) bool {
		return a.Memref != b.Memref || !isPlain(a.Op, first) || !isPlain(b.Op, second) ||
			!slices.EqualFunc(a.Op.Group("indices"), b.Op.Group("indices"), func(x, y *ir.Value) bool { return sameIndex(x, y, &m) })
	})
}

func isPlain(op, loop *ir.Op) bool {
	return op.Is("memref.load") || op.Is("memref.store") && op.Parent() == loop
}

// anyArgumentsClash reports whether one loop writes an argument of the function and
// the other reads a different one, which this pass, like MLIR's, does not take to be apart.
func anyArgumentsClash(earlier, later []affinedep.Access) bool {
	isArgument := func(a affinedep.Access) bool { return a.Memref != nil && affinedep.Base(a.Memref).IsArg() }
	for _, a := range affinedep.Filter(earlier, isArgument) {
		for _, b := range affinedep.Filter(later, isArgument) {
			if a.Memref != b.Memref && a.Writes() != b.Writes() {
				return true
			}
		}
	}
	return false
}

// sameIndex reports whether x equals y, given that m takes y's induction variables to x's.
func sameIndex(x, y *ir.Value, m *ir.Mapping) bool {
	a, b := x.Op(), y.Op()
	return x == m.Value(y) || a != nil && b != nil && len(a.Regions()) == 0 && !a.MayHave(ir.AnyEffect) && x.Index() == y.Index() &&
		rewrite.SameShape(a, b) && slices.Equal(a.Operands(), m.Values(b.Operands()))
}

func fuse(rw *rewrite.Rewriter, first, second *ir.Op) {
	fused := rw.Grouped("scf.parallel", ir.TypesOf(slices.Concat(first.Results(), second.Results())),
		ir.List(second.Group("lowerBound"), second.Group("upperBound"), second.Group("step"), slices.Concat(first.Group("initVals"), second.Group("initVals"))))
	// The first body may be long from earlier fusions, so it is the one that stays put.
	rw.InlineRegion(first.Region(0), fused.Region(0), nil)
	reduce := ir.State{Def: ir.MustOp("scf.reduce")}
	ends := ir.List(fused.Body().Last(), second.Body().Last())
	rw.MergeBlocks(second.Body(), fused.Body(), fused.Body().Args()...)
	for _, end := range ends {
		reduce.Operands = append(reduce.Operands, end.Operands()...)
		for _, region := range end.Regions() {
			rw.InlineRegion(region, reduce.AddRegion(), nil)
		}
	}
	rw.At(ends[1]).Build(&reduce)
	rw.Erase(ends[0])
	rw.Erase(ends[1])
	count := len(first.Results())
	rw.Replace(first, fused.Results()[:count]...)
	rw.Replace(second, fused.Results()[count:]...)
}
