package tollvm

import (
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/passes/llvmconv"
)

var funcRules = []rule{
	{Root: "func.func", Lower: lowerFunc},
	{Root: "func.call func.call_indirect", Lower: lowerCall},
	{Root: "func.return", Lower: lowerReturn},
	{Root: "func.constant", Lower: func(e emitter, op *ir.Op, _ operands) bool {
		attrs := append(op.Discardable().Entries(), ir.With("global_name", op.Attr("value")))
		return e.Replace(op, e.ValueWith("llvm.mlir.addressof", llvm.Ptr(), nil, attrs...))
	}},
}

// Attributes of a func.func that steer its lowering.
const (
	barePtrAttr    = "llvm.bareptr"
	cInterfaceAttr = "llvm.emit_c_interface"
	linkageAttr    = "llvm.linkage"
	readNoneAttr   = "llvm.readnone"
	variadicAttr   = "func.varargs"
)

func usesBarePtr(e emitter, fn *ir.Op) bool {
	return e.BarePtr || fn != nil && fn.Attr(barePtrAttr) != nil
}

// keptAttrs returns the attributes that pass from a function to its lowered forms.
func keptAttrs(fn *ir.Op) []ir.Named {
	attrs := fn.Discardable().Entries()
	if !fn.IsPublic() {
		attrs = append(attrs, ir.With(ir.SymVisibility, fn.Attr(ir.SymVisibility)))
	}
	return slices.DeleteFunc(attrs, func(attr ir.Named) bool {
		return attr.Name == linkageAttr || attr.Name == readNoneAttr || attr.Name == variadicAttr
	})
}

// pointee returns the type of argument i if that is to be passed by its address.
func pointee(e emitter, fn *ir.Op, i int, t *ir.Type) *ir.Type {
	attrs := iface.DictAt(fn.Attr(iface.ArgAttrs), i)
	for _, name := range [...]string{"llvm.byval", "llvm.byref"} {
		if held := attrs.Get(name); held.Kind() == ir.TypeAttr && !e.Type(t).Is(llvm.PtrName) {
			return e.Type(held.Type())
		}
	}
	return nil
}

func lowerFunc(e emitter, op *ir.Op, _ operands) bool {
	inputs, results := iface.Signature(op)
	bare := usesBarePtr(e, op)
	params := make([][]*ir.Type, len(inputs))
	for i, t := range inputs {
		if params[i] = e.Params(t, bare); params[i] == nil {
			return e.Decline("the type " + t.String() + " cannot be passed to an LLVM function")
		}
		if pointee(e, op, i, t) != nil {
			params[i] = ir.List(llvm.Ptr())
		}
	}
	result := e.Pack(results, bare)
	variadic, forC := op.Attr(variadicAttr).Bool(), !bare && op.Attr(cInterfaceAttr) != nil
	switch linkage := op.Attr(linkageAttr); {
	case result == nil:
		return e.Decline("an LLVM function cannot return these types")
	case linkage != nil && !linkage.Is(linkageAttr):
		return e.Decline("its llvm.linkage is not a #llvm.linkage")
	case variadic && forC:
		return e.Decline("a variadic function cannot have a C interface")
	}
	fn := llvm.Func(&e.Builder, op.SymbolName(), llvm.FuncType(result, slices.Concat(params...), variadic), keptAttrs(op)...)
	e.Symbols.Add(fn)
	describeFunc(e, op, fn, params)
	e.InlineRegion(op.Region(0), fn.Region(0), nil)
	if body := fn.Body(); body != nil {
		convertEntry(e, op, body, params)
	}
	if forC {
		addCInterface(e, op, fn)
	}
	return e.Erase(op)
}

