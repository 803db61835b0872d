package vectorlower

import (
	"mlirplay/core/affine"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
)

// lowerShapeCast moves the elements in the largest pieces that both shapes keep together.
func lowerShapeCast(e emitter, op *ir.Op) bool {
	source := op.Operand(0)
	if op.Type().Scalable() != 0 {
		return lowerScalableCast(e, op)
	}
	// from and to lose the trailing sizes that they share.
	from, to := source.Type().Shape(), op.Type().Shape()
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if len(from) == 0 || len(to) == 0 {
		piece := e.extract(source, make([]int64, len(from))...)
		return e.finish(e.insert(piece, e.poison(op.Type()), make([]int64, len(to))...))
	}
	inner, outer := len(from)-1, len(to)-1
	result, step := e.poison(op.Type()), affine.GCD(from[inner], to[outer])
	if step == 1 {
		for _, i := range e.count(ir.Product(from)) {
			result = e.insert(e.extract(source, vector.Delinear(i, from)...), result, vector.Delinear(i, to)...)
		}
		return e.finish(result)
	}
	sizes := append(ir.List(step), source.Type().Shape()[len(from):]...)
	offsets := func(first int64) []int64 { return append(ir.List(first), make([]int64, len(sizes)-1)...) }
	empty := e.poison(vector.Inner(op.Type(), outer))
	var taken, filled *ir.Value
	for _, i := range e.count(ir.Product(from) / step) {
		read, written := vector.Delinear(i*step, from), vector.Delinear(i*step, to)
		if read[inner] == 0 {
			taken = e.extract(source, read[:inner]...)
		}
		if written[outer] == 0 {
			filled = empty
		}
		filled = vector.InsertSlice(&e.Builder, vector.ExtractSlice(&e.Builder, taken, offsets(read[inner]), sizes), filled, offsets(written[outer]))
		if written[outer]+step == to[outer] {
			result = e.insert(filled, result, written[:outer]...)
		}
	}
	return e.finish(result)
}

// lowerScalableCast applies if just the last dimensions are scalable, and one divides the other.
func lowerScalableCast(e emitter, op *ir.Op) bool {
	source, t := op.Operand(0), op.Type()
	from, to := source.Type().Shape(), t.Shape()
	inner, outer := len(from)-1, len(to)-1
	step := min(from[inner], to[outer])
	if source.Type().Scalable() != 1<<inner || t.Scalable() != 1<<outer || max(from[inner], to[outer])%step != 0 {
		return false
	}
	row := func(v *ir.Value, position []int64) *ir.Value {
		if len(position) == 0 {
			return v
		}
		return e.extract(v, position...)
	}
	at := func(position []int64) ir.Named { return ir.With("pos", ir.Integer(ir.I64, position[len(position)-1])) }
	result := e.poison(t)
	var taken, filled *ir.Value
	for _, i := range e.count(t.NumElements() / step) {
		read, written := vector.Delinear(i*step, from), vector.Delinear(i*step, to)
		if read[inner] == 0 {
			taken = row(source, read[:inner])
		}
		piece := taken
		if step < from[inner] {
			piece = e.ValueWith("vector.scalable.extract", ir.ScalableVector(ir.List(step), 1, t.Elem()), ir.List(taken), at(read))
		}
		if step < to[outer] {
			if written[outer] == 0 {
				filled = row(result, written[:outer])
			}
			piece = e.ValueWith("vector.scalable.insert", filled.Type(), ir.List(piece, filled), at(written))
		}
		if filled = piece; written[outer]+step == to[outer] {
			result = e.insert(filled, result, written[:outer]...)
		}
	}
	return e.finish(result)
}
