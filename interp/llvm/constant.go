package llvm

import (
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

func constant(m *interp.Machine, op *ir.Op) interp.Value {
	attr, t := op.Attr("value"), op.Type()
	if !llvm.IsAggregate(t) && attr.Kind() != ir.ArrayAttr && attr.Kind() != ir.DialectAttr {
		return m.ValueOf(attr, t)
	}
	l := m.Layout(t)
	b := m.NewArray(ir.I8, []int64{l.Size}).Buf
	initialise(m, op, l, b, 0, attr)
	return l.Read(b, 0)
}

// initialise writes the constant that op gives as attr to memory that is zero.
func initialise(m *interp.Machine, op *ir.Op, l *interp.Layout, b *interp.Buffer, at int64, attr *ir.Attr) {
	switch {
	case attr.Is("llvm.zero"):
	case attr == nil || attr.Is("llvm.undef"):
		l.Write(b, at, m.Uninitialised(op))
	case attr.Is("llvm.poison"):
		l.Write(b, at, m.Poison(op, ""))
	case attr.Kind() == ir.StringAttr:
		copy(b.Bytes[at:at+l.Size], attr.Text())
	case attr.Kind() == ir.ArrayAttr:
		for i, part := range attr.Elems() {
			member, offset := l.Member(int64(i))
			initialise(m, op, member, b, at+offset, part)
		}
	case attr.IsElements() && l.Type.Is(llvm.ArrayName):
		initialiseArray(m, l, b, at, m.Elements(attr))
	case attr.IsElements() && !l.Type.IsVector():
		l.Write(b, at, m.Elements(attr).At(0))
	default:
		l.Write(b, at, m.ValueOf(attr, l.Type))
	}
}

// initialiseArray fills arrays within arrays, whose innermost members may be vectors.
func initialiseArray(m *interp.Machine, l *interp.Layout, b *interp.Buffer, at int64, elements *interp.Array) {
	leaf, shape := l.Type, []int64(nil)
	for ; leaf.Is(llvm.ArrayName); leaf = llvm.ArrayElem(leaf) {
		shape = append(shape, llvm.ArrayLen(leaf))
	}
	if leaf.IsVector() {
		t := ir.Vector(append(shape, leaf.NumElements()), elements.Type())
		l.Write(b, at, m.Convert(m.Reshape(elements, t.Shape()).Value(), t, l.Type))
		return
	}
	if elements.Len()*elements.Elem.Size != l.Size {
		panic(interp.Unsupported("elements of type %v for %v", elements.Type(), l.Type))
	}
	m.Copy(interp.ArrayAt(elements.Elem, b, at, elements.Shape), elements)
}

func addressOf(s *interp.Site) interp.Step {
	symbol := s.Machine.Symbol(s.Op, s.Op.Attr("global_name"))
	if symbol.Has(ir.FunctionLike) {
		return func(f *interp.Frame) { f.Give(f.FunctionPointer(symbol)) }
	}
	if !symbol.Is("llvm.mlir.global") {
		panic(interp.Unsupported("the address of '%s'", symbol.Name()))
	}
	if symbol.Attr("value") == nil && symbol.Body() == nil && symbol.Enum("linkage") == "external" {
		panic(interp.Unsupported("the external global @%s", symbol.SymbolName()))
	}
	return func(f *interp.Frame) { f.Slots[s.Out[0]] = globalAddress(f, symbol) }
}

// globalAddress allocates a global before it initialises it, since that may need its address.
func globalAddress(f *interp.Frame, global *ir.Op) interp.Value {
	var fresh *interp.Buffer
	address := *f.Global(global, func() interp.Value {
		fresh = f.Allocate(interp.Global, f.Layout(global.Attr("global_type").Type()).Size, global)
		return interp.Value{Bits: fresh.Address()}
	})
	if fresh == nil {
		return address
	}
	if l := f.Layout(global.Attr("global_type").Type()); global.Body() != nil {
		l.Write(fresh, 0, f.Invoke(global)[0])
	} else {
		initialise(f.Machine, global, l, fresh, 0, global.Attr("value"))
	}
	if global.Attr("constant").Bool() {
		fresh.Protect()
	}
	return address
}
