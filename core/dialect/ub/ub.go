// Package ub defines the ub dialect: poison, and unreachable code.
package ub

import (
	"mlirplay/core/ir"
	"mlirplay/core/ods"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ods.AmendHook.Set(func(def *ir.OpDef) { def.Props[0].Optional, def.Props[0].Default = false, Poison() }, d.Op("poison"))
	rewrite.MaterializeHook.Set(func(b *ir.Builder, value *ir.Attr, t *ir.Type) *ir.Value {
		if value != Poison() {
			return nil
		}
		return b.Value("ub.poison", t)
	}, d)
}

// Poison returns #ub.poison, the constant that an op folds to if its result is poison.
func Poison() *ir.Attr { return ir.LookupAttr("ub.poison").Attr() }
