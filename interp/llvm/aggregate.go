package llvm

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/vector"
)

func extractValue(s *interp.Site) interp.Step {
	position, t, in, out := s.Op.Attr("position").Ints(), s.Op.Type(), s.In[0], s.Out[0]
	// An aggregate that is all zero, or all tainted, has no members of its own.
	spread := t.IsVector() || t.Width() > 64
	return func(f *interp.Frame) {
		v := f.Slots[in]
		for _, i := range position {
			v = v.Field(int(i))
		}
		if spread && (v.Ref == nil || v.Taint() != nil) {
			v = f.Uniform(t, v)
		}
		f.Slots[out] = v
	}
}

func insertValue(s *interp.Site) interp.Step {
	position, l := s.Op.Attr("position").Ints(), s.Machine.Layout(s.Op.Type())
	return func(f *interp.Frame) { f.Slots[s.Out[0]] = replaced(f, f.Operand(0), l, position, f.Operand(1)) }
}

func replaced(f *interp.Frame, whole interp.Value, l *interp.Layout, position []int64, part interp.Value) interp.Value {
	if len(position) == 0 {
		return part
	}
	fields := f.NewFields(l)
	for i := range fields {
		fields[i] = whole.Field(i)
	}
	member, _ := l.Member(position[0])
	fields[position[0]] = replaced(f, fields[position[0]], member, position[1:], part)
	return interp.Value{Ref: fields}
}

// lane returns the place in a that an operand selects, or what the op gives if it selects none.
func lane(f *interp.Frame, a *interp.Array, operand int) (int64, *interp.Value) {
	v := f.Operand(operand)
	if v.Taint() != nil {
		return 0, new(f.Uniform(f.Site.Op.Type(), v))
	}
	i := int64(v.Number(f.Site.Op.Operand(operand).Type().Width()).Clamped(int(a.Len())))
	return i, vector.Outside(f, a, i)
}

func extractElement(f *interp.Frame, _ *ir.Op) interp.Value {
	i, poison := lane(f, f.Array(0), 1)
	if poison != nil {
		return *poison
	}
	return f.Array(0).Get(i)
}

func insertElement(f *interp.Frame, _ *ir.Op) interp.Value {
	i, poison := lane(f, f.Array(0), 2)
	if poison != nil {
		return *poison
	}
	result := f.Clone(f.Array(0))
	result.SetAt(i, f.Operand(1))
	return result.Value()
}

// freeze replaces each taint by zero.
func freeze(f *interp.Frame, v interp.Value, t *ir.Type) interp.Value {
	switch held := v.Ref.(type) {
	case *interp.Taint:
		return f.Uniform(t, interp.Value{})
	case *interp.Array:
		return f.Generate(t.Elem(), held.Shape, func(index []int64) interp.Value { return freeze(f, held.Get(index...), t.Elem()) }).Value()
	case interp.Fields:
		fields := f.NewFields(f.Layout(t))
		for i := range fields {
			member, _ := f.Layout(t).Member(int64(i))
			fields[i] = freeze(f, held[i], member.Type)
		}
		return interp.Value{Ref: fields}
	}
	return v
}
