package triage

import (
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Listing is a text of IR, with where its ops and values are.
type Listing struct {
	*diag.Source
	asm.Ranges
}

// List prints a module.
func List(module *ir.Op, options asm.PrintOptions) *Listing {
	l := &Listing{}
	options.Ranges = &l.Ranges
	l.Source = diag.NewSource("", string(asm.Print(module, options)))
	return l
}

// Module returns the IR of a stage, which the caller must not change, or nil.
func (r *Result) Module(stage int) *ir.Op {
	if stage == AsGiven {
		stage = 0
	}
	if stage < 0 || stage >= len(r.Stages) {
		return nil
	}
	return r.Stages[stage].module
}

// Listing returns the text of a stage, or nil if it has no IR. That of AsGiven
// has no values, and each op's range is empty and lies at its name.
func (r *Result) Listing(stage int) *Listing {
	const mostKept = 4
	module := r.Module(stage)
	if module == nil {
		return nil
	}
	if l := r.listings[stage]; l != nil {
		return l
	}
	l := &Listing{Source: r.given}
	if stage != AsGiven {
		l = List(module, asm.PrintOptions{External: r.external})
	} else {
		for op := range module.PreOrder() {
			// A terminator that the text leaves out has its parent's place.
			if pos := op.Loc.Pos; pos > 0 && (op == module || op.Parent() == module || pos != op.Parent().Loc.Pos) {
				start := r.original(pos).Offset()
				l.Ops = append(l.Ops, asm.OpRange{Op: op, Start: start, End: start})
			}
		}
	}
	if r.listings == nil || len(r.listings) == mostKept {
		r.listings = map[int]*Listing{}
	}
	r.listings[stage] = l
	return l
}

// LineAt returns the line of an offset, from 1.
func (l *Listing) LineAt(offset int) int {
	line, _ := l.LineCol(diag.At(offset))
	return line
}

// Lines returns the lines on which the chosen ops start.
func (l *Listing) Lines(chosen map[*ir.Op]bool) []int {
	lines := []int{}
	for _, each := range l.Ops {
		if chosen[each.Op] {
			lines = append(lines, l.LineAt(each.Start))
		}
	}
	return lines
}

// opAt returns, of the ops that start on a place's line, the last before the place or else the first.
func (l *Listing) opAt(at Place) (op *ir.Op) {
	offset := at.offsetIn(l.Text)
	if offset < 0 {
		return nil
	}
	start := strings.LastIndexByte(l.Text[:offset], '\n') + 1
	end := start + len(l.Line(at.Line))
	for _, each := range l.Ops {
		if each.Start >= start && each.Start < end && (op == nil || each.Start <= offset) {
			op = each.Op
		}
	}
	return op
}

// OpAt returns the op that is written at a place, or nil.
func (r *Result) OpAt(at Place) *ir.Op {
	if l := r.Listing(at.Stage); l != nil {
		return l.opAt(at)
	}
	return nil
}
