package tolinalg

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/dialect/tensor"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// specialize finds the named op that a linalg.generic is, among those that MLIR looks for.
func specialize(rw *rewrite.Rewriter, op *ir.Op) bool {
	b, nest, inputs := &rw.Builder, linalg.NestOf(op), linalg.Inputs(op)
	if len(iface.Inits(op)) != 1 {
		return false
	}
	init, order := iface.Inits(op)[0], make([]int64, len(inputs))
	for i := range order {
		order[i] = int64(i)
	}
	as := func(name string, attrs ...ir.Named) bool {
		return linalg.Computes(op, name, order, attrs...) && rw.ReplaceOp(op, linalg.Named(b, name, iface.Pick(inputs, order), init, attrs...))
	}
	if slices.Contains(nest.Reduces, true) {
		if name, attrs := matmul(nest); name != "" {
			return as(name, attrs...) || as(name, append(attrs, ir.With("cast", ir.EnumAttr("linalg.type_fn", "cast_unsigned")))...)
		}
		names, attrs := linalg.Windowed(nest)
		return slices.ContainsFunc(names, func(name string) bool { return as(name, attrs...) })
	}
	yielded := op.Body().Last().Operand(0)
	switch def := yielded.Op(); {
	case op.Body().First().Next() == nil:
		return specializeMove(rw, op, nest)
	case def == nil || len(nest.Reduces) == 0 || slices.ContainsFunc(nest.Maps, func(m *affine.Map) bool { return !m.IsIdentity() }):
		return false
	case def.Is("math.exp"):
		return as("linalg.exp")
	case len(inputs) == 2 && rewrite.Selects("arith.addf arith.subf arith.mulf arith.divf", def.Def):
		if def.Operand(0) != op.Body().Arg(0) {
			slices.Reverse(order)
		}
		return as("linalg." + def.Name()[len("arith."):len("arith.add")])
	}
	return false
}

// specializeMove handles a body that computes nothing.
func specializeMove(rw *rewrite.Rewriter, op *ir.Op, nest linalg.Nest) bool {
	b, init, yielded, in := &rw.Builder, iface.Inits(op)[0], op.Body().Last().Operand(0), nest.Maps[0]
	switch out := nest.Maps[len(nest.Maps)-1]; {
	case !out.IsPermutation():
		return false
	case len(nest.Maps) == 1 && yielded.Constant() != nil:
		return rw.ReplaceOp(op, linalg.Named(b, "linalg.fill", ir.List(yielded), init))
	case len(nest.Maps) != 2 || yielded != op.Body().Arg(0) || op.Operand(0).Type().IsVector():
		return false
	case !op.Operand(0).Type().IsShaped() && in.Dims > 0:
		return rw.ReplaceOp(op, linalg.Named(b, "linalg.fill", linalg.Inputs(op), init))
	case !out.IsIdentity() || !in.IsProjectedPermutation():
		return false
	case in.IsIdentity():
		return rw.ReplaceOp(op, linalg.Named(b, "linalg.copy", linalg.Inputs(op), init))
	}
	switch order, added := unfold(in); {
	case len(added) == 0:
		return rw.ReplaceOp(op, linalg.Rearrange(b, "linalg.transpose", op.Operand(0), init, order))
	case slices.IsSorted(order):
		return rw.ReplaceOp(op, linalg.Rearrange(b, "linalg.broadcast", op.Operand(0), init, added))
	}
	return false
}

// unfold returns the transposition and the broadcast that together index as m does.
func unfold(m *affine.Map) (order, added []int64) {
	for loop := range m.Dims {
		if dim := m.ResultOf(loop); dim >= 0 {
			order = append(order, int64(dim))
		} else {
			added = append(added, int64(loop))
		}
	}
	return order, added
}

// matmul names the matrix product with a nest's loops, or gives "". A factor
// that is transposed needs its map spelt out.
func matmul(nest linalg.Nest) (name string, attrs []ir.Named) {
	loops, reduced := len(nest.Reduces), slices.Index(nest.Reduces, true)
	if len(nest.Maps) != 3 || loops != 3 && loops != 4 || slices.Contains(nest.Reduces[reduced+1:], true) ||
		slices.ContainsFunc(nest.Maps, func(m *affine.Map) bool { return !m.IsProjectedPermutation() || len(m.Results) != loops-1 }) {
		return "", nil
	}
	// Number the loops as the named op does: those of the result, and then the one that reduces.
	renumber := affine.NewMap(loops, 0, append(slices.Clone(nest.Maps[2].Results), affine.Dim(reduced))...).Inverse()
	if renumber == nil {
		return "", nil
	}
	maps := ir.Each(nest.Maps, func(m *affine.Map) *affine.Map { return m.Compose(renumber) })
	for _, m := range nest.Maps {
		if loops == 4 && !m.Results[0].IsDim(0) {
			return "", nil
		}
	}
	if maps[0].UsesDim(loops-2) || maps[1].UsesDim(loops-3) {
		return "", nil
	}
	return [...]string{"linalg.matmul", "linalg.batch_matmul"}[loops-3], ir.List(ir.With("indexing_maps", ir.ArrayOf(maps, ir.AffineMap)))
}

// unfoldMaps turns the transpositions and broadcasts in the maps of an op's inputs into ops of their own.
func unfoldMaps(rw *rewrite.Rewriter, op *ir.Op) (changed bool) {
	b, nest, inputs := &rw.Builder, linalg.NestOf(op), slices.Clone(linalg.Inputs(op))
	if !linalg.OnTensors(op) || len(inputs) == 1 && len(op.Results()) == 1 || slices.Contains(nest.Reduces, true) ||
		slices.ContainsFunc(nest.Maps, func(m *affine.Map) bool { return !m.IsProjectedPermutation() }) ||
		slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return !v.Type().IsTensor() || !v.Type().IsStatic() }) {
		return false
	}
	shape := nest.StaticRanges(op)
	for i, v := range inputs {
		order, added := unfold(nest.Maps[i])
		if !slices.IsSorted(order) {
			v = linalg.Rearrange(b, "linalg.transpose", v, tensor.Empty(b, v.Type().WithShape(iface.Pick(v.Type().Shape(), order))), order).Result()
		}
		if len(added) > 0 {
			v = linalg.Rearrange(b, "linalg.broadcast", v, tensor.Empty(b, v.Type().WithShape(shape)), added).Result()
		}
		changed, inputs[i], nest.Maps[i] = changed || v != inputs[i], v, affine.Identity(len(nest.Reduces))
	}
	return changed && rw.ReplaceOp(op, linalg.Regeneric(rw, op, nest, inputs, iface.Inits(op)))
}
