// Package linalgloops owns the passes that turn structured ops on buffers into loops.
package linalgloops

import (
	"slices"

	"mlirplay/core/affine"
	affineops "mlirplay/core/dialect/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/linalg"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes.
var (
	Loops    = passes.Def{Name: "convert-linalg-to-loops", Run: style{nest: sequentialNest}.run}
	Parallel = passes.Def{Name: "convert-linalg-to-parallel-loops", Run: style{nest: parallelNest}.run}
	Affine   = passes.Def{Name: "convert-linalg-to-affine-loops", Run: style{nest: affineNest, affine: true}.run}
)

// style is a kind of loop, with the loads and stores that go with it.
type style struct {
	// nest builds loops from 0 by 1 up to each size.
	nest   func(b *ir.Builder, sizes []iface.Mixed, reduces []bool, body func(ivs []*ir.Value))
	affine bool
}

func (s style) run(rw *rewrite.Rewriter, op *ir.Op) error {
	patterns := append(rewrite.CanonicalOf("memref.dim tensor.dim affine.apply"), rewrite.On("LinalgOp", "LinalgToLoops", s.lower))
	rw.Greedy(op, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), Local: true})
	return nil
}

func (s style) lower(rw *rewrite.Rewriter, op *ir.Op) bool {
	if !linalg.OnBuffers(op) {
		return false
	}
	b, nest := &rw.Builder, linalg.NestOf(op)
	// All the sizes are read, as MLIR does; the driver erases those that go unused.
	shapes := ir.Each(op.Operands(), func(v *ir.Value) []iface.Mixed { return memref.Sizes(b, v) })
	extents, _ := nest.Extents()
	sizes := ir.Each(extents, func(e linalg.Extent) iface.Mixed { return shapes[e.Operand][e.Dim] })
	s.nest(b, sizes, nest.Reduces, func(ivs []*ir.Value) { s.iteration(b, op, nest, ivs) })
	return rw.Erase(op)
}

// iteration loads an element of each operand, runs the body, and stores what it yields.
func (s style) iteration(b *ir.Builder, op *ir.Op, nest linalg.Nest, ivs []*ir.Value) {
	var mapping ir.Mapping
	for i, operand := range op.Operands() {
		if operand.Type().IsMemRef() {
			operand = s.access(b, "load", ir.List(operand), subscripts(b, nest.Maps[i], ivs)).Result()
		}
		mapping.Map(op.Body().Arg(i), operand)
	}
	first := len(linalg.Inputs(op))
	places := ir.Each(nest.Maps[first:], func(m *affine.Map) []*ir.Value { return subscripts(b, m, ivs) })
	for inner := op.Body().First(); inner != op.Body().Last(); inner = inner.Next() {
		if inner.Is("linalg.index") {
			mapping.Map(inner.Result(), ivs[inner.Attr("dim").Int64()])
		} else {
			b.Clone(inner, &mapping)
		}
	}
	for i, value := range mapping.Values(op.Body().Last().Operands()) {
		s.access(b, "store", ir.List(value, op.Operand(first+i)), places[i])
	}
}

// access builds a load or a store. The buffer is the last of its leading operands.
func (s style) access(b *ir.Builder, kind string, leading, indices []*ir.Value) *ir.Op {
	var results []*ir.Type
	if kind == "load" {
		results = ir.List(leading[0].Type().Elem())
	}
	if s.affine {
		return b.Op("affine."+kind, results, append(leading, indices...), ir.With("map", ir.AffineMap(affine.Identity(len(indices)))))
	}
	return b.Op("memref."+kind, results, append(leading, indices...))
}

// subscripts applies each result of a map to the loops that it uses.
func subscripts(b *ir.Builder, m *affine.Map, ivs []*ir.Value) []*ir.Value {
	return ir.Each(m.Results, func(e *affine.Expr) *ir.Value {
		switch e.Kind {
		case affine.KindDim:
			return ivs[e.Value]
		case affine.KindConst:
			return arith.Index(b, e.Value)
		}
		var used []*ir.Value
		dims := make([]*affine.Expr, len(ivs))
		for loop, iv := range ivs {
			if dims[loop] = affine.Dim(len(used)); e.UsesDim(loop) {
				used = append(used, iv)
			}
		}
		return affineops.Apply(b, affine.NewMap(len(used), 0, e.Replace(dims, nil)), used...)
	})
}

func bounds(b *ir.Builder, sizes []iface.Mixed) (lower, upper, steps []*ir.Value) {
	for _, size := range sizes {
		lower, upper, steps = append(lower, arith.Index(b, 0)), append(upper, arith.IndexValue(b, size)), append(steps, arith.Index(b, 1))
	}
	return lower, upper, steps
}

func sequentialNest(b *ir.Builder, sizes []iface.Mixed, _ []bool, body func([]*ir.Value)) {
	lower, upper, steps := bounds(b, sizes)
	scf.Nest(b, lower, upper, steps, body)
}

// parallelNest makes one scf.parallel of each run of loops that do not reduce.
func parallelNest(b *ir.Builder, sizes []iface.Mixed, reduces []bool, body func([]*ir.Value)) {
	lower, upper, steps := bounds(b, sizes)
	var nest func(ivs []*ir.Value)
	nest = func(ivs []*ir.Value) {
		start := len(ivs)
		inner := func(more []*ir.Value) { nest(slices.Concat(ivs, more)) }
		switch length := slices.Index(append(slices.Clone(reduces[start:]), true), true); {
		case start == len(sizes):
			body(ivs)
		case length == 0:
			scf.Nest(b, lower[start:start+1], upper[start:start+1], steps[start:start+1], inner)
		default:
			scf.Parallel(b, lower[start:start+length], upper[start:start+length], steps[start:start+length], inner)
		}
	}
	nest(nil)
}

func affineNest(b *ir.Builder, sizes []iface.Mixed, _ []bool, body func([]*ir.Value)) {
	constant := func(value int64) affineops.Bound {
		return affineops.Bound{Map: affine.NewMap(0, 0, affine.Const(value))}
	}
	var nest func(ivs []*ir.Value)
	nest = func(ivs []*ir.Value) {
		if len(ivs) == len(sizes) {
			body(ivs)
			return
		}
		size := sizes[len(ivs)]
		upper := constant(size.Number)
		if size.Value != nil {
			upper = affineops.Bound{Map: affine.NewMap(0, 1, affine.Symbol(0)), Operands: ir.List(size.Value)}
		}
		affineops.For(b, constant(0), upper, 1, func(iv *ir.Value) { nest(append(slices.Clip(ivs), iv)) })
	}
	nest(nil)
}
