// Package builtin defines the builtin dialect's two ops, and the directives
// that the formats of many dialects share.
package builtin

import (
	"slices"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/core/ods"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyModule, d.Op("module"))
	ir.VerifyHook.Set(verifyCast, d.Op("unrealized_conversion_cast"))
	rewrite.FoldHook.Set(foldCast, d.Op("unrealized_conversion_cast"))
	ods.AddDirective(d, "DynamicIndexList", indexList)
	ods.AddDirective(d, "DimensionList", dimensionList)
}

func verifyModule(op *ir.Op) error {
	for _, attr := range op.Discardable().Entries() {
		if !strings.Contains(attr.Name, ".") {
			return op.Errorf("takes only attributes whose names start with a dialect, as in 'demo.%s'", attr.Name)
		}
	}
	return nil
}

func verifyCast(op *ir.Op) error {
	if len(op.Results()) == 0 {
		return op.Errorf("needs at least one result")
	}
	return nil
}

// foldCast removes a cast that changes nothing, or that undoes another.
func foldCast(op *ir.Op) rewrite.Folded {
	inputs := op.Operands()
	if ir.SameTypes(inputs, op.Results()) {
		return rewrite.ToValues(inputs)
	}
	if len(inputs) == 0 {
		return rewrite.NoFold
	}
	if earlier := inputs[0].From(rewrite.CastName); earlier != nil &&
		slices.Equal(earlier.Results(), inputs) && ir.SameTypes(earlier.Operands(), op.Results()) {
		return rewrite.ToValues(earlier.Operands())
	}
	return rewrite.NoFold
}
