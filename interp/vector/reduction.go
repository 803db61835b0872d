package vector

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
)

// run does a job with the op's kind and mask.
func run(f *interp.Frame, job reduce.Job) {
	if kind := f.Site.Op.Enum("kind"); kind != "add" {
		job.Combine, _ = scalar.Combiner(kind, job.Acc.Type())
	}
	job.Mask = maskOf(f)
	job.Run(f.Machine)
}

func reduction(f *interp.Frame, op *ir.Op) interp.Value {
	_, start := scalar.Combiner(op.Enum("kind"), op.Type())
	if op.Input("acc") != nil {
		start = f.Operand(1)
	}
	source, total := f.Array(0), f.Splat(op.Type(), nil, start)
	run(f, reduce.Job{Result: total, Acc: total.Broadcast(source.Shape), X: source})
	return total.Get()
}

func multiReduction(f *interp.Frame, op *ir.Op) interp.Value {
	total := f.Clone(f.AsArray(1))
	run(f, reduce.Over(total, f.Array(0), op.Attr("reduction_dims").Ints()...))
	return valueOf(total, op.Type())
}

func contract(f *interp.Frame, op *ir.Op) interp.Value {
	total := f.Clone(f.AsArray(2))
	operands := []*interp.Array{f.Array(0), f.Array(1), total}
	space := make([]int64, len(op.Attr("iterator_types").Elems()))
	dims := make([][]int64, len(operands))
	for i, m := range op.Attr("indexing_maps").Elems() {
		dims[i] = ir.Each(m.Map().Results, func(dim *affine.Expr) int64 { return dim.Value })
		for place, dim := range dims[i] {
			space[dim] = operands[i].Shape[place]
		}
	}
	view := func(i int) *interp.Array {
		return scalar.Op(scalar.Widen).Convert(f.Machine, operands[i], total.Type()).Spread(space, dims[i]...)
	}
	run(f, reduce.Job{Result: total, Acc: view(2), X: view(0), Y: view(1)})
	return valueOf(total, op.Type())
}

func outerProduct(f *interp.Frame, op *ir.Op) *interp.Array {
	shape := op.Type().Shape()
	x, y := f.Array(0).Spread(shape, 0), f.AsArray(1).Broadcast(shape)
	if op.Input("acc") == nil {
		multiply, _ := scalar.Combiner("mul", x.Type())
		return multiply.Map(f.Machine, x, y)
	}
	total := f.Clone(f.Array(2))
	run(f, reduce.Job{Result: total, Acc: total, X: x, Y: y})
	return total
}

func scan(f *interp.Frame, op *ir.Op) {
	source, dim := f.Array(0), int(op.Attr("reduction_dim").Int64())
	combine, _ := scalar.Combiner(op.Enum("kind"), source.Type())
	others := interp.Others(len(source.Shape), int64(dim))
	slice := func(a *interp.Array, i int64) *interp.Array { return a.Range(dim, i, 1).Pick(others...) }
	result, running, lag := f.NewArray(source.Type(), slices.Clone(source.Shape)), f.Array(1), int64(1)
	if op.Attr("inclusive").Bool() {
		running, lag = slice(source, 0), 0
	}
	for i := range source.Shape[dim] {
		if i > 0 {
			running = combine.Map(f.Machine, running, slice(source, i-lag))
		}
		f.Copy(slice(result, i), running)
	}
	f.Give(result.Value(), running.Value())
}
