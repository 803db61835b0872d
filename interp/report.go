package interp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// Unsupported returns the error for something that the interpreter lacks.
// Like any error without a position, it gets that of the running op.
func Unsupported(format string, args ...any) *diag.Error {
	return diag.New(diag.Unsupported, 0, "the interpreter does not support "+format, args...)
}

// Undefined returns the error for a rule that the running op has broken.
func (m *Machine) Undefined(rule, format string, args ...any) *diag.Error {
	return m.UndefinedAt(rule, nil, format, args...)
}

// UndefinedAt is Undefined for one element.
func (m *Machine) UndefinedAt(rule string, element []int64, format string, args ...any) *diag.Error {
	op := m.top.Site.Op
	place := describe(op)
	if len(element) > 0 {
		place += " at element " + List(element)
	}
	return diag.New(diag.Undefined, op.Loc.Pos, "%s in %s: %s", rule, place, fmt.Sprintf(format, args...))
}

// Tainted returns the error for a use of a taint, such as "branch on".
func (m *Machine) Tainted(use string, taint *Taint, element []int64) *diag.Error {
	origin := describe(taint.Op)
	err := m.UndefinedAt(use+" "+taint.String(), element, "it comes from %s", origin)
	switch {
	case taint.Cause != "":
		return err.Notef(taint.Op.Loc.Pos, "%s made poison here: %s", origin, taint.Cause)
	case taint.Poison:
		return err.Notef(taint.Op.Loc.Pos, "%s made poison here", origin)
	}
	return err.Notef(taint.Op.Loc.Pos, "%s left it uninitialised here", origin)
}

// OutOfBounds returns the error for an index that lies outside a.
func (m *Machine) OutOfBounds(a *Array, index []int64) *diag.Error {
	return a.Buf.Explain(m.Undefined("index out of bounds", "index %s is outside shape %s", List(index), List(a.Shape)))
}

// Expose stops the run if any part of v is tainted, or is memory that cannot be read.
func (m *Machine) Expose(use string, v Value) {
	if taint, element := m.findTaint(v); taint != nil {
		panic(m.Tainted(use, taint, element))
	}
}

// ExposeOperand is Expose for an operand, whose history it adds to the report.
func (f *Frame) ExposeOperand(i int, use string) {
	if taint, element := f.findTaint(f.Operand(i)); taint != nil {
		err := f.Tainted(use, taint, element)
		f.trace(err, element, f.Site.Op.Operand(i))
		panic(err)
	}
}

func (m *Machine) findTaint(v Value) (taint *Taint, element []int64) {
	switch v := v.Ref.(type) {
	case *Taint:
		return v, nil
	case Fields:
		for _, field := range v {
			if taint, element = m.findTaint(field); taint != nil {
				return taint, element
			}
		}
	case *Array:
		if m.Access(v, Reading).Buf.IsClean() {
			return nil, nil
		}
		m.Spend(v.Len())
		for index := range Indices(v.Shape) {
			if taint, _ = m.findTaint(v.Get(index...)); taint != nil {
				return taint, index
			}
		}
	}
	return nil, nil
}

// describe names an op, and the function that it calls.
func describe(op *ir.Op) string {
	if callee := op.Attr("callee"); callee != nil {
		return "the call of @" + callee.Text()
	}
	return "'" + op.Name() + "'"
}

// List spells a shape or an index.
func List(numbers []int64) string {
	return "[" + strings.Join(ir.Each(numbers, func(n int64) string { return strconv.FormatInt(n, 10) }), ", ") + "]"
}

func prose(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// Blame adds to err the ops that made operand i, and returns err.
func (f *Frame) Blame(i int, err *diag.Error) *diag.Error {
	f.trace(err, nil, f.Site.Op.Operand(i))
	return err
}

// trace notes how values came to be, nearest ops first. In arrays it follows
// one element for as long as the ops are elementwise.
func (f *Frame) trace(err *diag.Error, element []int64, values ...*ir.Value) {
	const mostNotes = 6
	type lead struct {
		frame *Frame
		value *ir.Value
	}
	leads := ir.Each(values, func(v *ir.Value) lead { return lead{f, v} })
	follow := func(next lead) {
		if next.value.Constant() == nil && !slices.Contains(leads, next) {
			leads = append(leads, next)
		}
	}
	for i, noted := 0, 0; i < len(leads) && noted < mostNotes; i++ {
		frame, v := leads[i].frame, leads[i].value
		op, held := v.Op(), frame.held(v, element)
		switch {
		case op == nil:
			if passed := frame.passedAs(v); passed != nil {
				leads = append(leads, lead{frame.caller, passed})
			}
			continue
		case held.Taint() != nil && held.Taint().Op == op:
			continue // Tainted has noted it
		case frame.function.sites[op].elementwise:
			operands := ir.Each(op.Operands(), func(operand *ir.Value) string {
				follow(lead{frame, operand})
				return frame.held(operand, element).String()
			})
			err.Notef(op.Loc.Pos, "%s made %s from %s", describe(op), held, prose(operands))
		default:
			err.Notef(op.Loc.Pos, "%s gave %s", describe(op), held)
		}
		noted++
	}
}

// passedAs returns the caller's operand for a block argument that is a parameter, and otherwise nil.
func (f *Frame) passedAs(arg *ir.Value) *ir.Value {
	operands, params := f.caller.Site.Op.Operands(), arg.Block().Args()
	if arg.Block() != f.function.op.Body() || len(operands) < len(params) || f.caller.Site.Op.Attr("kernel") != nil {
		return nil
	}
	return operands[len(operands)-len(params)+arg.Index()]
}

// held returns what v holds, or its element if it has one there, which may be broadcast.
func (f *Frame) held(v *ir.Value, element []int64) Datum {
	whole := Datum{v.Type(), f.Slots[f.function.slots[v]]}
	a := whole.Array()
	if a == nil || v.Type().IsMemRef() || len(a.Shape) != len(element) || a.Len() == 0 {
		return whole
	}
	index := make([]int64, len(element))
	for dim := range index {
		index[dim] = min(element[dim], a.Shape[dim]-1)
	}
	return Datum{a.Type(), a.Get(index...)}
}

// locate gives err the position of the running op, if it has none, and notes
// the loops and calls that are in progress.
func (m *Machine) locate(err *diag.Error) *diag.Error {
	const mostCalls = 10
	if err.Pos == 0 {
		err.Pos = m.top.Site.Op.Loc.Pos
	}
	calls := 0
	for f := m.top; f.function != nil && err.Kind != diag.Internal; f = f.caller {
		if calls++; calls > mostCalls {
			return err.Notef(0, "and so on, through %d more calls", m.depth-mostCalls)
		}
		for op := f.Site.Op.Parent(); op != nil && err.Kind != diag.Unsupported; op = op.Parent() {
			if s := f.function.sites[op]; s != nil && s.Progress != nil {
				err.Notef(op.Loc.Pos, "within %s, %s", describe(op), s.Progress(f))
			}
		}
		if f.caller.function != nil {
			err.Notef(f.caller.Site.Op.Loc.Pos, "in @%s, called from here", f.function.op.SymbolName())
		}
	}
	return err
}

// Iteration returns a Site.Progress that shows the slots of a loop's induction variables.
func Iteration(variables ...Slot) func(*Frame) string {
	return func(f *Frame) string {
		shown := ir.Each(variables, func(slot Slot) string { return f.held(f.function.values[slot], nil).String() })
		return "at iteration (" + strings.Join(shown, ", ") + ")"
	}
}
