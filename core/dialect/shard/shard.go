// Package shard defines the syntax of the shard dialect: tensors spread over a grid of devices.
package shard

import (
	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.NameAfterOp(d, `all_gather all_reduce all_slice all_to_all broadcast gather grid_shape recv reduce
		reduce_scatter scatter send shard_shape sharding shift`)
	asm.ResultNamesHook.Set(asm.NameResults("sharding_annotated"), d.Op("shard"))
	asm.ResultNamesHook.Set(asm.NameResults("proc_linear_idx"), d.Ops("process_linear_index process_multi_index")...)
	asm.ResultNamesHook.Set(asm.NameResults("down_linear_idx", "up_linear_idx"), d.Op("neighbors_linear_indices"))
}
