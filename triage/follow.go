package triage

import (
	"slices"

	"mlirplay/core/ir"
)

// Trail is where an op came from, and what it becomes.
type Trail struct {
	Op string `json:"op"`
	// Counts says how many ops of each stage belong to the trail.
	Counts []int `json:"counts"`
	// Lines has their lines, for each stage that was asked for.
	Lines [][]int `json:"lines"`
}

// Follow traces the op at a place, or the one that defines the value there, through
// all stages. It returns nil if there is neither. Reported stages keep no origins.
func (r *Result) Follow(at Place, shown []int) *Trail {
	op := r.OpAt(at)
	if v, _ := r.valueAt(at); v != nil {
		if op = v.Op(); op == nil {
			op = v.Block().Parent()
		}
	}
	if op == nil {
		return nil
	}
	trail, members := &Trail{Op: op.Name()}, make([]map[*ir.Op]bool, len(r.Stages))
	for stage := max(0, at.Stage); op != nil; stage = r.Stages[stage].From {
		if members[stage] = map[*ir.Op]bool{op: true}; stage == 0 {
			break
		}
		op = r.forerunners(stage)(op)
	}
	for i, stage := range r.Stages {
		if members[i] == nil && stage.module != nil && len(members[stage.From]) > 0 {
			members[i] = map[*ir.Op]bool{}
			forerunner := r.forerunners(i)
			for op := range stage.module.PreOrder() {
				if members[stage.From][forerunner(op)] {
					members[i][op] = true
				}
			}
		}
		trail.Counts = append(trail.Counts, len(members[i]))
	}
	for _, stage := range shown {
		lines := []int{}
		if l := r.Listing(stage); l != nil {
			lines = l.Lines(members[max(0, stage)])
		}
		trail.Lines = append(trail.Lines, lines)
	}
	return trail
}

// forerunners returns a function from an op of a stage to its origin in the stage before, or nil.
func (r *Result) forerunners(stage int) func(*ir.Op) *ir.Op {
	s := r.Stages[stage]
	before := r.Stages[s.From].module
	if before == s.module {
		return func(op *ir.Op) *ir.Op { return op }
	}
	var olds []*ir.Op
	if before != nil && s.Branch != Reported {
		olds = slices.Collect(before.PreOrder())
	}
	return func(op *ir.Op) *ir.Op {
		if origin := int(op.Loc.Origin); origin > 0 && origin <= len(olds) {
			return olds[origin-1]
		}
		return nil
	}
}
