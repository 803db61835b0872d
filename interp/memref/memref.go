// Package memref gives the memref dialect its meaning.
package memref

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{
		"alloc": allocate(interp.Heap), "alloca": allocate(interp.Stack), "realloc": interp.Makes(realloc),
		"dealloc":    interp.Does(func(f *interp.Frame, _ *ir.Op) { f.Free(f.Array(0).Buf, 0) }),
		"get_global": interp.Gives(getGlobal),
		"load":       load, "store": store, "copy": interp.Does(copyAll),
		"atomic_rmw": atomicUpdate, "generic_atomic_rmw": interp.Gives(genericAtomicUpdate),
		"alloca_scope": interp.Does(allocaScope),
		"dim":          interp.Dim, "rank": interp.Rank,

		"cast":             interp.Makes(cast),
		"subview":          interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array { return f.SliceOf(f.Array(0), op.Type()) }),
		"reinterpret_cast": interp.Makes(reinterpret), "view": interp.Makes(viewBytes), "reshape": interp.Makes(reshape),
		"transpose": interp.Makes(transpose), "expand_shape": interp.Makes(expand), "collapse_shape": interp.Makes(collapse),

		"extract_strided_metadata": interp.Does(metadata),
		"extract_aligned_pointer_as_index": interp.Gives(func(f *interp.Frame, _ *ir.Op) interp.Value {
			return interp.Value{Bits: f.Array(0).Address()}
		}),

		"assume_alignment": interp.Forward, "distinct_objects": interp.Forward, "memory_space_cast": interp.Forward,
		"prefetch": interp.Nothing, "alloca_scope.return": interp.Nothing, "atomic_yield": interp.Nothing,
	}
}

func allocate(storage interp.Storage) interp.Rule {
	return interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
		return f.AllocateAs(storage, op.Type(), f.Sizes(op.Type(), "dynamicSizes"), op)
	})
}

func realloc(f *interp.Frame, op *ir.Op) *interp.Array {
	old := f.Access(f.Array(0), interp.Reading)
	grown := f.NewMemRef(interp.Heap, old.Type(), f.Sizes(op.Type(), "dynamicResultSize"), op)
	kept := min(old.Shape[0], grown.Shape[0])
	f.Copy(grown.Range(0, 0, kept), old.Range(0, 0, kept))
	f.Free(old.Buf, 0)
	return grown
}

func getGlobal(f *interp.Frame, op *ir.Op) interp.Value {
	global := f.Symbol(op, op.Attr("name"))
	return *f.Global(global, func() interp.Value {
		t := op.Type()
		contents := f.Splat(t.Elem(), t.Shape(), f.Uninitialised(global))
		if initial := global.Attr("initial_value"); initial == nil {
			panic(interp.Unsupported("the external global @%s", global.SymbolName()))
		} else if initial.IsElements() {
			contents = f.Elements(initial)
		}
		a := f.Materialise(interp.Global, contents, t, global)
		if global.Attr("constant").Bool() {
			a.Buf.Protect()
		}
		return a.Value()
	})
}

func load(s *interp.Site) interp.Step {
	memref, out := s.In[0], s.Out[0]
	return func(f *interp.Frame) {
		a := f.Slots[memref].Array()
		if a == nil {
			a = f.Array(0)
		}
		f.Slots[out] = f.Load(a.Elem, a.Buf, f.Locate(a, 1))
	}
}

func store(s *interp.Site) interp.Step {
	value, memref := s.In[0], s.In[1]
	return func(f *interp.Frame) {
		a := f.Slots[memref].Array()
		if a == nil {
			a = f.Array(1)
		}
		f.Store(a.Elem, a.Buf, f.Locate(a, 2), f.Slots[value])
	}
}

func copyAll(f *interp.Frame, _ *ir.Op) {
	f.Copy(f.Access(f.Array(1), interp.Writing), f.Access(f.Array(0), interp.Reading))
}

func atomicUpdate(s *interp.Site) interp.Step {
	var combine *interp.Kernel
	if kind := s.Op.Enum("kind"); kind != "assign" {
		op, _ := scalar.Combiner(kind, s.Op.Type())
		combine = op.Kernel(s.Machine, s.Op.Type(), 2)
	}
	return func(f *interp.Frame) {
		a, updated := f.Array(1), f.Operand(0)
		at := f.Locate(a, 2)
		old := f.Load(a.Elem, a.Buf, at)
		if combine != nil {
			updated = f.Compute(combine, old, updated)
		}
		f.Store(a.Elem, a.Buf, at, updated)
		f.Give(old)
	}
}

func genericAtomicUpdate(f *interp.Frame, _ *ir.Op) interp.Value {
	a := f.Array(0)
	at := f.Locate(a, 1)
	old := f.Load(a.Elem, a.Buf, at)
	f.Store(a.Elem, a.Buf, at, f.Site.Regions[0].Call(f, old)[0])
	return old
}

func allocaScope(f *interp.Frame, _ *ir.Op) {
	mark := f.StackMark()
	f.Enter(0)
	f.Unwind(mark)
}

func metadata(f *interp.Frame, _ *ir.Op) {
	a := f.Array(0)
	f.Give(slices.Concat([]interp.Value{a.View(0, nil, nil).Value(), interp.Int(a.Offset)},
		ir.Each(a.Shape, interp.Int), ir.Each(a.Strides, interp.Int))...)
}
