// Package explore answers a learner's questions about the stages of a triage:
// the rewrites within a pass, pictures, translations, and what an op is.
package explore

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
	"mlirplay/passes/all"
	"mlirplay/triage"
)

// Rewrite is one step within a pass.
type Rewrite struct {
	// Index counts from 0. The last of the Count steps is the end of the pass.
	Index int `json:"index"`
	Count int `json:"count"`
	// Pattern is the pattern's name, or what was done without one. Op is what it was done to.
	Pattern string   `json:"pattern"`
	Op      string   `json:"op"`
	Before  Snapshot `json:"before"`
	After   Snapshot `json:"after"`
}

// Snapshot is the IR in the middle of a pass, which need not be valid.
type Snapshot struct {
	Text string `json:"text"`
	// Touched has the lines of the ops that the step takes away or brings.
	Touched []int `json:"touched"`
	// Retired has those of ops that have been replaced. A conversion leaves them in place until it ends.
	Retired []int `json:"retired"`
}

// step ends once a number of events have happened.
type step struct {
	pattern, op string
	end         int
}

// replay runs a pass again and again. Printing renumbers values, which the pass
// may rely on, so a run ends at the first look that is taken at it.
type replay struct {
	input    *ir.Op
	pipeline *passes.Pipeline
}

// RewriteOf returns a step of the pass that made a stage, or the nearest that there is.
func RewriteOf(r *triage.Result, stage, index int) (*Rewrite, error) {
	if stage <= 0 || r.Module(stage) == nil || r.Stages[stage].Branch == triage.Reported {
		return nil, diag.Errorf(0, "choose a stage that a pass of the pipeline made, to step through its rewrites")
	}
	pipeline, err := all.Passes.Parse(r.Stages[stage].Pipeline)
	if err != nil {
		return nil, err
	}
	p := replay{r.Module(r.Stages[stage].From), pipeline}
	steps := p.steps()
	index = max(0, min(index, len(steps)-1))
	start, chosen := 0, steps[index]
	if index > 0 {
		start = steps[index-1].end
	}

	found := &Rewrite{Index: index, Count: len(steps), Pattern: chosen.pattern, Op: chosen.op}
	var olds []*ir.Op
	taken, brought := map[*ir.Op]bool{}, map[*ir.Op]bool{}
	p.until(chosen.end, func(seen int, module *ir.Op, event rewrite.Event) {
		switch {
		case seen == start:
			olds = slices.Collect(module.PreOrder())
		case seen < start || event.Kind == rewrite.Applied:
		case event.Kind == rewrite.Erased || event.Kind == rewrite.Replaced:
			taken[event.Op], brought[event.Op] = true, false
		default:
			taken[event.Op], brought[event.Op] = true, true
		}
	}, func(module *ir.Op, retired map[*ir.Op]bool) { found.After = snapshot(module, brought, retired) })
	p.until(start, func(int, *ir.Op, rewrite.Event) {}, func(module *ir.Op, retired map[*ir.Op]bool) {
		touched := map[*ir.Op]bool{}
		for i, op := range slices.Collect(module.PreOrder()) {
			touched[op] = i < len(olds) && taken[olds[i]]
		}
		found.Before = snapshot(module, touched, retired)
	})
	return found, nil
}

// steps cuts the pass's events where a pattern ends, and where an op is erased or moved outside one.
func (p replay) steps() (steps []step) {
	var events []rewrite.Event
	hasPatterns := false
	p.until(-1, func(seen int, _ *ir.Op, event rewrite.Event) {
		if seen > 0 {
			events, hasPatterns = append(events, event), hasPatterns || event.Kind == rewrite.Applied
		}
	}, func(*ir.Op, map[*ir.Op]bool) {})
	ended, gone := 0, map[*ir.Op]bool{}
	for i, event := range events {
		name, isLast := event.Pattern, i+1 == len(events)
		isAlone := !hasPatterns || i == ended && (isLast || events[i+1].Kind != rewrite.Applied)
		switch {
		case event.Kind == rewrite.Erased && isAlone && !gone[event.Op]:
			name = "erase"
		case event.Kind == rewrite.Moved && !hasPatterns:
			name = "move"
		}
		gone[event.Op] = gone[event.Op] || event.Kind == rewrite.Erased
		if name != "" {
			ended = i + 1
			steps = append(steps, step{name, event.Op.Name(), ended})
		}
	}
	return append(steps, step{end: -1})
}

// until runs the pass for a number of events, or to its end, and then calls look.
// each is told how many events have been seen, starting with none.
func (p replay) until(end int, each func(int, *ir.Op, rewrite.Event), look func(module *ir.Op, retired map[*ir.Op]bool)) {
	module, seen, retired := p.input.Clone(nil), 0, map[*ir.Op]bool{}
	each(0, module, rewrite.Event{})
	if end != 0 {
		// The pass has run without a fault before, so the only error is the one that stops it.
		_ = p.pipeline.Run(module, passes.RunOptions{Listener: func(event rewrite.Event) {
			if event.Kind == rewrite.Erased || event.Kind == rewrite.Replaced {
				retired[event.Op] = true
			}
			seen++
			if each(seen, module, event); seen == end {
				look(module, retired)
				panic(diag.Errorf(0, "stopped"))
			}
		}})
	}
	if end <= 0 {
		look(module, retired)
	}
}

func snapshot(module *ir.Op, touched, retired map[*ir.Op]bool) (s Snapshot) {
	write := func(generic bool) (err error) {
		defer diag.Catch(&err)
		l := triage.List(module, asm.PrintOptions{Generic: generic})
		s = Snapshot{l.Text, l.Lines(touched), l.Lines(retired)}
		return nil
	}
	// An op that is half rewritten may not fit its own syntax.
	if write(false) != nil && write(true) != nil {
		return Snapshot{"// The IR cannot be printed at this point.", []int{}, []int{}}
	}
	return s
}
