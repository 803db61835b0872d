package iface

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// ParamAttrHook is set on a dialect. It checks an attribute with the dialect's
// prefix on argument or result i of a function.
var ParamAttrHook = ir.NewHook[func(function *ir.Op, isResult bool, i int, attr ir.Named) error]()

// DefineFunction gives an op the usual syntax and rules of a function.
func DefineFunction(def *ir.OpDef) {
	asm.Syntax(ParseFunction, PrintFunction, def)
	ir.VerifyHook.Set(func(op *ir.Op) error {
		if op.Body() == nil && op.IsPublic() {
			return op.Errorf("has no body, so it cannot be public; write 'private' before its name")
		}
		return VerifyFunction(op)
	}, def)
}

// VerifyFunction checks a function's entry block, and the attributes of its
// arguments and results, against its signature.
func VerifyFunction(op *ir.Op) error {
	inputs, results := Signature(op)
	if err := VerifyParamAttrs(op, len(inputs), len(results)); err != nil || op.Body() == nil {
		return err
	}
	return VerifyTypes(op, "entry block argument", op.Body().Args(), inputs, "its signature")
}

// VerifyParamAttrs checks the attributes of a function's arguments and results.
func VerifyParamAttrs(op *ir.Op, inputs, results int) error {
	for i, name := range [...]string{ArgAttrs, ResAttrs} {
		array, count := op.Attr(name), [...]int{inputs, results}[i]
		if array != nil && len(array.Elems()) != count {
			return op.Errorf("needs %d dictionaries in '%s', but has %d", count, name, len(array.Elems()))
		}
		for j, dict := range array.Elems() {
			for _, attr := range dict.Entries() {
				if err := verifyParamAttr(op, name == ResAttrs, j, attr); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func verifyParamAttr(op *ir.Op, isResult bool, i int, attr ir.Named) error {
	if !strings.Contains(attr.Name, ".") {
		return op.Errorf("takes only attributes whose names start with a dialect on its arguments and results, as in 'demo.%s'", attr.Name)
	}
	if d := ir.LookupDialect(ir.DialectOf(attr.Name)); d != nil && ParamAttrHook.For(d) != nil {
		return ParamAttrHook.For(d)(op, isResult, i, attr)
	}
	return nil
}
