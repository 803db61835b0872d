package rewrite

import (
	"slices"
	"sync/atomic"

	"mlirplay/core/ir"
)

// Pattern is one rewrite. It has either Rewrite or Convert, which starts with
// the rewriter At the op and reports whether it changed anything.
type Pattern struct {
	Name string
	// Root selects the ops to try; see Selects. If it is empty, that is all ops.
	Root string
	// Benefit puts a pattern ahead of those with less. Equals keep their order.
	Benefit int
	// Recursive lets a conversion apply the pattern to ops that it made itself.
	Recursive bool

	Rewrite func(rw *Rewriter, op *ir.Op) bool
	// Convert is also given op's operands as the conversion has changed them.
	Convert func(rw *Rewriter, op *ir.Op, in Operands) bool
}

// On returns the pattern that tries rewrite on the ops that root selects.
func On(root, name string, rewrite func(*Rewriter, *ir.Op) bool) Pattern {
	return Pattern{Name: name, Root: root, Rewrite: rewrite}
}

// Lower returns the conversion pattern for the ops that root selects. It takes
// its name from the op.
func Lower(root string, convert func(*Rewriter, *ir.Op, Operands) bool) Pattern {
	return Pattern{Root: root, Convert: convert}
}

// WithBenefit returns p with another benefit.
func (p Pattern) WithBenefit(benefit int) Pattern {
	p.Benefit = benefit
	return p
}

// Selects reports whether a list of words, separated by spaces, has the name of
// the op, of its dialect, or of one of its traits and interfaces.
func Selects(words string, def *ir.OpDef) bool { return selection(words, def) > 0 }

// selection is 2 if words names the op itself, 1 if it names a family of it, or 0.
func selection(words string, def *ir.OpDef) (closeness int) {
	dialect := ir.DialectOf(def.Name)
	// Each run of a pass asks this of every pattern, and strings.FieldsSeq would show in a small one.
	for words != "" {
		end := 0
		for end < len(words) && words[end] > ' ' {
			end++
		}
		word := words[:end]
		switch words = words[min(end+1, len(words)):]; {
		case word == "":
		case word == def.Name:
			return 2
		case word == dialect || word[0] <= 'Z' && def.HasTag(word):
			closeness = 1
		}
	}
	return closeness
}

// Apply tries p on op, outside a conversion.
func (p *Pattern) Apply(rw *Rewriter, op *ir.Op) bool {
	return p.apply(rw, op, Operands{op: op, values: op.Operands()})
}

func (p *Pattern) apply(rw *Rewriter, op *ir.Op, in Operands) (applied bool) {
	rw.At(op)
	if p.Convert != nil {
		applied = p.Convert(rw, op, in)
	} else {
		applied = p.Rewrite(rw, op)
	}
	if name := p.Name; applied {
		if name == "" {
			name = op.Name()
		}
		rw.notify(Event{Kind: Applied, Op: op, Pattern: name})
	}
	return applied
}

// Patterns is a set of patterns. It finds those for a kind of op when it first
// meets one, so it loads no dialect. Goroutines may share it.
type Patterns struct {
	list  []Pattern
	byDef perDef[[]*Pattern]
	// foreign is set if a dialect's canonical patterns may apply to other dialects' ops.
	foreign bool
}

// NewPatterns returns a set of patterns.
func NewPatterns(list ...Pattern) *Patterns { return &Patterns{list: list} }

// For returns the patterns to try on a kind of op, best first. s may be nil.
func (s *Patterns) For(def *ir.OpDef) []*Pattern {
	if s == nil {
		return nil
	}
	return s.byDef.get(def, s.find)
}

func (s *Patterns) find(def *ir.OpDef) []*Pattern {
	var found, general []*Pattern
	for i := range s.list {
		if p := &s.list[i]; p.Root == "" {
			general = append(general, p)
		} else if Selects(p.Root, def) {
			found = append(found, p)
		}
	}
	return byBenefit(append(found, general...))
}

func byBenefit(patterns []*Pattern) []*Pattern {
	slices.SortStableFunc(patterns, func(a, b *Pattern) int { return b.Benefit - a.Benefit })
	return patterns
}

// perDef remembers one answer for each kind of op, without locks.
type perDef[T any] struct {
	pages [128]atomic.Pointer[[defPage]atomic.Pointer[T]]
}

const defPage = 64

func (t *perDef[T]) get(def *ir.OpDef, compute func(*ir.OpDef) T) T {
	if def.ID == 0 || def.ID >= len(t.pages)*defPage {
		return compute(def)
	}
	page := &t.pages[def.ID/defPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([defPage]atomic.Pointer[T]))
	}
	slot := &page.Load()[def.ID%defPage]
	if slot.Load() == nil {
		slot.Store(new(compute(def)))
	}
	return *slot.Load()
}
