package vectorlower

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// side is an operand of a contraction, with the loop that each of its dimensions follows.
type side struct {
	*ir.Value
	loops []int64
}

func (s side) dimOf(loop int64) int { return slices.Index(s.loops, loop) }

func (s side) has(loop int64) bool { return s.dimOf(loop) >= 0 }

// contraction is a vector.contract that is being lowered.
type contraction struct {
	emitter
	lhs, rhs, acc side
	space         []vector.Dim
	// summed lists the reduction loops.
	summed []int64
}

func (s Settings) lowerContract(e emitter, op *ir.Op) bool {
	c := contraction{emitter: e, space: vector.IterationSpace(op)}
	for i, s := range ir.List(&c.lhs, &c.rhs, &c.acc) {
		*s = side{op.Operand(i), ir.Each(op.Attr("indexing_maps").Elems()[i].Map().Results, func(dim *affine.Expr) int64 { return dim.Value })}
	}
	for loop, iterator := range op.Attr("iterator_types").Elems() {
		if iterator.EnumText() == "reduction" {
			c.summed = append(c.summed, int64(loop))
		}
	}
	if s.Contract == "outerproduct" && c.asOuterProducts() {
		return true
	}
	if elem := op.Type().Elem(); c.lhs.Type().Elem() != elem || c.rhs.Type().Elem() != elem || op.Enum("kind") != "add" {
		return false
	}
	return e.mask == nil && (s.Contract == "dot" && c.asDots() || s.Contract == "llvmintr" && c.asIntrinsic() || s.Contract == "parallelarith" && c.asElementwise()) || c.peel()
}

// asProduct reports whether c multiplies a matrix by a matrix or a vector. It then
// returns the loop that is summed over, and the factors in the order of the result's dimensions.
func (c contraction) asProduct() (k int64, first, second side, ok bool) {
	k, first, second = c.summed[0], c.lhs, c.rhs
	rank := len(c.acc.loops)
	if len(c.summed) != 1 || rank != len(c.space)-1 || rank == 0 || rank > 2 || c.acc.has(k) || len(first.loops)+len(second.loops) != rank+2 {
		return k, first, second, false
	}
	if !first.has(c.acc.loops[0]) {
		first, second = second, first
	}
	// MLIR knows a product of matrices only with its loops as m, n, k.
	return k, first, second, len(first.loops) == 2 && (rank == 1 || k == 2 && c.lhs.has(0))
}

// arranged returns a factor with a loop as its dimension dim, if it is a matrix.
func (c contraction) arranged(s side, loop int64, dim int) *ir.Value {
	if len(s.loops) == 2 && s.loops[dim] != loop {
		return c.transpose(s.Value, 1, 0)
	}
	return s.Value
}

func (c contraction) asDots() bool {
	k, first, second, ok := c.asProduct()
	t := c.op.Type()
	if !ok || k == 0 || t.Scalable() != 0 {
		return false
	}
	lhs, rhs := c.arranged(first, k, 1), c.arranged(second, k, 1)
	result, columns := c.zero(t), []*ir.Value{}
	var row *ir.Value
	for _, i := range c.count(t.NumElements()) {
		position := vector.Delinear(i, t.Shape())
		column := rhs
		if t.Rank() == 1 || position[1] == 0 {
			row = c.extract(lhs, position[0])
		}
		if t.Rank() == 2 {
			if position[0] == 0 {
				columns = append(columns, c.extract(rhs, position[1]))
			}
			column = columns[position[1]]
		}
		result = c.insert(vector.Reduction(&c.Builder, "add", c.arith("mul", row, column), nil), result, position...)
	}
	return c.finish(c.arith("add", result, c.acc.Value))
}

// arith builds an "add" or a "mul" of integers or floats.
func (e emitter) arith(name string, x, y *ir.Value) *ir.Value {
	if x.Type().Elem().IsFloat() {
		return arith.Binary(&e.Builder, "arith."+name+"f", x, y)
	}
	return arith.Binary(&e.Builder, "arith."+name+"i", x, y)
}

