package tospirv

import (
	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// A vector of one element has become a scalar by the time that these see it.
var vectorRules = []rule{
	{"vector.extract vector.insert", computed(element)},
	{"vector.shuffle vector.interleave vector.extract_strided_slice vector.insert_strided_slice", computed(rearrange)},
	{"vector.deinterleave", func(e emitter, op *ir.Op, in []*ir.Value) bool {
		t := e.convert(op.Results()[0].Type())
		return t != nil && e.Replace(op, e.shuffle(t, in[0], in[0], steps(0, 2, spirv.Lanes(t))), e.shuffle(t, in[0], in[0], steps(1, 2, spirv.Lanes(t))))
	}},
	{"vector.to_elements", func(e emitter, op *ir.Op, in []*ir.Value) bool {
		return e.Replace(op, ir.Each(op.Results(), func(result *ir.Value) *ir.Value {
			if !result.IsUsed() {
				return nil
			}
			return e.lane(in[0], int64(result.Index()))
		})...)
	}},
	{"vector.reduction", computed(reduce)},
	{"vector.load", computed(func(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
		if ptr := e.vectorAddress(op.Operand(0).Type(), t, in); ptr != nil {
			return spirv.Load(&e.Builder, ptr, e.access(op, ptr)...)
		}
		return nil
	})},
	{"vector.store", func(e emitter, op *ir.Op, in []*ir.Value) bool {
		ptr := e.vectorAddress(op.Operand(1).Type(), in[0].Type(), in[1:])
		return ptr != nil && e.Op("spirv.Store", nil, ir.List(ptr, in[0]), e.access(op, ptr)...) != nil && e.Replace(op)
	}},
	{"vector", computed(vectorFunction)},
}

func steps(first, step, count int64) (list []int64) {
	for i := range count {
		list = append(list, first+i*step)
	}
	return list
}

func i32s(name string, numbers ...int64) ir.Named {
	return ir.With(name, ir.ArrayOf(numbers, func(n int64) *ir.Attr { return ir.Integer(ir.I32, n) }))
}

func (e emitter) construct(t *ir.Type, parts []*ir.Value) *ir.Value {
	if len(parts) == 1 {
		return parts[0]
	}
	return e.Value("spirv.CompositeConstruct", t, parts...)
}

func (e emitter) lane(v *ir.Value, i int64) *ir.Value {
	if !v.Type().IsVector() {
		return v
	}
	return spirv.Extract(&e.Builder, v, i)
}

func (e emitter) insert(scalar, into *ir.Value, i int64) *ir.Value {
	return e.ValueWith("spirv.CompositeInsert", into.Type(), ir.List(scalar, into), i32s("indices", i))
}

func vectorFunction(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	switch name := shortName(op); {
	case (name == "shape_cast" || name == "bitcast") && in[0].Type() == t:
		return in[0]
	case name == "bitcast" && e.bitsOf(in[0].Type()) == e.bitsOf(t):
		return e.Value("spirv.Bitcast", t, in...)
	case name == "broadcast" && !in[0].Type().IsVector():
		return e.splat(t, in[0])
	case name == "from_elements":
		return e.construct(t, in)
	case name == "step":
		return e.construct(t, ir.Each(steps(0, 1, spirv.Lanes(t)), func(i int64) *ir.Value { return e.number(t.Elem(), i) }))
	case name == "fma":
		return e.eval(e.extended(name), in...)
	}
	return nil
}

// element extracts or inserts one. A position of -1 gives poison, so it must not be out of range in SPIR-V.
func element(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	position := iface.MixedOf(op, "static_position", "dynamic_position")
	given := in[:len(in)-len(op.Group("dynamic_position"))]
	whole := given[len(given)-1]
	switch {
	case len(position) == 1 && position[0].Is(-1):
		return e.Value("spirv.Undef", t)
	case len(position) != 1 || !whole.Type().IsVector():
		return in[0]
	}
	if i, known := position[0].Constant(); known && i >= 0 && i < spirv.Lanes(whole.Type()) {
		if len(given) == 1 {
			return e.lane(whole, i)
		}
		return e.insert(in[0], whole, i)
	}
	at := in[len(in)-1]
	if n := spirv.Lanes(whole.Type()); n&(n-1) == 0 {
		at = e.eval("BitwiseAnd", at, e.number(at.Type(), n-1))
	} else {
		at = e.eval("Select(IEqual(x, -1), 0, x)", at)
	}
	if len(given) == 1 {
		return e.Value("spirv.VectorExtractDynamic", t, whole, at)
	}
	return e.Value("spirv.VectorInsertDynamic", t, whole, in[0], at)
}

func rearrange(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	n := spirv.Lanes(in[0].Type())
	switch shortName(op) {
	case "shuffle":
		return e.shuffle(t, in[0], in[1], op.Attr("mask").Ints())
	case "interleave":
		return e.shuffle(t, in[0], in[1], ir.Each(steps(0, 1, 2*n), func(i int64) int64 { return i/2 + i%2*n }))
	}
	offsets := op.Attr("offsets").Elems()
	switch {
	case len(offsets) == 0 || !t.IsVector() && len(in) == 2:
		return in[0]
	case len(in) == 1:
		return e.shuffle(t, in[0], in[0], steps(offsets[0].Int64(), 1, spirv.Lanes(t)))
	case n == 1:
		return e.insert(in[0], in[1], offsets[0].Int64())
	}
	mask := steps(0, 1, spirv.Lanes(t))
	copy(mask[offsets[0].Int64():], steps(spirv.Lanes(t), 1, n))
	return e.shuffle(t, in[1], in[0], mask)
}

func (e emitter) shuffle(t *ir.Type, first, second *ir.Value, mask []int64) *ir.Value {
	if t.IsVector() && first.Type().IsVector() && second.Type().IsVector() {
		return e.ValueWith("spirv.VectorShuffle", t, ir.List(first, second), i32s("components", mask...))
	}
	return e.construct(t, ir.Each(mask, func(i int64) *ir.Value {
		if n := spirv.Lanes(first.Type()); i >= n {
			return e.lane(second, i-n)
		}
		return e.lane(first, max(i, 0))
	}))
}

func reduce(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	kind, v := op.Enum("kind"), in[0]
	if kind == "add" && t.IsFloat() {
		if product := op.Operand(0).From("arith.mulf"); product != nil && v.Type().IsVector() {
			v = e.Value("spirv.Dot", t, ir.Each(product.Operands(), e.Remap)...)
		} else if v.Type().IsVector() {
			v = e.Value("spirv.Dot", t, v, e.number(v.Type(), 1))
		}
		if len(in) == 2 {
			return e.eval("FAdd", in[1], v)
		}
		return v
	}
	name := entry("add:IAdd mul:IMul", kind)
	if t.IsFloat() && name != "" {
		name = "FMul"
	}
	if t == ir.I1 || name == "" && kind[0] != 'm' {
		return nil
	}
	parts := append(ir.Each(steps(0, 1, spirv.Lanes(v.Type())), func(i int64) *ir.Value { return e.lane(v, i) }), in[1:]...)
	v = parts[0]
	for _, part := range parts[1:] {
		if name != "" {
			v = e.eval(name, v, part)
		} else if v = e.extreme(kind, op, t, ir.List(v, part)); v == nil {
			break
		}
	}
	return v
}

func (e emitter) vectorAddress(buffer, t *ir.Type, in []*ir.Value) *ir.Value {
	p, ok := e.locate(buffer, in)
	if !ok || e.packing(p) > 1 || p.word.Elem() != t.Elem() {
		return nil
	}
	ptr := e.address(p)
	if p.word == t {
		return ptr
	}
	return e.Value("spirv.Bitcast", spirv.Ptr(t, buffer.MemorySpace()), ptr)
}
