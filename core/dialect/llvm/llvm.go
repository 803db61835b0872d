// Package llvm owns the dialect that mirrors LLVM IR: its types and their
// layout, its syntax and rules, and builders for the ops that lowerings make.
package llvm

import (
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	d.OpenOps = true
	for _, name := range [...]string{VoidName, "llvm.token", "llvm.label", "llvm.metadata"} {
		d.DeclareType(name, nil)
	}
	ods.Supply(d, "isCompatibleOuterType", isCompatibleOuter)
	ods.Supply(d, "isCompatibleFloatingPointType", IsFloat)
	ods.Supply(d, "isCompatibleVectorType", IsVector)
	ods.Supply(d, "isLoadableType", isLoadable)
	ods.Supply(d, "getValAndBoolStructType", func(t *ir.Type) *ir.Type { return Struct(t, ir.I1) })
	defineTypes(d)
	defineLayouts(d)
	defineAttrs(d)
	defineValueSyntax(d)
	defineFlowSyntax(d)
	defineCallSyntax(d)
	defineSymbolSyntax(d)
	defineValueRules(d)
	defineMemoryRules(d)
	defineFlowRules(d)
	defineSymbolRules(d)
	defineFolds(d)
	defineSlots(d)
	ir.DiscardableHook.Set(verifyDiscardable, d)
	iface.ParamAttrHook.Set(verifyParamAttr, d)
	iface.SignatureHook.Set(func(t *ir.Type) (inputs, results []*ir.Type) { return FuncParams(t), FuncResults(t) }, d.Op("func"))
	iface.CallHook.Set(describeCall, d.Ops("call invoke")...)
}

func describeCall(op *ir.Op) iface.Call {
	call := iface.Call{Callee: op.Attr("callee"), Args: CallArgs(op)}
	if call.Callee == nil {
		call.Target = op.Operand(0)
	}
	return call
}
