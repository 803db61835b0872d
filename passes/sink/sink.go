// Package sink owns control-flow-sink.
package sink

import (
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass moves an op without effects into the one arm of a conditional that uses it.
var Pass = passes.Def{Name: "control-flow-sink", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	for _, op := range slices.Collect(root.PostOrder()) {
		if op != root && iface.ChoiceHook.Of(op) != nil {
			for _, arm := range op.Regions() {
				sinkInto(rw, root, arm)
			}
		}
	}
	return nil
}}

func sinkInto(rw *rewrite.Rewriter, root *ir.Op, arm *ir.Region) {
	var users []*ir.Op
	for block := range arm.Blocks() {
		users = slices.AppendSeq(users, block.Ops())
	}
	for len(users) > 0 {
		user := users[len(users)-1]
		users = users[:len(users)-1]
		for _, v := range user.Operands() {
			if op := v.Op(); op != nil && root.Contains(op) && !arm.Contains(op.Block()) && isUsedOnlyIn(op, arm) && !op.MayHave(ir.AnyEffect) {
				rw.Move(op, ir.StartOf(arm.Entry()))
				users = append(users, op)
			}
		}
	}
}

func isUsedOnlyIn(op *ir.Op, arm *ir.Region) bool {
	for _, result := range op.Results() {
		for use := range result.Uses() {
			if !arm.Contains(use.Op().Block()) {
				return false
			}
		}
	}
	return true
}
