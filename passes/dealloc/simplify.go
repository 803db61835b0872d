package dealloc

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/bufferization"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Simplify is buffer-deallocation-simplification, which settles from the
// buffers' origins what a dealloc would otherwise find out at run time.
var Simplify = passes.Def{Name: "buffer-deallocation-simplification", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	const name = "bufferization.dealloc"
	o := origins{}
	patterns := append([]rewrite.Pattern{
		rewrite.On(name, "KeepRetainedBuffers", o.keepRetained),
		rewrite.On(name, "DropUnrelatedRetained", o.dropUnrelated),
		rewrite.On(name, "SplitDealloc", o.split),
		rewrite.On(name, "RetainOwnedBuffers", retainOwned),
	}, rewrite.CanonicalOf(name)...)
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), Regions: rewrite.Normal})
	return nil
}}

// keepRetained drops a buffer that is sure to be retained, and passes its ownership on.
func (o origins) keepRetained(rw *rewrite.Rewriter, op *ir.Op) bool {
	retained := o.group(slices.Clone(op.Group("retained")))
	return bufferization.DropBuffers(rw, op, func(buffer, owned *ir.Value) bool {
		var same []int
		unsure := retained.any(buffer, func(i int) bool {
			same = append(same, i)
			return !mustAlias(buffer, retained.buffers[i])
		})
		if unsure || same == nil {
			return false
		}
		slices.Sort(same)
		rw.Point = ir.After(op)
		for _, i := range slices.Compact(same) {
			either := arith.Binary(&rw.Builder, "arith.ori", op.Results()[i], owned)
			rw.ReplaceUsesIf(op.Results()[i], either, func(use *ir.Use) bool { return use.Op() != either.Op() })
		}
		return true
	})
}

func (o origins) dropUnrelated(rw *rewrite.Rewriter, op *ir.Op) bool {
	d := bufferization.DeallocOf(op)
	freed := o.group(d.Buffers)
	unrelated := ir.Each(d.Retained, func(v *ir.Value) bool { return !freed.any(v, func(int) bool { return true }) })
	if !slices.Contains(unrelated, true) {
		return false
	}
	results := make([]*ir.Value, len(unrelated))
	for i := range results {
		if unrelated[i] {
			results[i] = arith.Constant(&rw.Builder, ir.False)
		}
	}
	d.Retained = iface.Without(d.Retained, unrelated)
	owned := d.Build(&rw.Builder)
	for i := range results {
		if !unrelated[i] {
			results[i], owned = owned[0], owned[1:]
		}
	}
	return rw.Replace(op, results...)
}

// split gives each buffer that aliases none of the others a dealloc of its own.
func (o origins) split(rw *rewrite.Rewriter, op *ir.Op) bool {
	d := bufferization.DeallocOf(op)
	freed, alone := o.group(d.Buffers), make([]bool, len(d.Buffers))
	for i, buffer := range d.Buffers {
		alone[i] = !freed.any(buffer, func(other int) bool { return other != i })
	}
	if len(alone) < 2 || !slices.Contains(alone, true) {
		return false
	}
	b := &rw.Builder
	var parts [][]*ir.Value
	for i := range alone {
		if alone[i] {
			parts = append(parts, bufferization.Dealloc{Buffers: d.Buffers[i : i+1], Conditions: d.Conditions[i : i+1], Retained: d.Retained}.Build(b))
		}
	}
	d.Buffers, d.Conditions = iface.Without(d.Buffers, alone), iface.Without(d.Conditions, alone)
	results := slices.Clone(d.Build(b))
	for _, part := range parts {
		for i := range results {
			results[i] = arith.Binary(b, "arith.ori", results[i], part[i])
		}
	}
	return rw.Replace(op, results...)
}

// retainOwned handles a dealloc that is sure to own every buffer that it retains.
func retainOwned(rw *rewrite.Rewriter, op *ir.Op) bool {
	d := bufferization.DeallocOf(op)
	owners, retained := map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	for i, buffer := range d.Buffers {
		if d.Conditions[i].Constant() == ir.True {
			owners[iface.Viewed(buffer)] = d.Conditions[i]
		}
	}
	for _, v := range d.Retained {
		if retained[iface.Viewed(v)] = true; owners[iface.Viewed(v)] == nil {
			return false
		}
	}
	for i, v := range d.Retained {
		rw.ReplaceUses(op.Results()[i], owners[iface.Viewed(v)])
	}
	return bufferization.DropBuffers(rw, op, func(buffer, owned *ir.Value) bool {
		return retained[iface.Viewed(buffer)] && owned.Constant() == ir.True
	})
}
