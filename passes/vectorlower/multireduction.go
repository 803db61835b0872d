package vectorlower

import (
	"math/bits"
	"slices"

	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// MultiReduction is lower-vector-multi-reduction. It brings the reduced dimensions
// together, flattens to two dimensions, and then unrolls the first.
var MultiReduction = passes.Def{Name: "lower-vector-multi-reduction", Anchor: "func.func", New: func() passes.Pass { return &multiReduction{} }}

type multiReduction struct{ strategy string }

func (m *multiReduction) Options(o *passes.Options) {
	o.Enum(&m.strategy, "lowering-strategy", "inner-parallel", "inner-parallel inner-reduction")
}

func (m *multiReduction) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Apply(root, on("vector.multi_reduction", "LowerMultiReduction", m.lower))
	return nil
}

// reduce builds a multi_reduction like the one that is being lowered.
func (e emitter) reduce(source, acc, mask *ir.Value, dims ...int64) *ir.Value {
	return vector.WithMask(&e.Builder, e.ValueWith(e.op.Name(), acc.Type(), ir.List(source, acc),
		ir.With("kind", e.op.Attr("kind")), ir.With("reduction_dims", ir.DenseArray(ir.I64, dims...))), mask)
}

func (m *multiReduction) lower(e emitter, op *ir.Op) bool {
	source, acc, kind := op.Operand(0), op.Operand(1), op.Enum("kind")
	dims, innermost := vector.Dims(source.Type()), m.strategy == "inner-reduction"
	var reduced, kept []int64
	for _, i := range e.count(int64(len(dims))) {
		if slices.Contains(op.Attr("reduction_dims").Ints(), i) {
			reduced = append(reduced, i)
		} else {
			kept = append(kept, i)
		}
	}
	// start is where the reduced dimensions are to be.
	order, start := slices.Concat(reduced, kept), 0
	if innermost {
		order, start = slices.Concat(kept, reduced), len(kept)
	}
	switch {
	case len(reduced) == 0:
		return e.finish(vector.Combine(&e.Builder, kind, source, acc, e.mask))
	case !slices.IsSorted(order):
		mask := e.transpose(e.mask, order...)
		return e.finish(e.reduce(e.transpose(source, order...), acc, mask, e.count(int64(start + len(reduced)))[start:]...))
	case len(dims) == 1:
		source, acc = e.reshape(source, vector.Dim{Size: 1}, dims[0]), e.broadcast(ir.Vector(ir.List[int64](1), acc.Type()), acc)
		mask := e.mask
		if mask != nil {
			mask = e.broadcast(source.Type().WithElem(ir.I1), mask)
		}
		return e.finish(e.extract(e.reduce(source, acc, mask, 1), 0))
	case len(reduced) > 1 || len(kept) > 1:
		return bits.OnesCount64(source.Type().Scalable()) <= 1 && e.finish(e.reduceFlat(dims[start:][:len(reduced)], start > 0))
	case !hasRows(source.Type()):
		return false
	case innermost:
		return e.finish(e.rows(e.zero(op.Type()), func(i int64) *ir.Value {
			row, start := e.extract(source, i), e.extract(acc, i)
			mask := e.extract(e.mask, i)
			return vector.WithMask(&e.Builder, vector.Reduction(&e.Builder, kind, row, start), mask)
		}))
	}
	for _, i := range e.count(dims[0].Size) {
		acc = vector.Combine(&e.Builder, kind, e.extract(source, i), acc, e.extract(e.mask, i))
	}
	return e.finish(acc)
}

// reduceFlat joins the reduced dimensions, which come first or last, and also the others.
func (e emitter) reduceFlat(reduced []vector.Dim, comeLast bool) *ir.Value {
	joined := func(dims []vector.Dim) vector.Dim {
		t := vector.Of(dims, ir.I1)
		return vector.Dim{Size: t.NumElements(), Scalable: t.Scalable() != 0}
	}
	acc, kept := e.op.Operand(1), vector.Dims(e.op.Type())
	if len(kept) == 0 {
		mask := e.reshape(e.mask, joined(reduced))
		return e.reduce(e.reshape(e.op.Operand(0), joined(reduced)), acc, mask, 0)
	}
	dims, at := ir.List(joined(reduced), joined(kept)), int64(0)
	if comeLast {
		dims[0], dims[1], at = dims[1], dims[0], 1
	}
	mask := e.reshape(e.mask, dims...)
	return e.reshape(e.reduce(e.reshape(e.op.Operand(0), dims...), e.reshape(acc, joined(kept)), mask, at), kept...)
}
