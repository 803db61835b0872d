// Package amx defines the syntax of the amx dialect: Intel's matrix tiles.
package amx

import (
	"mlirplay/core/asm"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.DataSyntax(iface.ParseShapeAndElem, iface.PrintShaped, d.Type("tile"))
}
