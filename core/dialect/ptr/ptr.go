// Package ptr defines the syntax of the ptr dialect: pointers into any memory space.
package ptr

import (
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ods.InferHook.Set(func(op *ir.Op) ([]*ir.Type, error) {
		base, offset := op.Operand(0).Type(), op.Operand(1).Type()
		if base.IsShaped() {
			return ir.List(base), nil
		}
		return ir.List(offset.WithElem(base)), nil
	}, d.Op("ptr_add"))
}
