package rewrite

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Legality says whether an op may remain after a conversion.
type Legality uint8

// The legalities.
const (
	Unknown     Legality = iota // converted if it can be; a partial conversion may leave it
	Legal                       // left alone
	LegalWithin                 // left alone, with all that it holds
	Illegal                     // must be converted
)

// LegalIf returns Legal or Illegal.
func LegalIf(legal bool) Legality {
	if legal {
		return Legal
	}
	return Illegal
}

// Conversion describes a lowering.
//
// While it runs, a replaced or erased op stays where it is, and its users keep
// it as their operand. So folders and patterns see the original operands with
// their original types, and get the new ones from Operands. Nothing is undone
// once a pattern has returned true.
type Conversion struct {
	Patterns *Patterns
	// Types, if set, gives the types that Convert patterns want their operands in.
	Types *TypeConverter
	// Decide, if set, is asked first. Where it answers Unknown, Legal and Illegal
	// select ops as in Selects; an op's own name counts for more than its dialect's.
	// What is still open is Otherwise.
	Decide         func(*ir.Op) Legality
	Legal, Illegal string
	Otherwise      Legality
	// Full makes it an error for any op to remain that is not legal.
	Full      bool
	NoFolding bool
	// Local is as in Greedy. It also promises that no isolated op is converted itself.
	Local bool
	// Piecewise promises that no pattern needs a function's old form once that is
	// converted. Each is then finished before the next, and its old ops are freed.
	Piecewise bool

	listed perDef[Legality]
}

func (c *Conversion) legality(op *ir.Op) Legality {
	if c.Decide != nil {
		if legality := c.Decide(op); legality != Unknown {
			return legality
		}
	}
	return c.listed.get(op.Def, func(def *ir.OpDef) Legality {
		legal, illegal := selection(c.Legal, def), selection(c.Illegal, def)
		if legal+illegal == 0 {
			return c.Otherwise
		}
		return LegalIf(legal > illegal)
	})
}

// converter is one run of a Conversion.
type converter struct {
	*Conversion
	rw     *Rewriter
	values valueMap
	types  map[*ir.Type]convertedType
	casts  []pendingCast
	// retired holds the ops that go at the end, and the ops within them.
	retired opList
	// pending lists what has been replaced, in order.
	pending []replacement
	// touched is a stack of the ops that the running patterns have made or changed.
	touched []touch
	active  []*Pattern
	// failure is the first op that a pattern made and that must not remain.
	failure *diag.Error
}

type touch struct {
	op   *ir.Op
	made bool
}

// replacement is an op or a value that has been replaced.
type replacement struct {
	op    *ir.Op
	value *ir.Value
}

// Convert lowers root and the ops within it. After an error the IR is unusable.
func (rw *Rewriter) Convert(root *ir.Op, conversion *Conversion) (err error) {
	defer diag.Catch(&err)
	apart := conversion.Local && rw.eachIsolated(root, func(rw *Rewriter, op *ir.Op) {
		if err := rw.Convert(op, conversion); err != nil {
			panic(err)
		}
	})
	c := rw.newConverter(conversion)
	if parts := root.Parts(); conversion.Piecewise && !apart && parts != nil && c.legality(root) != LegalWithin {
		err = c.piecewise(root, parts, rw.newConverter(conversion))
	} else {
		err = c.requireAll(c.collect(nil, root, apart))
	}
	if err != nil {
		return err
	}
	return c.commit()
}

func (rw *Rewriter) newConverter(conversion *Conversion) *converter {
	c := &converter{Conversion: conversion}
	c.rw = rw.watched(c.observe)
	return c
}

// piecewise has each isolated part converted and committed by inner.
func (c *converter) piecewise(root *ir.Op, parts []*ir.Op, inner *converter) error {
	ops := []*ir.Op{root}
	err := c.requireAll(ops)
	for ; err == nil && len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		parts[0] = nil
		if ops = c.collect(ops[:0], part, false); !part.Has(ir.IsolatedFromAbove) {
			err = c.requireAll(ops)
		} else if err = inner.requireAll(ops); err == nil {
			err = inner.commit()
			inner.reset()
		}
	}
	return err
}

func (c *converter) reset() {
	c.values = valueMap{entries: c.values.entries[:0]}
	c.casts, c.retired, c.pending, c.touched = c.casts[:0], c.retired[:0], c.pending[:0], c.touched[:0]
}

func (c *converter) requireAll(ops []*ir.Op) error {
	c.rw.conversion = c
	for _, op := range ops {
		if c.require(op); c.failure != nil {
			return c.failure
		}
	}
	c.rw.conversion = nil
	return nil
}

// collect lists op and the ops within it, definitions before their uses.
// Unreachable blocks are left as they are.
func (c *converter) collect(ops []*ir.Op, op *ir.Op, skipIsolated bool) []*ir.Op {
	ops = append(ops, op)
	if len(op.Regions()) == 0 || c.legality(op) == LegalWithin {
		return ops
	}
	for _, region := range op.Regions() {
		blocks := []*ir.Block{region.Entry()}
		if !region.HasOneBlock() {
			blocks = DepthFirst(region)
		}
		for _, block := range blocks {
			for inner := range block.Ops() {
				if !skipIsolated || !inner.Has(ir.IsolatedFromAbove) {
					ops = c.collect(ops, inner, false)
				}
			}
		}
	}
	return ops
}

func (c *converter) observe(event Event) {
	if c.rw.conversion != nil && (event.Kind == Inserted || event.Kind == Modified) {
		c.touched = append(c.touched, touch{event.Op, event.Kind == Inserted})
	}
}

