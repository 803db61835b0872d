package licm

import (
	"maps"
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Subsets is loop-invariant-subset-hoisting. Where each iteration takes the same
// part out of a tensor and puts it back, the loop carries that part instead.
var Subsets = passes.Def{Name: "loop-invariant-subset-hoisting", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	for _, loop := range slices.Collect(root.PostOrder()) {
		for i := 0; loop != root && i < len(carriedBy(loop)); i++ {
			loop = hoistSubsets(rw, loop, i)
		}
	}
	return nil
}}

// carriedBy returns the arguments of a loop whose body yields its results.
func carriedBy(op *ir.Op) []*ir.Value {
	if iface.LoopHook.Of(op) == nil || iface.JumpsHook.Of(op) == nil || len(op.Regions()) != 1 {
		return nil
	}
	return iface.LoopHook.Of(op)(op).Carried
}

// access is an op that takes a box out of a tensor, or puts one in.
type access struct {
	op         *ir.Op
	container  int // which operand the tensor is
	first, end []sum
	strides    []sum
}

func (a *access) inserts() bool { return a.container == 1 }

// accessOf returns nil unless use is the tensor of such an op.
func accessOf(use *ir.Use) *access {
	op, a := use.Op(), &access{op: use.Op(), container: use.Index()}
	isInsertion := op.Is("tensor.insert_slice") || op.Is("vector.transfer_write")
	var slice iface.Slice
	switch {
	case a.container > 1 || isInsertion != a.inserts():
		return nil
	case op.Is("tensor.extract_slice") || op.Is("tensor.insert_slice"):
		slice = iface.SliceOf(op)
	case op.Is("vector.transfer_read") || op.Is("vector.transfer_write"):
		vector, order := a.part().Type(), op.Attr("permutation_map").Map()
		if op.Input("mask") != nil || vector.Scalable() != 0 || !order.IsMinorIdentity() {
			return nil
		}
		slice.Offsets = ir.Each(op.Group("indices"), iface.Dynamic)
		slice.Strides = slices.Repeat(ir.List(iface.Static(1)), len(slice.Offsets))
		slice.Sizes = append(slices.Clone(slice.Strides[vector.Rank():]), ir.Each(vector.Shape(), iface.Static)...)
	default:
		return nil
	}
	a.first, a.strides = ir.Each(slice.Offsets, sumOf), ir.Each(slice.Strides, sumOf)
	for i, size := range slice.Sizes {
		a.end = append(a.end, a.first[i].plus(sumOf(size), 1))
	}
	return a
}

func (a *access) part() *ir.Value {
	if a.inserts() {
		return a.op.Operand(0)
	}
	return a.op.Result()
}

func (a *access) coincides(b *access) bool {
	same := func(x, y []sum) bool { return slices.EqualFunc(x, y, maps.Equal) }
	return same(a.first, b.first) && same(a.end, b.end) && same(a.strides, b.strides)
}

func (a *access) avoids(b *access) bool {
	precedes := func(a, b *access, i int) bool {
		gap, known := b.first[i].plus(a.end[i], -1).constant()
		return known && gap >= 0 && maps.Equal(a.strides[i], sum{nil: 1}) && maps.Equal(b.strides[i], sum{nil: 1})
	}
	for i := range a.first {
		if precedes(a, b, i) || precedes(b, a, i) {
			return true
		}
	}
	return false
}

// sum is an index as a multiple of each of some values. The constant term is under nil.
type sum map[*ir.Value]int64

func sumOf(m iface.Mixed) sum { return expand(m, 4) }

func expand(m iface.Mixed, depth int) sum {
	if n, known := m.Constant(); known {
		return sum{}.plus(sum{nil: n}, 1)
	}
	if op := m.Value.Op(); depth > 0 && (op.Is("arith.addi") || op.Is("arith.subi")) {
		sign := int64(1)
		if op.Is("arith.subi") {
			sign = -1
		}
		return expand(iface.Dynamic(op.Operand(0)), depth-1).plus(expand(iface.Dynamic(op.Operand(1)), depth-1), sign)
	}
	return sum{m.Value: 1}
}

func (s sum) plus(other sum, sign int64) sum {
	total := maps.Clone(s)
	for v, n := range other {
		if total[v] += sign * n; total[v] == 0 {
			delete(total, v)
		}
	}
	return total
}

func (s sum) constant() (n int64, ok bool) { return s[nil], len(s) == 0 || len(s) == 1 && s[nil] != 0 }

// accessesOf lists all that is done to carried tensor i of a loop, in nested
// loops too. ok is false if anything else is, or if it is not yielded in its own place.
func accessesOf(loop *ir.Op, i int) (all []*access, ok bool) {
	yielded := loop.Body().Last().Use(i)
	for v := carriedBy(loop)[i]; ; {
		var next []*ir.Value
		for use := range v.Uses() {
			user := use.Op()
			place := use.Index() - len(user.Operands()) + len(carriedBy(user))
			switch a := accessOf(use); {
			case use == yielded:
				next = append(next, nil)
			case a != nil && a.inserts():
				all, next = append(all, a), append(next, user.Result())
			case a != nil:
				all = append(all, a)
			case carriedBy(user) != nil && place >= 0:
				inner, ok := accessesOf(user, place)
				if !ok {
					return nil, false
				}
				all, next = append(all, inner...), append(next, user.Results()[place])
			default:
				return nil, false
			}
		}
		if len(next) != 1 || next[0] == nil {
			return all, len(next) == 1
		}
		v = next[0]
	}
}

func hoistSubsets(rw *rewrite.Rewriter, loop *ir.Op, i int) *ir.Op {
	all, ok := accessesOf(loop, i)
	if !ok {
		return loop
	}
	var pairs [][2]*access
	for n, a := range all {
		var partners []*access
		for m, b := range all {
			if m != n && !a.avoids(b) {
				partners = append(partners, b)
			}
		}
		if len(partners) == 1 && !a.inserts() && partners[0].inserts() && a.coincides(partners[0]) && a.part().Type() == partners[0].part().Type() {
			pairs = append(pairs, [2]*access{a, partners[0]})
		}
	}
	for _, pair := range pairs {
		take, put := pair[0].op, pair[1].op
		if take.Parent() != loop || put.Parent() != loop || !take.IsBefore(put) || usesInside(loop, take.Operands()[1:]) || usesInside(loop, put.Operands()[2:]) {
			continue
		}
		part := take.Result()
		loop = iface.AddResults(rw, loop, part.Type())
		rw.ReplaceUses(part, loop.Body().AddArg(part.Type(), take.Loc))
		iface.PassAlso(rw, loop.Body().Last(), put.Operand(0))
		rw.SetOperand(take, 0, iface.LoopHook.Of(loop)(loop).Inits[i])
		iface.PassAlso(rw, loop, part)
		rw.Move(take, ir.Before(loop))
		rw.ReplaceUses(put.Result(), put.Operand(1))
		rw.ReplaceUses(loop.Results()[i], put.Result())
		rw.Move(put, ir.After(loop))
		rw.SetOperand(put, 0, loop.Results()[len(loop.Results())-1])
		rw.SetOperand(put, 1, loop.Results()[i])
	}
	return loop
}

func usesInside(loop *ir.Op, values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return loop.Contains(v.Block().Parent()) })
}
