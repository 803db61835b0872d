package rewrite

import (
	"slices"
	"strings"

	"mlirplay/core/ir"
)

var canonicalHook = ir.NewHook[*Patterns]()

// AddCanonical gives a dialect canonicalisation patterns; call it from Define.
// One whose root is an op of another dialect applies wherever d is in use.
func AddCanonical(d *ir.Dialect, patterns ...Pattern) {
	set := canonicalHook.For(d)
	if set == nil {
		set = &Patterns{}
		canonicalHook.Set(set, d)
	}
	set.list = append(set.list, patterns...)
	for _, p := range patterns {
		set.foreign = set.foreign || p.Root == ""
		for word := range strings.FieldsSeq(p.Root) {
			set.foreign = set.foreign || ir.DialectOf(word) != d.Name
		}
	}
}

// CanonicalOf returns the canonicalisation patterns of the ops or dialects that
// words names, for a pass to mix with its own.
func CanonicalOf(words string) (patterns []Pattern) {
	for word := range strings.FieldsSeq(words) {
		d := ir.LookupDialect(ir.DialectOf(word))
		switch set := canonicalHook.For(d); {
		case set == nil:
		case word == d.Name:
			patterns = append(patterns, set.list...)
		default:
			for _, p := range set.For(ir.MustOp(word)) {
				narrowed := *p
				narrowed.Root = word
				patterns = append(patterns, narrowed)
			}
		}
	}
	return patterns
}

// canonicalPatterns finds the canonicalisation patterns for the ops that a driver meets.
type canonicalPatterns struct {
	seen []*ir.Dialect
	// guests are the dialects in use that have patterns for other dialects' ops.
	guests []*ir.Dialect
}

func (c *canonicalPatterns) meet(op *ir.Op) {
	if d := op.Def.Dialect; d != nil && !slices.Contains(c.seen, d) {
		c.seen = append(c.seen, d)
		if set := canonicalHook.For(d); set != nil && set.foreign {
			c.guests = append(c.guests, d)
			slices.SortFunc(c.guests, func(a, b *ir.Dialect) int { return strings.Compare(a.Name, b.Name) })
		}
	}
}

// addTo returns patterns with the canonical ones for def merged in.
func (c *canonicalPatterns) addTo(patterns []*Pattern, def *ir.OpDef) []*Pattern {
	merge := func(d *ir.Dialect) {
		if more := canonicalHook.For(d).For(def); len(patterns) == 0 {
			patterns = more
		} else if len(more) > 0 {
			patterns = byBenefit(slices.Concat(patterns, more))
		}
	}
	for _, guest := range c.guests {
		if guest != def.Dialect {
			merge(guest)
		}
	}
	if def.Dialect != nil {
		merge(def.Dialect)
	}
	return patterns
}
