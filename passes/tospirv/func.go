package tospirv

import (
	"slices"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// A SPIR-V function has at most one result, so the others stay as they are.
var funcRules = []rule{{"func.func", lowerFunc}, {"func.call", lowerCall}, {"func.return gpu.return", lowerReturn}}

func lowerFunc(e emitter, op *ir.Op, _ []*ir.Value) bool {
	inputs, results := iface.Signature(op)
	inputs, results = ir.Each(inputs, e.convert), ir.Each(results, e.convert)
	if len(results) > 1 || slices.Contains(inputs, nil) || slices.Contains(results, nil) || !e.ConvertRegion(op.Region(0)) {
		return false
	}
	return e.moveFunc(op, ir.Function(inputs, results)) != nil
}

// moveFunc replaces a function whose blocks have been converted.
func (e emitter) moveFunc(op *ir.Op, t *ir.Type) *ir.Op {
	function := e.Op("spirv.func", nil, nil, append(op.Attrs(), ir.With("function_control", spirv.Case("function_control", "None")))...)
	function.SetAttr(iface.FunctionType, ir.OfType(t))
	e.InlineRegion(op.Region(0), function.Region(0), nil)
	e.Erase(op)
	return function
}

func lowerCall(e emitter, op *ir.Op, in []*ir.Value) bool {
	results := ir.Each(ir.TypesOf(op.Results()), e.convert)
	return len(results) <= 1 && !slices.Contains(results, nil) && e.ReplaceOp(op, e.Op("spirv.FunctionCall", results, in, op.Attrs()...))
}

func lowerReturn(e emitter, op *ir.Op, in []*ir.Value) bool {
	return len(in) <= 1 && e.ReplaceOp(op, e.Do([...]string{"spirv.Return", "spirv.ReturnValue"}[len(in)], in...))
}
