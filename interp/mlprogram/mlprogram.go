// Package mlprogram gives the ml_program dialect its meaning.
package mlprogram

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{
		"global_load":       interp.Gives(load),
		"global_load_const": interp.Gives(load),
		"global_store":      interp.Does(func(f *interp.Frame, op *ir.Op) { *variable(f, op) = f.Operand(0).Keep() }),
		"return":            interp.Nothing,
	}
}

func load(f *interp.Frame, op *ir.Op) interp.Value {
	v := *variable(f, op)
	if v.Taint() != nil && op.Type().IsShaped() && !op.Type().IsStatic() {
		panic(f.Tainted("load of", v.Taint(), nil))
	} else if v.Taint() != nil {
		return f.Uniform(op.Type(), v)
	}
	return v
}

func variable(f *interp.Frame, op *ir.Op) *interp.Value {
	global := f.Symbol(op, op.Attr("global"))
	return f.Global(global, func() interp.Value {
		if initial := global.Attr("value"); initial != nil {
			return f.ValueOf(initial, global.Attr("type").Type())
		}
		return f.Uninitialised(global)
	})
}
