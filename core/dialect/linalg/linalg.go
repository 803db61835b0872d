// Package linalg defines the linalg dialect. Every structured op is a nest of
// loops, described by one indexing map per operand, and a body that works on
// scalars; a named op takes both from the table in named.go.
package linalg

import (
	"mlirplay/core/asm"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	for i := range namedOps {
		defineNamed(&namedOps[i], d.Op(namedOps[i].name))
	}
	defineStructured(d.Op("generic"), "outputs", genericNest)
	defineStructured(d.Op("map"), "init", elementwiseNest)
	defineStructured(d.Op("reduce"), "inits", reduceNest)
	defineStructured(d.Op("transpose"), "init", transposeNest)
	defineStructured(d.Op("broadcast"), "init", broadcastNest)
	defineSyntax(d)
	defineVerifiers(d)
	defineCanonical(d)
	asm.NameAfterOp(d, "pack unpack")
	iface.DestinationHook.Set("dest", d.Ops("pack unpack")...)
	iface.DestinationHook.Set("output", d.Op("softmax"))
	ir.EffectsHook.Set(bufferEffects, d.Op("softmax"))
	ir.SpeculatableHook.Set(tilesAreKnown, d.Ops("pack unpack")...)
	rewrite.MaterializeHook.Set(arith.Materialize, d)
}

func defineStructured(def *ir.OpDef, inits string, nest func(*ir.Op) Nest) {
	nestHook.Set(nest, def)
	iface.DestinationHook.Set(inits, def)
	ir.EffectsHook.Set(bufferEffects, def)
	ir.SpeculatableHook.Set(isSpeculatable, def)
	ir.VerifyRegionsHook.Set(verifyStructured, def)
}

func defineNamed(n *named, def *ir.OpDef) {
	namedHook.Set(n, def)
	defineStructured(def, "outputs", n.nest)
	asm.Syntax(parseNamed, printNamed, def)
	ir.VerifyHook.Set(n.verify, def)
	rewrite.FoldHook.Set(memref.FoldOperandCasts, def)
	if n.open {
		ods.AmendHook.Set(func(def *ir.OpDef) {
			maps := &def.Props[def.PropIndex(indexingMaps)]
			if maps.Default = nil; n.maps != "" {
				maps.Optional, maps.Default = false, mapsAttr(n.expand(nil, nil))
			}
		}, def)
	}
}
