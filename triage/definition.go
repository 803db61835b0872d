package triage

import (
	"strings"

	"mlirplay/core/ir"
)

// Definition returns the line, in the same text, that defines the value, symbol,
// block or alias whose name starts at a place. It returns 0 if there is none.
func (r *Result) Definition(at Place, name string) int {
	l := r.Listing(at.Stage)
	if l == nil || name == "" {
		return 0
	}
	user := l.opAt(at)
	switch name[0] {
	case '%':
		return r.valueDefinition(l, at)
	case '@':
		return l.lineOfOp(symbolNear(user, r.Module(at.Stage), name[1:]))
	case '^':
		if user == nil {
			return 0
		}
		return l.lineThatOpens(l.lineOfOp(user.Parent()), name, ":(")
	}
	return l.lineThatOpens(1, name, "=")
}

func (r *Result) valueDefinition(l *Listing, at Place) int {
	v, _ := r.valueAt(at)
	switch {
	case v == nil:
		return 0
	case v.Op() != nil:
		return l.lineOfOp(v.Op())
	case at.Stage == AsGiven:
		line, _ := l.LineCol(r.original(v.Loc().Pos))
		return line
	}
	for _, each := range l.Values {
		if each.Value == v {
			return l.LineAt(each.Start)
		}
	}
	return 0
}

// symbolNear looks in the ops around user, from the inside out, and at last in the module.
func symbolNear(user, module *ir.Op, name string) *ir.Op {
	if user == nil {
		user = module
	}
	for scope := user; scope != nil; scope = scope.Parent() {
		for op := range scope.PreOrder() {
			if op.SymbolName() == name {
				return op
			}
		}
	}
	return nil
}

func (l *Listing) lineOfOp(op *ir.Op) int {
	for _, line := range l.Lines(map[*ir.Op]bool{op: true}) {
		return line
	}
	return 0
}

// lineThatOpens returns the first line from some line on that starts with name and one of the marks.
func (l *Listing) lineThatOpens(from int, name, marks string) int {
	number := 0
	for line := range strings.Lines(l.Text) {
		rest, found := strings.CutPrefix(strings.TrimSpace(line), name)
		if number++; found && number >= from && strings.IndexAny(strings.TrimSpace(rest), marks) == 0 {
			return number
		}
	}
	return 0
}
