// Package reduce owns the loop behind reductions, poolings, convolutions and
// matrix products. Each of those is a few views over one iteration space.
package reduce

import (
	"mlirplay/core/dialect/quant"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// Job folds a term into an accumulator at each point of a space. Acc, X, Y and
// Mask have the shape of that space, and all but Mask one element type.
type Job struct {
	// Acc is a view of Result that repeats along the dimensions to be reduced.
	Result, Acc *interp.Array
	// The term is X, or X * Y if Y is set.
	X, Y *interp.Array
	// Combine folds a term in. If it is nil, terms are added.
	Combine scalar.Op
	// Checked makes it undefined for a sum or product of integers to overflow.
	Checked bool
	// Mask, if set, selects the points that count.
	Mask *interp.Array
}

// Over returns the job that reduces some dimensions of x into result, which has the others.
func Over(result, x *interp.Array, reduced ...int64) Job {
	return Job{Result: result, Acc: result.Spread(x.Shape, interp.Others(len(x.Shape), reduced...)...), X: x}
}

// Run does the job. Terms reach each accumulator in row-major order, provided
// that no two dimensions of Acc overlap.
func (j Job) Run(m *interp.Machine) {
	t := quant.Storage(j.Acc.Type())
	addOp, mulOp := scalar.Op(scalar.Add), scalar.Op(scalar.Mul)
	if t.IsFloat() {
		addOp, mulOp = scalar.AddF, scalar.MulF
	} else if j.Checked {
		addOp, mulOp = scalar.Checked(num.Int.AddOverflow), scalar.Checked(num.Int.MulOverflow)
	}
	if j.Combine != nil {
		addOp = j.Combine
	} else if j.Y == nil && fastRow(t, j.Checked) != nil {
		j.Y = m.Splat(j.Acc.Type(), j.X.Shape, one(t))
	}
	add, mul := addOp.Kernel(m, t, 2), mulOp.Kernel(m, t, 2)
	var fast row
	if j.Combine == nil && j.Y != nil && j.Mask == nil && j.Acc.Buf.IsClean() && j.X.Buf.IsClean() && j.Y.Buf.IsClean() {
		fast = fastRow(t, j.Checked)
	}
	views := j.views(m)
	m.Rows(views[0].Shape, views, func(at, step []int64, count int64) {
		var done int64
		if fast != nil {
			done = fast(j.Acc.Buf.Bytes, j.X.Buf.Bytes, j.Y.Buf.Bytes, (*[3]int64)(at), (*[3]int64)(step), count)
		}
		for n := done; n < count; n++ {
			j.point(m, add, mul, at, step, n)
		}
	})
}

func one(t *ir.Type) interp.Value {
	if t.IsFloat() {
		return interp.FloatOf(t, 1)
	}
	return interp.IntOf(t, 1)
}

// views lists Acc, X, Y and Mask, with the dimension that makes the best rows moved last.
func (j *Job) views(m *interp.Machine) []*interp.Array {
	views := []*interp.Array{j.Acc, j.X}
	for _, view := range []*interp.Array{j.Y, j.Mask} {
		if view != nil {
			views = append(views, view)
		}
	}
	best, bestScore := int64(-1), int64(0)
	for dim, size := range j.Acc.Shape {
		const longEnough = 64
		score := min(size, longEnough)
		for _, view := range views {
			m.SameShape(j.Acc.Shape, view.Shape)
			if stride := view.Strides[dim]; stride == 0 || stride == 1 {
				score += score / 2
			}
		}
		if (j.Acc.Strides[dim] != 0 || dim == len(j.Acc.Shape)-1) && score > bestScore {
			best, bestScore = int64(dim), score
		}
	}
	if best < 0 {
		return views
	}
	order := append(interp.Others(len(j.Acc.Shape), best), best)
	return ir.Each(views, func(view *interp.Array) *interp.Array { return view.Pick(order...) })
}

// point folds in the term at place n of a row.
func (j *Job) point(m *interp.Machine, add, mul *interp.Kernel, at, step []int64, n int64) {
	read := func(a *interp.Array, i int) interp.Value { return a.Elem.Read(a.Buf, at[i]+n*step[i]) }
	position := at[0] + n*step[0]
	apply := func(k *interp.Kernel, x, y interp.Value) interp.Value {
		operands := [3]interp.Value{x, y}
		v, fault := m.Apply(k, &operands)
		if fault != nil {
			panic(m.Broken(k, fault, &operands, interp.Unravel(position/j.Acc.Elem.Size, j.Result.Shape)))
		}
		return v
	}
	term := read(j.X, 1)
	if j.Mask != nil {
		if active := read(j.Mask, len(at)-1); active.Ref != nil {
			term = active
		} else if active.Bits == 0 {
			return
		}
	}
	if j.Y != nil {
		term = apply(mul, term, read(j.Y, 2))
	}
	j.Acc.Elem.Write(j.Acc.Buf, position, apply(add, read(j.Acc, 0), term))
}
