package rewrite

import (
	"slices"

	"mlirplay/core/ir"
)

// opList is an ordered set of ops. A member's Scratch is its place in the list,
// so an op can be in only one at a time. A removed op leaves a nil behind.
type opList []*ir.Op

func (l opList) has(op *ir.Op) bool { return uint(op.Scratch) < uint(len(l)) && l[op.Scratch] == op }

func (l *opList) add(op *ir.Op) {
	if !l.has(op) {
		op.Scratch = int32(len(*l))
		*l = append(*l, op)
	}
}

func (l opList) remove(op *ir.Op) {
	if l.has(op) {
		l[op.Scratch] = nil
	}
}

// pop takes out the last op that is still in a block, or returns nil.
func (l *opList) pop() *ir.Op {
	for len(*l) > 0 {
		op := (*l)[len(*l)-1]
		if *l = (*l)[:len(*l)-1]; op != nil && op.Block() != nil {
			return op
		}
	}
	return nil
}

func (l opList) reverse() {
	slices.Reverse(l)
	for i, op := range l {
		if op != nil {
			op.Scratch = int32(i)
		}
	}
}
