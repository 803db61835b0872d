package rewrite

import (
	"slices"

	"mlirplay/core/ir"
)

// EventKind says what a rewriter did.
type EventKind uint8

// The kinds of event.
const (
	Inserted EventKind = iota
	Moved
	Modified
	Replaced // Values are about to take the place of the op's results
	Erased   // the op is about to go
	Applied  // Pattern, or a fold, has finished with the op
)

// Event is one change to the IR.
type Event struct {
	Kind    EventKind
	Op      *ir.Op
	Values  []*ir.Value
	Pattern string
}

// Rewriter is a builder that can also replace, move and erase, and that tells
// a listener what it does.
type Rewriter struct {
	ir.Builder
	listener func(Event)
	// conversion is set while a conversion runs; it defers replacements.
	conversion *converter
	declined   string
}

// New returns a rewriter. listener may be nil.
func New(listener func(Event)) *Rewriter {
	rw := &Rewriter{listener: listener}
	if listener != nil {
		rw.Inserted = func(op *ir.Op) { rw.notify(Event{Kind: Inserted, Op: op}) }
	}
	return rw
}

// watched returns a rewriter that tells watch of each change, and then rw's listener.
func (rw *Rewriter) watched(watch func(Event)) *Rewriter {
	if rw.listener == nil {
		return New(watch)
	}
	return New(func(event Event) {
		watch(event)
		rw.listener(event)
	})
}

func (rw *Rewriter) notify(event Event) {
	if rw.listener != nil {
		rw.listener(event)
	}
}

// At makes new ops go in front of op and take its location, and so its origin.
// The drivers call it before each pattern. It returns the builder.
func (rw *Rewriter) At(op *ir.Op) *ir.Builder {
	rw.Point, rw.Loc = ir.Before(op), op.Loc
	return &rw.Builder
}

// Decline returns false, and keeps the reason why a pattern does not apply in
// case the conversion fails for it.
func (rw *Rewriter) Decline(reason string) bool {
	rw.declined = reason
	return false
}

// Modified reports that op was changed in place. Like Replace and Erase, it
// returns true, so that a pattern can end with it.
func (rw *Rewriter) Modified(op *ir.Op) bool {
	rw.notify(Event{Kind: Modified, Op: op})
	return true
}

// SetOperand changes operand i of op.
func (rw *Rewriter) SetOperand(op *ir.Op, i int, v *ir.Value) bool {
	op.SetOperand(i, v)
	return rw.Modified(op)
}

// SetAttr sets an attribute of op, or removes it if value is nil.
func (rw *Rewriter) SetAttr(op *ir.Op, name string, value *ir.Attr) bool {
	op.SetAttr(name, value)
	return rw.Modified(op)
}

// ReplaceUses makes every use of from a use of to.
func (rw *Rewriter) ReplaceUses(from, to *ir.Value) {
	switch {
	case from == to:
	case rw.conversion != nil:
		rw.conversion.replaceValue(from, []*ir.Value{to})
	default:
		rw.ReplaceUsesIf(from, to, nil)
	}
}

// ReplaceUsesIf changes the uses of from that only selects, at once even in a
// conversion. A nil only selects them all.
func (rw *Rewriter) ReplaceUsesIf(from, to *ir.Value, only func(*ir.Use) bool) {
	for use := range from.Uses() {
		if only == nil || only(use) {
			use.Set(to)
			rw.Modified(use.Op())
		}
	}
}

// Replace puts values in place of op's results, and erases op. A result that
// nothing uses may be given nil.
func (rw *Rewriter) Replace(op *ir.Op, values ...*ir.Value) bool {
	if len(values) != len(op.Results()) {
		panic("'" + op.Name() + "' is replaced by the wrong number of values")
	}
	values = slices.Clone(values) // it may be a view of operands that are about to change
	rw.notify(Event{Kind: Replaced, Op: op, Values: values})
	for i, result := range op.Results() {
		switch {
		case values[i] == nil:
		case rw.conversion != nil:
			rw.conversion.values.set(result, values[i:i+1])
		default:
			rw.ReplaceUses(result, values[i])
		}
	}
	return rw.Erase(op)
}

// ReplaceOp puts the results of other in place of op's, and erases op.
func (rw *Rewriter) ReplaceOp(op, other *ir.Op) bool { return rw.Replace(op, other.Results()...) }

// ReplaceNew replaces op by a new op that has the same result types.
func (rw *Rewriter) ReplaceNew(op *ir.Op, name string, operands []*ir.Value, attrs ...ir.Named) bool {
	return rw.ReplaceOp(op, rw.Op(name, ir.TypesOf(op.Results()), operands, attrs...))
}

// Erase removes op and all that it holds.
func (rw *Rewriter) Erase(op *ir.Op) bool {
	if rw.conversion != nil {
		rw.conversion.retire(op)
	} else {
		rw.eraseNow(op)
	}
	return true
}

func (rw *Rewriter) eraseNow(op *ir.Op) {
	for _, region := range slices.Backward(op.Regions()) {
		for region.Last() != nil {
			rw.eraseBlockNow(region.Last())
		}
	}
	rw.notify(Event{Kind: Erased, Op: op})
	rw.leave(op)
	op.Erase()
}

// leave keeps the insertion point where it is when op goes away.
func (rw *Rewriter) leave(op *ir.Op) {
	if rw.Before == op {
		rw.Point = ir.After(op)
	}
}

// Move puts op at a point. If new ops were going in front of op, they still do.
func (rw *Rewriter) Move(op *ir.Op, to ir.Point) {
	to.Block.Insert(op, to.Before)
	if rw.Before == op {
		rw.Block = to.Block
	}
	rw.notify(Event{Kind: Moved, Op: op})
}
