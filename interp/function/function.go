// Package function gives the func dialect its meaning.
package function

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{
		"call":          interp.Call,
		"call_indirect": interp.Call,
		"return":        interp.Nothing,
		"constant": interp.Constant(func(m *interp.Machine, op *ir.Op) interp.Value {
			return m.FunctionPointer(m.Symbol(op, op.Attr("value")))
		}),
	}
}
