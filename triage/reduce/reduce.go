// Package reduce shrinks a program while some property of it holds. It tries
// each kind of edit on many ops at once, then on fewer, and keeps a candidate
// only if that is smaller, verifies, and has the property.
package reduce

import (
	"slices"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Judge knows the property.
type Judge interface {
	// Holds is asked about valid modules only. After a yes, that module is the best so far.
	Holds(module *ir.Op) bool
	// Values returns what some values hold when a module runs. Standing in for
	// them with those constants leaves the rest of the program as it was.
	Values(module *ir.Op) map[*ir.Value]*ir.Attr
}

// List returns a sublist for which holds is true, and from which no one item can be left out.
func List[T any](items []T, holds func([]T) bool) []T {
	for before := -1; before != len(items); {
		before = len(items)
		chunks(func() int { return len(items) }, func(start, end int) {
			if fewer := slices.Concat(items[:start], items[end:]); holds(fewer) {
				items = fewer
			}
		})
	}
	return items
}

// chunks visits ranges of a list that may shrink meanwhile: all of it, then its
// halves, and so on. It goes from the end, so that users go before what they use.
func chunks(length func() int, visit func(start, end int)) {
	for size := length(); size > 0; size = min(size/2, length()) {
		for end := length(); end > 0; end = min(end-size, length()) {
			visit(max(0, end-size), end)
		}
	}
}

type reducer struct {
	judge Judge
	best  *ir.Op
	// values has the judge's for best by their IDs, or is nil until they are needed.
	values []*ir.Attr
	// ops are best's, in pre-order.
	ops []*ir.Op
}

// Module returns the smallest module that it finds. Its ops keep their positions. The given one stays as it is.
func Module(module *ir.Op, judge Judge) *ir.Op {
	r := &reducer{judge: judge}
	r.keep(module)
	for start := (*ir.Op)(nil); start != r.best; {
		start = r.best
		for _, e := range edits() {
			for variant := range e.variants {
				r.sweep(e, variant)
			}
		}
		r.shrinkShapes()
	}
	return r.best
}

func (r *reducer) keep(module *ir.Op) {
	r.best, r.values, r.ops = module, nil, slices.Collect(module.PreOrder())
}

// sweep tries one edit on all the ops that it suits.
func (r *reducer) sweep(e edit, variant int) {
	var targets []int
	var listed *ir.Op
	length := func() int {
		if listed != r.best {
			listed, targets = r.best, nil
			for i, op := range r.ops {
				if i > 0 && e.suits(op, variant) {
					targets = append(targets, i)
				}
			}
		}
		return len(targets)
	}
	chunks(length, func(start, end int) {
		r.try(func() *ir.Op {
			c := r.candidate()
			ops, changed := slices.Collect(c.module.PreOrder()), false
			for _, i := range slices.Backward(targets[start:end]) {
				changed = e.apply(c, ops[i], variant) || changed
			}
			if !changed {
				return nil
			}
			c.tidy()
			return c.module
		})
	})
}

func (r *reducer) candidate() *candidate {
	if r.values == nil {
		known := r.judge.Values(r.best)
		count, _ := ir.Number(r.best)
		r.values = make([]*ir.Attr, count+1)
		for v, attr := range known {
			r.values[v.ID] = attr
		}
	}
	c := &candidate{module: r.best.Clone(nil), values: r.values}
	ir.Number(c.module)
	return c
}

// try reports whether build gave a better module. An edit knows nothing of an op's rules, so it may fail in any way.
func (r *reducer) try(build func() *ir.Op) bool {
	var module *ir.Op
	err := func() (err error) {
		defer diag.Catch(&err)
		if module = build(); module != nil && (ir.Verify(module) != nil || !isSmaller(module, r.best)) {
			module = nil
		}
		return nil
	}()
	if err != nil || module == nil || !r.judge.Holds(module) {
		return false
	}
	r.keep(module)
	return true
}

// isSmaller is a well-founded order, so reduction ends.
func isSmaller(a, b *ir.Op) bool {
	if order := slices.Compare(measure(a), measure(b)); order != 0 {
		return order < 0
	}
	generic := asm.PrintOptions{Generic: true, LocalScope: true}
	return len(asm.Print(a, generic)) < len(asm.Print(b, generic))
}

// measure weighs the ops, then counts those that are in use, then their elements.
func measure(module *ir.Op) []int64 {
	var weight, used, elements int64
	for op := range module.PreOrder() {
		switch {
		case op.Has(ir.ConstantLike):
			weight += 2
		case len(op.Regions()) > 0:
			weight += 9
		default:
			weight += 3 + int64(len(op.Successors()))
		}
		for _, v := range op.Results() {
			if v.IsUsed() {
				used++
			}
			if v.Type().IsStatic() {
				elements += min(v.Type().NumElements(), 1<<40)
			}
		}
	}
	return []int64{weight, used, elements}
}