func (c contraction) asOuterProducts() bool {
	k, first, second, ok := c.asProduct()
	from, to := c.lhs.Type().Elem(), c.op.Type().Elem()
	if !ok || c.space[k].Scalable || from != to && (from.Kind() != to.Kind() || from.Width() >= to.Width()) {
		return false
	}
	var lhs, rhs *ir.Value
	if second.Value == c.lhs.Value && first.dimOf(k) == 0 {
		rhs, lhs = c.arranged(second, k, 0), first.Value
	} else {
		lhs, rhs = c.arranged(first, k, 0), c.arranged(second, k, 0)
	}
	mask, result := c.mask, c.acc.Value
	if k != 0 {
		mask = c.transpose(mask, append(ir.List(k), c.acc.loops...)...)
	}
	for _, i := range c.count(c.space[k].Size) {
		x, y := c.extract(lhs, i), c.extract(rhs, i)
		operands := ir.List(c.widened(x), c.widened(y), result)
		lanes := c.extract(mask, i)
		result = vector.WithMask(&c.Builder, c.ValueWith("vector.outerproduct", result.Type(), operands, ir.With("kind", c.op.Attr("kind"))), lanes)
	}
	return c.finish(result)
}

// widened gives part of a factor the element type of the result.
func (c contraction) widened(v *ir.Value) *ir.Value {
	switch t := v.Type().WithElem(c.op.Type().Elem()); {
	case t == v.Type():
		return v
	case t.Elem().IsFloat():
		return c.Value("arith.extf", t, v)
	default:
		return c.Value("arith.extsi", t, v)
	}
}

func (c contraction) asIntrinsic() bool {
	k, first, _, ok := c.asProduct()
	t := c.op.Type()
	if !ok || len(c.space) != 3 || t.Scalable() != 0 || c.space[k].Scalable || t.Elem() == ir.Index {
		return false
	}
	lhs, rhs := c.arranged(c.lhs, k, 1), c.arranged(c.rhs, k, 0)
	lhs, rhs = c.flatten(lhs), c.flatten(rhs)
	// The intrinsic reads columns first, so it sees both factors transposed.
	product := c.reshape(c.ValueWith("llvm.intr.matrix.multiply", ir.Vector(ir.List(t.NumElements()), t.Elem()), ir.List(rhs, lhs),
		size("lhs_rows", c.space[1].Size), size("lhs_columns", c.space[k].Size), size("rhs_columns", c.space[0].Size)), c.space[:2]...)
	if !first.has(0) {
		product = c.transpose(product, 1, 0)
	}
	return c.finish(c.arith("add", c.acc.Value, product))
}

// asElementwise applies if every sum has one term.
func (c contraction) asElementwise() bool {
	if slices.ContainsFunc(c.summed, func(loop int64) bool { return c.space[loop] != vector.Dim{Size: 1} }) || len(c.summed)+len(c.acc.loops) != len(c.space) {
		return false
	}
	factors := ir.List(c.lhs, c.rhs)
	for i, s := range factors {
		if added := slices.DeleteFunc(slices.Clone(c.acc.loops), s.has); len(added) > 0 {
			loops := append(added, s.loops...)
			factors[i] = side{c.broadcast(vector.Of(iface.Pick(c.space, loops), s.Type().Elem()), s.Value), loops}
		}
	}
	for i, s := range factors {
		order := append(slices.DeleteFunc(slices.Clone(s.loops), c.acc.has), c.acc.loops...)
		factors[i].Value = c.transpose(s.Value, ir.Each(order, func(loop int64) int64 { return int64(s.dimOf(loop)) })...)
	}
	for i, s := range factors {
		factors[i].Value = c.extract(s.Value, make([]int64, len(s.loops)-len(c.acc.loops))...)
	}
	return c.finish(c.multiplyInto("add", factors[0].Value, factors[1].Value, c.acc.Value, nil))
}

