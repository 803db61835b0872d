// Package cf gives the cf dialect its meaning.
package cf

import (
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{"br": interp.Nothing, "cond_br": interp.BranchIf, "switch": interp.Switch, "assert": interp.Does(assert)}
}

func assert(f *interp.Frame, op *ir.Op) {
	if !f.Condition(0) {
		panic(f.Blame(0, diag.Errorf(op.Loc.Pos, "assertion failed: %s", op.Attr("msg").Text())))
	}
}
