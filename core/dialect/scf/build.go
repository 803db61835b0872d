package scf

import "mlirplay/core/ir"

// For builds a loop. body returns the values to carry on with.
func For(b *ir.Builder, lower, upper, step *ir.Value, inits []*ir.Value, body func(iv *ir.Value, carried []*ir.Value) []*ir.Value) *ir.Op {
	types := ir.TypesOf(inits)
	op := b.Op("scf.for", types, append(ir.List(lower, upper, step), inits...))
	b.Fill(op.Region(0), append(ir.List(lower.Type()), types...), func(args []*ir.Value) {
		b.Do("scf.yield", body(args[0], args[1:])...)
	})
	return op
}

// Nest builds loops inside one another, which carry nothing.
func Nest(b *ir.Builder, lower, upper, steps []*ir.Value, body func(ivs []*ir.Value)) {
	ivs := make([]*ir.Value, len(lower))
	var nest func(depth int)
	nest = func(depth int) {
		if depth == len(ivs) {
			body(ivs)
			return
		}
		For(b, lower[depth], upper[depth], steps[depth], nil, func(iv *ir.Value, _ []*ir.Value) []*ir.Value {
			ivs[depth] = iv
			nest(depth + 1)
			return nil
		})
	}
	nest(0)
}

// Parallel builds a parallel loop without reductions.
func Parallel(b *ir.Builder, lower, upper, steps []*ir.Value, body func(ivs []*ir.Value)) *ir.Op {
	op := b.Grouped("scf.parallel", nil, ir.List(lower, upper, steps, nil))
	b.Fill(op.Region(0), ir.TypesOf(lower), func(ivs []*ir.Value) {
		body(ivs)
		b.Do("scf.reduce")
	})
	return op
}

// If builds a conditional. Each arm returns what it yields; otherwise may be nil.
func If(b *ir.Builder, types []*ir.Type, condition *ir.Value, then, otherwise func() []*ir.Value) *ir.Op {
	op := b.Op("scf.if", types, ir.List(condition))
	for i, arm := range ir.List(then, otherwise) {
		if arm != nil {
			b.Fill(op.Region(i), nil, func([]*ir.Value) { b.Do("scf.yield", arm()...) })
		}
	}
	return op
}

// WithoutOutputs builds a forall like op that shares no tensors. Its region is empty.
func WithoutOutputs(b *ir.Builder, op *ir.Op) *ir.Op {
	groups := ir.Each(forallBounds[:], func(part string) []*ir.Value { return op.Group("dynamic" + part) })
	return b.Grouped(op.Name(), nil, append(groups, nil), append(op.Attrs(), ir.With(ir.OperandSegments, nil))...)
}
