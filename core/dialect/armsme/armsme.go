// Package armsme defines the syntax of the arm_sme dialect: Arm's scalable matrix tiles.
package armsme

import (
	"slices"

	"mlirplay/core/dialect/vector"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	ods.Supply(d, "outerproduct:result", tileOf)
	ods.Supply(d, "outerproduct:acc", tileOf)
	ods.Supply(d, "insert_tile_slice:vector", func(tile *ir.Type) *ir.Type { return vector.Inner(tile, min(1, tile.Rank())) })
}

func tileOf(row *ir.Type) *ir.Type { return vector.Of(slices.Repeat(vector.Dims(row), 2), row.Elem()) }
