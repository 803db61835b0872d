package llvm

import (
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
	"mlirplay/interp/vector"
)

func alloca(f *interp.Frame, op *ir.Op) interp.Value {
	count := f.Int(0)
	f.CheckShape([]int64{count})
	size := ir.Product([]int64{count, f.Layout(op.Attr("elem_type").Type()).Size})
	return interp.Value{Bits: f.Allocate(interp.Stack, size, op).Address()}
}

func load(s *interp.Site) interp.Step {
	l, out := s.Machine.Layout(s.Op.Type()), s.Out[0]
	return func(f *interp.Frame) {
		b, at := f.Pointer(0)
		f.Slots[out] = f.Load(l, b, at)
	}
}

func store(s *interp.Site) interp.Step {
	l := s.Machine.Layout(s.Op.Operand(0).Type())
	return func(f *interp.Frame) {
		b, at := f.Pointer(1)
		f.Store(l, b, at, f.Operand(0))
	}
}

// term is an operand of a getelementptr, and the bytes that one of it stands for.
type term struct {
	slot   interp.Slot
	width  int
	stride int64
}

func elementPointer(s *interp.Site) interp.Step {
	s.MarkElementwise()
	var fixed int64
	terms, l := []term{{s.In[0], 64, 1}}, s.Machine.Layout(s.Op.Attr("elem_type").Type())
	for i, index := range llvm.GEPIndices(s.Op) {
		offset := index.Const * l.Size
		if i > 0 {
			l, offset = l.Member(index.Const)
		}
		if fixed += offset; index.Value != nil {
			terms = append(terms, term{s.SlotOf(index.Value), min(index.Value.Type().Elem().Width(), 64), l.Size})
		}
	}
	address := func(f *interp.Frame, lane []int64) interp.Value {
		sum := fixed
		for _, t := range terms {
			v := f.Slots[t.slot]
			if v.Ref != nil {
				if v.Array() != nil {
					v = v.Array().Get(lane...)
				}
				if v.Taint() != nil {
					return v
				}
				v.Bits = v.Number(64).Uint64()
			}
			sum += num.SignExtend(v.Bits, t.width) * t.stride
		}
		return interp.Int(sum)
	}
	if t := s.Op.Type(); t.IsVector() {
		return func(f *interp.Frame) {
			f.GiveArray(0, f.Generate(t.Elem(), t.Shape(), func(lane []int64) interp.Value { return address(f, lane) }))
		}
	}
	return func(f *interp.Frame) { f.Slots[s.Out[0]] = address(f, nil) }
}

func atomicUpdate(f *interp.Frame, op *ir.Op) interp.Value {
	b, at := f.Pointer(0)
	l, updated := f.Layout(op.Type()), f.Operand(1)
	old := f.Load(l, b, at)
	var combine scalar.Op
	switch kind := op.Enum("bin_op"); {
	case op.Type().IsVector():
		panic(interp.Unsupported("an atomic update of %v", op.Type()))
	case kind == "sub":
		combine = scalar.Sub
	case kind == "fsub":
		combine = scalar.SubF
	case kind != "xchg":
		combine, _ = scalar.Combiner(kind, op.Type())
	}
	if combine != nil {
		updated = f.Compute(combine.Kernel(f.Machine, op.Type(), 2), old, updated)
	}
	f.Store(l, b, at, updated)
	return old
}

func compareExchange(f *interp.Frame, op *ir.Op) interp.Value {
	b, at := f.Pointer(0)
	l := f.Layout(op.Operand(1).Type())
	old := f.Load(l, b, at)
	// Memory that is compared with what was read from it matches, whatever it holds.
	matches := old == f.Operand(1)
	if !matches {
		f.Expose("branch on", old)
		f.Defined(1, "branch on")
	}
	if matches {
		f.Store(l, b, at, f.Operand(2))
	}
	return interp.Value{Ref: interp.Fields{old, interp.Bool(matches)}}
}

// length returns the number of bytes that a memory intrinsic works on.
func length(f *interp.Frame) int64 {
	if fixed := f.Site.Op.Attr("len"); fixed != nil {
		return fixed.Int64()
	}
	return f.Int(2)
}

// contiguous and the two after it locate the lanes of a masked access through a pointer operand.
func contiguous(f *interp.Frame, pointer int, elem *interp.Layout) vector.Locator {
	return func(lane []int64, _ int64) (*interp.Buffer, int64) {
		b, at := f.Pointer(pointer)
		return b, at + lane[0]*elem.Size
	}
}

func compressed(f *interp.Frame, pointer int, elem *interp.Layout) vector.Locator {
	locate := contiguous(f, pointer, elem)
	return func(_ []int64, earlier int64) (*interp.Buffer, int64) { return locate([]int64{earlier}, 0) }
}

func indirect(f *interp.Frame, pointer int, _ *interp.Layout) vector.Locator {
	return func(lane []int64, _ int64) (*interp.Buffer, int64) {
		return f.Resolve(uint64(f.IntAt(f.Array(pointer), lane[0])))
	}
}

type addressing func(f *interp.Frame, pointer int, elem *interp.Layout) vector.Locator

func maskedLoad(address addressing) interp.Rule {
	return interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
		passThrough := f.Uniform(op.Type(), f.Poison(op, "the lane is masked off")).Array()
		if len(op.Operands()) > 2 {
			passThrough = f.Array(2)
		}
		return vector.Gather(f, f.Array(1), passThrough, address(f, 0, passThrough.Elem))
	})
}

func maskedStore(address addressing) interp.Rule {
	return interp.Does(func(f *interp.Frame, _ *ir.Op) {
		vector.Scatter(f, f.Array(2), f.Array(0), address(f, 1, f.Array(0).Elem))
	})
}

// columns returns the [columns, rows] matrix at a pointer operand, whose stride is the next operand.
func columns(f *interp.Frame, pointer int, elem *ir.Type, intent interp.Intent) *interp.Array {
	b, at := f.Pointer(pointer)
	a := interp.ArrayAt(f.Layout(elem), b, at, []int64{f.Site.Op.Attr("columns").Int64(), f.Site.Op.Attr("rows").Int64()})
	a.Strides[0] = f.Int(pointer + 1)
	return f.Access(a, intent)
}
