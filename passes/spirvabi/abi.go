// Package spirvabi owns the passes that finish a spirv.module: they bind its
// kernels' arguments, and work out what it needs of a device.
package spirvabi

import (
	"slices"
	"strconv"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Lower is spirv-lower-abi-attrs.
var Lower = passes.Def{Name: "spirv-lower-abi-attrs", Anchor: "spirv.module", Fragile: true, Run: func(rw *rewrite.Rewriter, module *ir.Op) error {
	target, err := targetOf(module)
	var symbols ir.Symbols
	functions := slices.Collect(module.Children())
	for _, op := range functions {
		if op.Is("spirv.ARM.Graph") && op.Attr("entry_point") == ir.True {
			bindGraph(rw, op)
		} else if op.Attr(spirv.EntryPointABI) != nil && err == nil {
			err = bindArguments(rw, op)
		}
	}
	for _, op := range functions {
		if op.Attr(spirv.EntryPointABI) != nil && err == nil {
			err = declareEntry(rw, &symbols, target, op)
		}
	}
	return err
}}

func targetOf(module *ir.Op) (*spirv.Target, error) {
	if env := spirv.TargetEnv(module); env != nil {
		return spirv.TargetOf(env), nil
	}
	return nil, module.Errorf("needs '%s' on it or on a module around it", spirv.TargetEnvName)
}

func bindingOf(function *ir.Op, attrs string, i int) *ir.Attr {
	return iface.DictAt(function.Attr(attrs), i).Get(spirv.InterfaceVarABI)
}

// bound builds the variable for argument or result i of a function.
func bound(rw *rewrite.Rewriter, function *ir.Op, attrs string, i int, ptr *ir.Type) *ir.Op {
	binding := bindingOf(function, attrs, i)
	return spirv.Global(rw.At(function), function.SymbolName()+"_"+attrs[:3]+"_"+strconv.Itoa(i), ptr,
		ir.With("descriptor_set", binding.Param("descriptorSet")), ir.With("binding", binding.Param("binding")))
}

func bindArguments(rw *rewrite.Rewriter, function *ir.Op) error {
	inputs, results := iface.Signature(function)
	if !slices.ContainsFunc(function.Attr(iface.ArgAttrs).Elems(), func(a *ir.Attr) bool { return a.Get(spirv.InterfaceVarABI) != nil }) || function.Body() == nil {
		return nil
	}
	b, start := &rw.Builder, ir.StartOf(function.Body())
	for i, t := range inputs {
		binding, ptr := bindingOf(function, iface.ArgAttrs, i), t
		if binding == nil || !t.Is(spirv.PtrName) && binding.Param("storageClass") == nil {
			return function.Errorf("needs argument %d to have '%s', with a storage class unless it is a pointer", i, spirv.InterfaceVarABI)
		}
		if !t.Is(spirv.PtrName) {
			ptr = spirv.Ptr(spirv.Struct(t), binding.Param("storageClass"))
		}
		pointee, _, _ := laidOut(spirv.Pointee(ptr))
		variable := bound(rw, function, iface.ArgAttrs, i, spirv.Ptr(pointee, spirv.StorageClass(ptr)))
		rw.Point = start
		v, arg := spirv.AddressOf(b, variable), function.Body().Arg(i)
		if ptr != t {
			v = spirv.Load(b, spirv.AccessChain(b, v, spirv.Constant(b, ir.Integer(ir.I32, 0), ir.I32)))
		} else if v.Type() != t && arg.IsUsed() {
			v = b.Value("spirv.Bitcast", t, v)
		}
		rw.ReplaceUses(arg, v)
	}
	function.Body().EraseArgs(func(*ir.Value) bool { return true })
	function.SetAttr(iface.ArgAttrs, nil)
	rw.SetAttr(function, iface.FunctionType, ir.OfType(ir.Function(nil, results)))
	return nil
}

// laidOut gives a type the offsets and strides that Vulkan's buffers have, unless it has its own.
func laidOut(t *ir.Type) (result *ir.Type, size, alignment int64) {
	switch {
	case t.IsVector():
		_, size, _ = laidOut(t.Elem())
		return t, size * t.NumElements(), size * min(4, (t.NumElements()+1)&^1)
	case t.Is(spirv.ArrayName) || t.Is(spirv.RuntimeArrayName):
		params := slices.Clone(t.Params())
		result, size, alignment = laidOut(params[0].Type())
		if size = (size + alignment - 1) / alignment * alignment; params[1].Int64() != 0 {
			size = params[1].Int64()
		}
		params[0], params[1] = ir.OfType(result), ir.Integer(ir.I64, size)
		return t.Def().Type(params...), size * max(0, spirv.MemberCount(t)), alignment
	case t.Is(spirv.StructName) && spirv.MemberCount(t) > 0:
		var members []*ir.Attr
		var offsets []int64
		for _, member := range t.Param("members").Elems() {
			laid, own, unit := laidOut(member.Type())
			size = (size + unit - 1) / unit * unit
			members, offsets = append(members, ir.OfType(laid)), append(offsets, size)
			size, alignment = size+own, max(alignment, unit)
		}
		params := append(slices.Clone(t.Params()), nil, nil)[:max(3, len(t.Params()))]
		if params[0] = ir.Array(members...); params[2] == nil {
			params[2] = ir.DenseArray(ir.I64, offsets...)
		}
		return t.Def().Type(params...), (size + alignment - 1) / alignment * alignment, alignment
	case spirv.IsScalar(t):
		return t, max(1, int64(t.Width()/8)), max(1, int64(t.Width()/8))
	}
	return t, 8, 8
}

func bindGraph(rw *rewrite.Rewriter, graph *ir.Op) {
	inputs, results := iface.Signature(graph)
	var variables []*ir.Attr
	for side, attrs := range [...]string{iface.ArgAttrs, iface.ResAttrs} {
		for i, t := range [...][]*ir.Type{inputs, results}[side] {
			if bindingOf(graph, attrs, i) != nil {
				variable := bound(rw, graph, attrs, i, spirv.Ptr(t, spirv.Case("storage_class", "UniformConstant")))
				variables = append(variables, ir.SymbolRef(variable.SymbolName()))
			}
		}
		rw.SetAttr(graph, attrs, nil)
	}
	if variables != nil {
		rw.Op("spirv.ARM.GraphEntryPoint", nil, nil, ir.With("fn", ir.SymbolRef(graph.SymbolName())), ir.With("interface", ir.Array(variables...)))
	}
}

func declareEntry(rw *rewrite.Rewriter, symbols *ir.Symbols, target *spirv.Target, function *ir.Op) error {
	model := "GLCompute"
	if target.Kind == "" {
		return function.Errorf("needs its target to have the capability Shader or Kernel")
	}
	if target.Kind == "Kernel" {
		model = "Kernel"
	}
	name, abi := ir.With("fn", ir.SymbolRef(function.SymbolName())), function.Attr(spirv.EntryPointABI)
	rw.At(function).Point = ir.EndOf(function.Block())
	rw.Op("spirv.EntryPoint", nil, nil, name, ir.With("execution_model", spirv.Case("execution_model", model)),
		ir.With("interface", ir.Array(spirv.Interface(symbols, function, target.Has("v1.4"))...)))
	left := slices.Clone(abi.Elems())
	for i, mode := range [...][2]string{{"LocalSize", "v1.0"}, {"SubgroupSize", "SubgroupDispatch"}, {"SignedZeroInfNanPreserve", "SignedZeroInfNanPreserve"}} {
		if i >= len(left) || left[i] == nil || !target.Has(mode[1]) {
			continue
		}
		values := left[i].Ints()
		if i > 0 {
			values = ir.List(left[i].Int64())
		}
		rw.Op("spirv.ExecutionMode", nil, nil, name, ir.With("execution_mode", spirv.Case("execution_mode", mode[0])),
			ir.With("values", ir.ArrayOf(values, func(n int64) *ir.Attr { return ir.Integer(ir.I32, n) })))
		left[i] = nil
	}
	if abi = abi.Def().Attr(left...); !slices.ContainsFunc(left, func(a *ir.Attr) bool { return a != nil }) {
		abi = nil
	}
	rw.SetAttr(function, spirv.EntryPointABI, abi)
	return nil
}
