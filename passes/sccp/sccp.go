// Package sccp owns sparse conditional constant propagation.
package sccp

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/dataflow"
)

// Pass replaces each value that is the same on every run by a constant.
var Pass = passes.Def{Name: "sccp", Run: run}

type constant struct {
	home  *ir.Block
	known dataflow.Known
	typ   *ir.Type
}

func run(rw *rewrite.Rewriter, root *ir.Op) error {
	solution := dataflow.Solve(root, dataflow.Constants{})
	built := map[constant]*ir.Value{}
	replace := func(v *ir.Value) bool {
		known, _ := solution.Of(v).(dataflow.Known)
		if known.Value == nil {
			return false
		}
		key := constant{rewrite.ConstantHome(v.Block()), known, v.Type()}
		if !root.Contains(key.home.Parent()) {
			key.home = root.Body()
		}
		if built[key] == nil {
			rw.Point, rw.Loc = ir.StartOf(key.home), v.Loc()
			rw.Loc.Attr = ir.UnknownLoc
			if built[key] = known.Build(&rw.Builder, v.Type()); built[key] == nil {
				return false
			}
		}
		rw.ReplaceUses(v, built[key])
		return true
	}
	var work []*ir.Block
	descend := func(op *ir.Op) {
		for _, region := range op.Regions() {
			for block := region.Last(); block != nil; block = block.Prev() {
				work = append(work, block)
			}
		}
	}
	for descend(root); len(work) > 0; {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		for op := range block.Ops() {
			if len(op.Results()) > 0 && !slices.Contains(ir.Each(op.Results(), replace), false) && op.IsRemovable() {
				rw.Erase(op)
			} else {
				descend(op)
			}
		}
		for _, arg := range block.Args() {
			replace(arg)
		}
	}
	return nil
}