// describeFunc gives fn the attributes that op has in other forms.
func describeFunc(e emitter, op, fn *ir.Op, params [][]*ir.Type) {
	if linkage := op.Attr(linkageAttr); linkage != nil {
		fn.SetAttr("linkage", linkage)
	}
	if op.Attr(readNoneAttr) != nil {
		effects := ir.LookupAttr("llvm.memory_effects")
		fn.SetAttr("memory_effects", effects.Attr(slices.Repeat(ir.List(ir.Integer(ir.I64, 0)), len(effects.Params))...))
	}
	if _, results := iface.Signature(op); len(results) == 1 {
		fn.SetAttr(iface.ResAttrs, op.Attr(iface.ResAttrs))
	}
	var dicts []*ir.Attr
	for i, dict := range op.Attr(iface.ArgAttrs).Elems() {
		if len(params[i]) > 1 {
			dicts = append(dicts, make([]*ir.Attr, len(params[i]))...)
			continue
		}
		entries := dict.Entries()
		for j, entry := range entries {
			switch entry.Name {
			case "llvm.byval", "llvm.byref", "llvm.sret", "llvm.inalloca":
				if t := e.Type(entry.Value.Type()); t != nil {
					entries[j].Value = ir.OfType(t)
				}
			}
		}
		dicts = append(dicts, ir.Dict(entries...))
	}
	fn.SetAttr(iface.ArgAttrs, iface.DictArray(dicts))
}

func convertEntry(e emitter, op *ir.Op, entry *ir.Block, params [][]*ir.Type) {
	old := slices.Clone(entry.Args())
	e.ConvertSignature(entry, params)
	e.Within(ir.StartOf(entry), func() {
		next := 0
		for i, arg := range old {
			if t := pointee(e, op, i, arg.Type()); t != nil {
				e.ReplaceUses(arg, e.Load(t, entry.Arg(next)))
			}
			next += len(params[i])
		}
	})
}

func lowerCall(e emitter, op *ir.Op, in operands) bool {
	callee := op.Attr("callee")
	bare := usesBarePtr(e, e.Symbols.Resolve(op, callee))
	result := e.Pack(ir.TypesOf(op.Results()), bare)
	if result == nil {
		return false
	}
	var args []*ir.Value
	for i, v := range op.Operands() {
		switch t := v.Type(); {
		case !t.IsMemRef():
			args = append(args, in.At(i))
		case !bare:
			args = append(args, e.Unpack(t, in.At(i))...)
		case t.IsRanked():
			args = append(args, e.Descriptor(in.At(i)).Aligned())
		default:
			return e.Decline("an unranked memref cannot be passed as a bare pointer")
		}
	}
	results := slices.Clone(llvm.CallNamed(&e.Builder, callee.Text(), ir.List(result)[:min(1, len(op.Results()))], args, op.Attrs()...).Results())
	if len(op.Results()) > 1 {
		results = e.Members(results[0], len(op.Results()))
	}
	for i, v := range op.Results() {
		if t := v.Type(); t.IsMemRef() && bare {
			results[i] = e.StaticDescriptor(t, results[i], results[i])
		} else if t.Kind() == ir.UnrankedMemRefType {
			results[i] = e.ToStack(results[i])
		}
	}
	return e.Replace(op, results...)
}

func lowerReturn(e emitter, op *ir.Op, in operands) bool {
	bare := usesBarePtr(e, op.Inside("llvm.func"))
	values := slices.Clone(in.All())
	for i, v := range op.Operands() {
		switch t := v.Type(); {
		case t.Kind() == ir.UnrankedMemRefType && bare:
			return e.Decline("an unranked memref cannot be returned as a bare pointer")
		case t.Kind() == ir.UnrankedMemRefType:
			values[i] = e.ToHeap(values[i])
		case t.IsMemRef() && bare && llvmconv.FitsBarePtr(t):
			values[i] = e.Descriptor(values[i]).Allocated()
		}
	}
	if len(values) > 1 {
		values = ir.List(e.Aggregate(llvm.Struct(ir.TypesOf(values)...), values...))
	}
	return e.ReplaceNew(op, "llvm.return", values, op.Attrs()...)
}
