// Package vectorlower owns the rewrites of vector ops into simpler vector ops:
// lower-vector-mask, lower-vector-multi-reduction, and the patterns that leave
// only what LLVM has an instruction for.
//
// Most take off one leading dimension, and leave the rest to the greedy driver.
package vectorlower

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Settings choose among the ways to prepare vectors for LLVM.
type Settings struct {
	// Contract is "dot", "llvmintr", "outerproduct" or "parallelarith".
	Contract string
	// Transpose is "eltwise", "llvmintr", "shuffle1d" or "shuffle16x16".
	Transpose string
	// NarrowLanes compares lane numbers as i32 rather than i64.
	NarrowLanes bool
}

// LaneType returns the type in which masks compare lane numbers.
func (s Settings) LaneType() *ir.Type {
	if s.NarrowLanes {
		return ir.I32
	}
	return ir.I64
}

// Patterns returns the rewrites that come before the conversion to LLVM.
func (s Settings) Patterns() []rewrite.Pattern {
	tidying := slices.DeleteFunc(rewrite.CanonicalOf("vector"), func(p rewrite.Pattern) bool {
		return !slices.Contains(ir.List("JoinTransposes", "KnownMask", "SettleMask", "SliceOfConstantMask"), p.Name)
	})
	return append(tidying,
		on("vector.bitcast vector.interleave vector.deinterleave", "UnrollRows", unrollRows),
		on("vector.broadcast", "LowerBroadcast", lowerBroadcast),
		on("vector.constant_mask", "LowerConstantMask", lowerConstantMask),
		on("vector.contract", "LowerContract", s.lowerContract),
		on("vector.create_mask", "LowerCreateMask", s.lowerCreateMask),
		on("vector.extract_strided_slice", "LowerExtractSlice", lowerExtractSlice),
		on("vector.fma", "UnrollFMA", unrollFMA),
		on("vector.from_elements", "UnrollFromElements", unrollFromElements),
		on("vector.gather", "UnrollGather", unrollGather),
		on("vector.insert_strided_slice", "LowerInsertSlice", lowerInsertSlice),
		on("vector.outerproduct", "LowerOuterProduct", lowerOuterProduct),
		on("vector.shape_cast", "LowerShapeCast", lowerShapeCast),
		on("vector.step", "LowerStep", lowerStep),
		on("vector.to_elements", "UnrollToElements", unrollToElements),
		on("vector.transfer_read vector.transfer_write", "TransferAsAccess", transferAsAccess),
		on("vector.transfer_read vector.transfer_write", "MaskOutOfBounds", maskOutOfBounds),
		on("vector.transpose", "LowerTranspose", s.lowerTranspose),
		on("arith.select", "SelectAsBroadcast", selectAsBroadcast))
}

// emitter builds what takes the place of an op, and of the vector.mask around it.
type emitter struct {
	*rewrite.Rewriter
	op *ir.Op
	// mask is that of the vector.mask around op, or nil.
	mask *ir.Value
}

func on(root, name string, lower func(e emitter, op *ir.Op) bool) rewrite.Pattern {
	return rewrite.On(root, name, func(rw *rewrite.Rewriter, op *ir.Op) bool {
		rw.At(op).Point = ir.Before(vector.Outermost(op))
		return lower(emitter{rw, op, vector.MaskAround(op)}, op)
	})
}

// finish replaces the op.
func (e emitter) finish(values ...*ir.Value) bool {
	return e.Replace(vector.Outermost(e.op), values...)
}

// extract gives nil for nil, which suits optional operands.
func (e emitter) extract(v *ir.Value, position ...int64) *ir.Value {
	if v == nil {
		return nil
	}
	return vector.Extract(&e.Builder, v, vector.At(position...))
}

func (e emitter) insert(v, dest *ir.Value, position ...int64) *ir.Value {
	return vector.Insert(&e.Builder, v, dest, vector.At(position...))
}

func (e emitter) poison(t *ir.Type) *ir.Value { return e.Value("ub.poison", t) }

// zero builds a vector to insert into. It is poison if arith has no zero of the type.
func (e emitter) zero(t *ir.Type) *ir.Value {
	switch elem := t.Elem(); {
	case elem.IsFloat():
		return arith.Float(&e.Builder, t, 0)
	case elem.IsIntOrIndex():
		return arith.Int(&e.Builder, t, 0)
	}
	return e.poison(t)
}

func (e emitter) broadcast(t *ir.Type, v *ir.Value) *ir.Value {
	return e.Value("vector.broadcast", t, v)
}

// reshape builds a shape_cast to other dimensions. It gives nil for nil.
func (e emitter) reshape(v *ir.Value, dims ...vector.Dim) *ir.Value {
	if v == nil {
		return nil
	}
	return e.Value("vector.shape_cast", vector.Of(dims, v.Type().Elem()), v)
}

func (e emitter) flatten(v *ir.Value) *ir.Value {
	return e.reshape(v, vector.Dim{Size: v.Type().NumElements()})
}

// transpose gives nil for nil.
func (e emitter) transpose(v *ir.Value, order ...int64) *ir.Value {
	if v == nil {
		return nil
	}
	return vector.Transpose(&e.Builder, v, order)
}

func (e emitter) shuffle(first, second *ir.Value, mask []int64) *ir.Value {
	t := first.Type().WithShape(append(ir.List(int64(len(mask))), first.Type().Shape()[1:]...))
	return e.ValueWith("vector.shuffle", t, ir.List(first, second), ir.With("mask", ir.DenseArray(ir.I64, mask...)))
}

// count returns 0 to n - 1, and refuses an n that is too large to unroll.
func (e emitter) count(n int64) (numbers []int64) {
	for position := range rewrite.Unrolled(e.op, ir.List(n)) {
		numbers = append(numbers, position[0])
	}
	return numbers
}

// rows inserts row(i) at each place in the first dimension of dest.
func (e emitter) rows(dest *ir.Value, row func(i int64) *ir.Value) *ir.Value {
	shape := dest.Type().Shape()
	rewrite.Unrolled(e.op, shape[:len(shape)-1]) // refuses now what the rows would come to
	for _, i := range e.count(shape[0]) {
		dest = e.insert(row(i), dest, i)
	}
	return dest
}

// hasRows reports whether a vector type is a fixed number of smaller vectors.
func hasRows(t *ir.Type) bool { return t.Rank() > 1 && t.Scalable()&1 == 0 }

func rowOf(t *ir.Type) *ir.Type { return vector.Inner(t, 1) }