// require legalises op, and records a failure if op remains and may not.
func (c *converter) require(op *ir.Op) {
	c.rw.declined = ""
	if c.legalize(op) || c.failure != nil || !c.Full && c.legality(op) != Illegal {
		return
	}
	c.failure = op.Errorf("cannot be converted by this pass, and may not remain after it")
	if c.rw.declined != "" {
		c.failure.Notef(0, "%s", c.rw.declined)
	}
}

func (c *converter) legalize(op *ir.Op) bool {
	if c.retired.has(op) {
		return true
	}
	if legality := c.legality(op); legality == Legal || legality == LegalWithin {
		return true
	}
	if !c.NoFolding && op.Block() != nil && c.fold(op) {
		return true
	}
	for _, p := range c.Patterns.For(op.Def) {
		if (p.Recursive || !slices.Contains(c.active, p)) && c.try(p, op) {
			return true
		}
	}
	return false
}

// fold replaces op by what it folds to, unless that needs a constant which
// cannot be made legal.
func (c *converter) fold(op *ir.Op) bool {
	folded := foldFully(op)
	if folded.inPlace {
		c.rw.notify(Event{Kind: Applied, Op: op, Pattern: foldName})
		return c.legality(op) == Legal
	}
	if !folded.replaces() {
		return false
	}
	start := c.mark()
	values := materialize(c.rw.At(op), op, folded)
	for i, end := start.touched, len(c.touched); values != nil && i < end; i++ {
		if !c.legalize(c.touched[i].op) {
			values = nil
		}
	}
	if values == nil {
		c.discard(start)
		return false
	}
	c.touched = c.touched[:start.touched]
	c.rw.Replace(op, values...)
	c.rw.notify(Event{Kind: Applied, Op: op, Pattern: foldName})
	return true
}

func (c *converter) try(p *Pattern, op *ir.Op) bool {
	start := c.mark()
	in, ok := Operands{}, true
	if p.Convert != nil {
		in, ok = c.operands(op)
	}
	if !ok || !p.apply(c.rw, op, in) {
		c.discard(start)
		return false
	}
	c.active = append(c.active, p)
	end := len(c.touched)
	for _, made := range [...]bool{false, true} {
		for i := start.touched; i < end; i++ {
			if t := c.touched[i]; t.made == made && t.op.Block() != nil {
				c.require(t.op)
			}
		}
	}
	c.active, c.touched = c.active[:len(c.active)-1], c.touched[:start.touched]
	return true
}

// mark is how far a converter had got when a pattern began.
type mark struct{ touched, casts int }

func (c *converter) mark() mark { return mark{len(c.touched), len(c.casts)} }

// discard erases the ops and casts that were made for a pattern which then did not apply.
func (c *converter) discard(start mark) {
	for _, t := range slices.Backward(c.touched[start.touched:]) {
		if t.made && t.op.Block() != nil && !c.retired.has(t.op) {
			c.rw.eraseNow(t.op)
		}
	}
	for _, cast := range slices.Backward(c.casts[start.casts:]) {
		c.values.setAll(cast.op.Operands(), cast.shadowed)
		c.rw.eraseNow(cast.op)
	}
	c.touched, c.casts = c.touched[:start.touched], c.casts[:start.casts]
}

func (c *converter) retire(op *ir.Op) {
	c.pending = append(c.pending, replacement{op: op})
	for inner := range op.PreOrder() {
		c.retired.add(inner)
	}
}

func (c *converter) replaceValue(from *ir.Value, to []*ir.Value) {
	c.values.set(from, to)
	c.pending = append(c.pending, replacement{value: from})
}

// IsReplaced reports whether the running conversion has replaced or erased op.
func (rw *Rewriter) IsReplaced(op *ir.Op) bool {
	return rw.conversion != nil && rw.conversion.retired.has(op)
}

// ReplaceSpread is Replace in a conversion where a result may become any number of values.
func (rw *Rewriter) ReplaceSpread(op *ir.Op, values [][]*ir.Value) bool {
	rw.notify(Event{Kind: Replaced, Op: op, Values: slices.Concat(values...)})
	for i, result := range op.Results() {
		rw.conversion.values.set(result, slices.Clone(values[i]))
	}
	return rw.Erase(op)
}

// commit carries out the replacements, and settles the casts between old and new types.
func (c *converter) commit() error {
	for _, r := range c.pending {
		if r.op == nil {
			c.redirect(r.value)
			continue
		}
		for _, result := range r.op.Results() {
			c.redirect(result)
		}
	}
	for _, r := range c.pending {
		if r.op != nil && r.op.Block() != nil {
			c.rw.eraseNow(r.op)
		}
	}
	return c.settleCasts()
}

// redirect gives the remaining users of a replaced value its replacement, cast
// back to the type that they expect.
func (c *converter) redirect(v *ir.Value) {
	to := c.values.withTypes(v, v.Type())
	if len(to) == 0 || to[0] == v {
		if !c.isNeeded(v) {
			return
		}
		to = c.castBack(v)
	}
	// A replacement that is computed from v must keep it, as must what comes before.
	def := to[0].Op()
	c.rw.ReplaceUsesIf(v, to[0], func(use *ir.Use) bool {
		user := use.Op()
		return !c.retired.has(user) &&
			(def == nil || !c.remains(v) || user.Block() != def.Block() || def.IsBefore(user))
	})
}

// remains reports whether v is still defined once the conversion is over.
func (c *converter) remains(v *ir.Value) bool {
	if v.Op() != nil {
		return !c.retired.has(v.Op())
	}
	block := v.Block()
	return block.Region() != nil && v.Index() < len(block.Args()) && block.Arg(v.Index()) == v
}

func (c *converter) isNeeded(v *ir.Value) bool {
	for use := range v.Uses() {
		if !c.retired.has(use.Op()) {
			return true
		}
	}
	return c.values.isTarget(v)
}