// peel unrolls one loop: first one that both factors and the result have, then
// one of a single factor, and last one that is summed over.
func (c contraction) peel() bool {
	loop, shared := int64(-1), func(loop int64) bool { return c.lhs.has(loop) && c.rhs.has(loop) }
	for i := range int64(len(c.space)) {
		if loop < 0 && shared(i) && !slices.Contains(c.summed, i) {
			loop = i
		}
	}
	for _, i := range slices.Concat(c.lhs.loops, c.rhs.loops) {
		if loop < 0 && !shared(i) {
			loop = i
		}
	}
	chained, loop := loop < 0, max(loop, 0)
	if chained && len(c.space) == 1 {
		sum := vector.Reduction(&c.Builder, "add", c.arith("mul", c.lhs.Value, c.rhs.Value), c.acc.Value)
		return c.finish(vector.WithMask(&c.Builder, sum, c.mask))
	}
	lanes := side{c.mask, c.count(int64(len(c.space)))}
	for _, s := range ir.List(c.lhs, c.rhs, c.acc, lanes) {
		if s.Value != nil && s.has(loop) && s.Type().Scalable()&(2<<s.dimOf(loop)-1) != 0 {
			return false
		}
	}
	if !chained && !c.acc.has(loop) && c.space[loop].Size != 1 || chained && c.acc.has(loop) {
		return false
	}
	rewrite.Unrolled(c.op, slices.Sorted(slices.Values(vector.Of(c.space, ir.I1).Shape()))[1:]) // refuses now what all the loops would come to
	result, attrs := c.acc.Value, c.without(loop)
	if !chained {
		result = c.zero(result.Type())
	}
	for _, i := range c.count(c.space[loop].Size) {
		operands := ir.Each(ir.List(c.lhs, c.rhs, c.acc, lanes), func(s side) *ir.Value { return c.sliceAt(s.Value, s.dimOf(loop), i) })
		if chained {
			operands[2] = result
		}
		part := vector.WithMask(&c.Builder, c.ValueWith("vector.contract", operands[2].Type(), operands[:3], attrs...), operands[3])
		result = c.storeAt(part, result, c.acc.dimOf(loop), i)
	}
	return c.finish(result)
}

// without returns the attributes of the contraction less one loop.
func (c contraction) without(loop int64) []ir.Named {
	maps := ir.ArrayOf(ir.List(c.lhs, c.rhs, c.acc), func(s side) *ir.Attr {
		var kept []int64
		for _, i := range s.loops {
			if i > loop {
				kept = append(kept, i-1)
			} else if i < loop {
				kept = append(kept, i)
			}
		}
		return ir.AffineMap(affine.Projection(len(c.space)-1, kept))
	})
	iterators := slices.Delete(slices.Clone(c.op.Attr("iterator_types").Elems()), int(loop), int(loop)+1)
	return ir.List(ir.With("indexing_maps", maps), ir.With("iterator_types", ir.Array(iterators...)))
}

// sliceAt builds v without dimension dim, at place i in it. If dim is -1, that is v.
func (e emitter) sliceAt(v *ir.Value, dim int, i int64) *ir.Value {
	switch {
	case v == nil || dim < 0:
		return v
	case dim == 0:
		return e.extract(v, i)
	}
	t := vector.Of(slices.Delete(vector.Dims(v.Type()), dim, dim+1), v.Type().Elem())
	return e.rows(e.zero(t), func(row int64) *ir.Value { return e.sliceAt(e.extract(v, row), dim-1, i) })
}

// storeAt is the reverse of sliceAt.
func (e emitter) storeAt(v, dest *ir.Value, dim int, i int64) *ir.Value {
	switch {
	case dim < 0:
		return v
	case dim == 0:
		return e.insert(v, dest, i)
	}
	for _, row := range e.count(dest.Type().Shape()[0]) {
		old := e.extract(dest, row)
		dest = e.insert(e.storeAt(e.extract(v, row), old, dim-1, i), dest, row)
	}
	return dest
}

// multiplyInto combines the product of x and y with acc. That and mask may be nil.
func (e emitter) multiplyInto(kind string, x, y, acc, mask *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case acc == nil:
		return e.arith("mul", x, y)
	case kind != "add" || !t.IsVector() || !t.Elem().IsFloat():
		return vector.Combine(&e.Builder, kind, e.arith("mul", x, y), acc, mask)
	}
	fused := e.Value("vector.fma", x.Type(), x, y, acc)
	if mask == nil {
		return fused
	}
	return arith.Select(&e.Builder, mask, fused, acc)
}

func lowerOuterProduct(e emitter, op *ir.Op) bool {
	lhs, rhs, acc, kind := op.Operand(0), op.Operand(1), op.Input("acc"), op.Enum("kind")
	if !rhs.Type().IsVector() {
		return e.finish(e.multiplyInto(kind, lhs, e.broadcast(lhs.Type(), rhs), acc, e.mask))
	}
	return hasRows(op.Type()) && e.finish(e.rows(e.zero(op.Type()), func(i int64) *ir.Value {
		return e.multiplyInto(kind, e.broadcast(rhs.Type(), e.extract(lhs, i)), rhs, e.extract(acc, i), e.extract(e.mask, i))
	}))
}
