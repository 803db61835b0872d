// Package memrefexpand owns the passes that write memref ops in terms of simpler ones.
package memrefexpand

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Reshapes is memref-expand, which turns a reshape of known rank into a reinterpret_cast.
var Reshapes = passes.Def{Name: "memref-expand", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.PostOrder() {
		if op.Is("memref.reshape") && op.Operand(1).Type().NumDynamic() == 0 {
			expandReshape(rw, op)
		}
	}
	return nil
}}

func expandReshape(rw *rewrite.Rewriter, op *ir.Op) {
	b, shape := rw.At(op), op.Type().Shape()
	view := iface.Slice{Offsets: ir.List(iface.Static(0)), Sizes: make([]iface.Mixed, len(shape)), Strides: make([]iface.Mixed, len(shape))}
	stride := iface.Static(1)
	for i, n := range slices.Backward(shape) {
		var size *ir.Value
		if n == ir.Dynamic {
			if size = memref.Load(b, op.Operand(1), arith.Index(b, int64(i))); size.Type() != ir.Index {
				size = b.Value("arith.index_cast", ir.Index, size)
			}
			view.Sizes[i] = iface.Dynamic(size)
		} else {
			size, view.Sizes[i] = arith.Index(b, n), iface.Static(n)
		}
		view.Strides[i] = stride
		switch {
		case i == 0:
		case n == ir.Dynamic || stride.Value != nil:
			stride = iface.Dynamic(arith.Binary(b, "arith.muli", arith.IndexValue(b, stride), size))
		default:
			stride.Number *= n
		}
	}
	rw.ReplaceOp(op, view.Build(b, "memref.reinterpret_cast", ir.List(op.Type()), op.Operand(0)))
}

// Reallocs is expand-realloc.
var Reallocs = passes.Def{Name: "expand-realloc", New: func() passes.Pass { return new(reallocs) }}

type reallocs struct{ free bool }

func (p *reallocs) Options(o *passes.Options) { o.Bool(&p.free, "emit-deallocs", true) }

func (p *reallocs) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	for op := range root.PostOrder() {
		if op.Is("memref.realloc") {
			p.expand(rw, op)
		}
	}
	return nil
}

func (p *reallocs) expand(rw *rewrite.Rewriter, op *ir.Op) {
	b, old, t := rw.At(op), op.Operand(0), op.Type()
	oldSize, newSize := iface.Static(old.Type().Shape()[0]), iface.Merge(t.Shape(), op.Operands()[1:])[0]
	if oldSize.Number == ir.Dynamic {
		oldSize = iface.Dynamic(b.Value("memref.dim", ir.Index, old, arith.Index(b, 0)))
	}
	prefix := func(size iface.Mixed) iface.Slice {
		return iface.Slice{Offsets: ir.List(iface.Static(0)), Sizes: ir.List(size), Strides: ir.List(iface.Static(1))}
	}
	grows := arith.Compare(b, "ult", arith.IndexValue(b, oldSize), arith.IndexValue(b, newSize))
	rw.ReplaceOp(op, scf.If(b, ir.List(t), grows, func() []*ir.Value {
		grown := memref.Alloc(b, t, op.Operands()[1:], ir.With("alignment", op.Attr("alignment")))
		b.Do("memref.copy", old, memref.SubView(b, grown, prefix(oldSize), old.Type().Shape()))
		if p.free {
			b.Do("memref.dealloc", old)
		}
		return ir.List(grown)
	}, func() []*ir.Value {
		return prefix(newSize).Build(b, "memref.reinterpret_cast", ir.List(t), old).Results()
	}))
}
