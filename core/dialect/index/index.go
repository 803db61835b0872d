// Package index defines the index dialect: arithmetic on the target's word.
package index

import (
	"strconv"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.ResultNamesHook.Set(func(op *ir.Op, name func(*ir.Value, string)) {
		name(op.Result(), "idx"+strconv.FormatInt(op.Attr("value").Int64(), 10))
	}, d.Op("constant"))
	asm.ResultNamesHook.Set(func(op *ir.Op, name func(*ir.Value, string)) {
		name(op.Result(), strconv.FormatBool(op.Attr("value").Bool()))
	}, d.Op("bool.constant"))
	ir.VerifyHook.Set(verifyCast, d.Ops("casts castu")...)
	rewrite.MaterializeHook.Set(materialize, d)
	defineFolds(d)
}

func verifyCast(op *ir.Op) error {
	if from := op.Operand(0).Type(); (from == ir.Index) == (op.Type() == ir.Index) {
		return op.Errorf("casts between index and an integer, but is given %v and %v", from, op.Type())
	}
	return nil
}

func materialize(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
	switch {
	case value.Kind() != ir.IntegerAttr || value.Type() != t:
	case t == ir.I1:
		return b.ValueWith("index.bool.constant", t, nil, ir.With("value", value))
	case t == ir.Index:
		return b.ValueWith("index.constant", t, nil, ir.With("value", value))
	}
	return nil
}
