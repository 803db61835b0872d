package tollvm

import (
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// RequestCWrappers asks convert-func-to-llvm for a C interface to every function.
var RequestCWrappers = passes.Def{Name: "llvm-request-c-wrappers", Anchor: "func.func", Run: func(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.SetAttr(op, cInterfaceAttr, ir.Unit)
	return nil
}}

// addCInterface adds the form of a function that C can call or define. That takes
// each memref by the address of its descriptor, and returns a struct through a
// pointer in front of the other arguments.
func addCInterface(e emitter, op, fn *ir.Op) {
	inputs, results := iface.Signature(op)
	result := e.Pack(results, false)
	var returned *ir.Type
	var params []*ir.Type
	argAttrs, resAttrs := op.Attr(iface.ArgAttrs), op.Attr(iface.ResAttrs)
	if result.Is(llvm.StructName) {
		returned, result, params, resAttrs = result, nil, ir.List(llvm.Ptr()), nil
		if argAttrs != nil {
			argAttrs = ir.Array(append(ir.List(ir.Dict()), argAttrs.Elems()...)...)
		}
	}
	for _, t := range inputs {
		if t.IsMemRef() {
			t = llvm.Ptr()
		}
		params = append(params, e.Type(t))
	}
	wrapper := llvm.Func(&e.Builder, "_mlir_ciface_"+op.SymbolName(), llvm.FuncType(result, params, false),
		append(keptAttrs(op), ir.With(iface.ArgAttrs, argAttrs), ir.With(iface.ResAttrs, resAttrs))...)
	if fn.Body() != nil {
		e.Fill(wrapper.Region(0), params, func(args []*ir.Value) { callFromC(e, fn, inputs, returned, args) })
		return
	}
	fn.SetAttr("linkage", llvm.Linkage("private").Value)
	e.Fill(fn.Region(0), llvm.FuncParams(llvm.TypeOfFunc(fn)), func(args []*ir.Value) { callToC(e, wrapper, inputs, returned, args) })
}

func callFromC(e emitter, fn *ir.Op, inputs []*ir.Type, returned *ir.Type, args []*ir.Value) {
	var passed []*ir.Value
	for i, arg := range args[len(args)-len(inputs):] {
		if t := inputs[i]; t.IsMemRef() {
			passed = append(passed, e.Unpack(t, e.Load(e.Type(t), arg))...)
		} else {
			passed = append(passed, arg)
		}
	}
	results := llvm.Call(&e.Builder, fn, passed...).Results()
	if returned != nil {
		e.Store(results[0], args[0])
		results = nil
	}
	e.Do("llvm.return", results...)
}

func callToC(e emitter, wrapper *ir.Op, inputs []*ir.Type, returned *ir.Type, args []*ir.Value) {
	var passed []*ir.Value
	if returned != nil {
		passed = append(passed, e.Alloca(returned, e.Index(1)))
	}
	for _, t := range inputs {
		arg, n := args[0], len(e.Params(t, false))
		if t.IsMemRef() {
			arg = e.Spill(e.Repack(t, args[:n]), e.Index(1))
		}
		passed, args = append(passed, arg), args[n:]
	}
	results := llvm.Call(&e.Builder, wrapper, passed...).Results()
	if returned != nil {
		results = ir.List(e.Load(returned, passed[0]))
	}
	e.Do("llvm.return", results...)
}
