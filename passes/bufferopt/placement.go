package bufferopt

import (
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// The passes that place allocations.
var (
	Hoist      = passes.Def{Name: "buffer-hoisting", Anchor: "func.func", Run: hoistOutOfBranches}
	HoistLoops = passes.Def{Name: "buffer-loop-hoisting", Anchor: "func.func", Run: hoistOutOfLoops}
	ToStack    = passes.Def{Name: "promote-buffers-to-stack", Anchor: "func.func", New: func() passes.Pass { return &toStack{} }}
)

// flowsInto returns the values that may be the buffer which a use passes on.
func flowsInto(use *ir.Use) (values []*ir.Value) {
	op, v := use.Op(), use.Value()
	pair := func(from, to []*ir.Value) {
		for i, passed := range from {
			if passed == v && i < len(to) {
				values = append(values, to[i])
			}
		}
	}
	host := op
	if op.Has(ir.Terminator) {
		host = op.Parent()
	}
	switch {
	case ir.BranchHook.Of(op) != nil:
		for i, block := range op.Successors() {
			pair(op.SuccessorOperands(i), block.Args())
		}
	case iface.JumpsHook.Of(host) != nil:
		for _, jump := range iface.JumpsHook.Of(host)(host) {
			if jump.From == op {
				pair(jump.Operands, jump.Inputs)
			}
		}
	case op.Is("bufferization.clone") || host.Has(ir.FunctionLike):
	case op.Is("builtin.unrealized_conversion_cast") || !isBuffer(v):
		// A lowered buffer may lie in a value of any type.
		values = host.Results()
	default:
		values = slices.DeleteFunc(slices.Clone(host.Results()), func(result *ir.Value) bool { return !isBuffer(result) })
	}
	return values
}

func isBuffer(v *ir.Value) bool { return v.Type().IsMemRef() || v.Type().IsTensor() }

// allocation is a buffer with everything that may be a view of it.
type allocation struct {
	op      *ir.Op
	aliases []*ir.Value
	users   []*ir.Op
}

func allocations(f *ir.Op, names string) (all []allocation) {
	for op := range f.PreOrder() {
		if !rewrite.Selects(names, op.Def) {
			continue
		}
		a, seen := allocation{op: op, aliases: ir.List(op.Result())}, map[*ir.Value]bool{op.Result(): true}
		for next := 0; next != len(a.aliases); next++ {
			for use := range a.aliases[next].Uses() {
				a.users = append(a.users, use.Op())
				for _, v := range flowsInto(use) {
					if !seen[v] {
						seen[v], a.aliases = true, append(a.aliases, v)
					}
				}
			}
		}
		all = append(all, a)
	}
	return all
}

func (a allocation) isFreed() bool {
	return slices.ContainsFunc(a.users, func(op *ir.Op) bool {
		return op.Is("memref.dealloc") || op.Is("bufferization.dealloc") || op.Is("memref.realloc")
	})
}

// canPrecede reports whether the allocation's sizes are known in front of op.
func (a allocation) canPrecede(op *ir.Op, dominance *ir.Dominance) bool {
	return !slices.ContainsFunc(a.op.Operands(), func(v *ir.Value) bool { return !dominance.Available(v, op) })
}

func isLoop(op *ir.Op) bool { return iface.LoopHook.Of(op) != nil }

// hoistOutOfBranches moves each allocation up until it dominates all its
// aliases, but out of no loop.
func hoistOutOfBranches(rw *rewrite.Rewriter, f *ir.Op) error {
	var dominance ir.Dominance
	for _, a := range allocations(f, "memref.alloc") {
		escapes := func(v *ir.Value) bool {
			return !v.Block().Region().Contains(a.op.Block()) && !a.op.Block().Region().Contains(v.Block()) ||
				v.Block() != a.op.Block() && !dominance.Available(a.op.Result(), v.Block().Last())
		}
		for slices.ContainsFunc(a.aliases, escapes) {
			above := a.op.Parent()
			if block := a.op.Block(); !block.IsEntry() && dominance.IsReachable(block) {
				above = dominance.Node(block).Parent.Block.Last()
			} else if iface.JumpsHook.Of(above) == nil || isLoop(above) {
				break
			}
			if !a.canPrecede(above, &dominance) {
				break
			}
			rw.Move(a.op, ir.Before(above))
		}
	}
	return nil
}

// hoistOutOfLoops lets the iterations of a sequential loop share a buffer
// that none of them passes on or frees.
func hoistOutOfLoops(rw *rewrite.Rewriter, f *ir.Op) error {
	var dominance ir.Dominance
	for _, a := range allocations(f, "memref.alloc memref.alloca") {
		for loop := a.op.Parent(); isLoop(loop) && iface.JumpsHook.Of(loop) != nil && !a.isFreed(); loop = a.op.Parent() {
			passedOn := func(v *ir.Value) bool {
				return !loop.Contains(v.Block().Parent()) || v.IsArg() && v.Block().Parent() == loop
			}
			if slices.ContainsFunc(a.aliases, passedOn) || !a.canPrecede(loop, &dominance) {
				break
			}
			rw.Move(a.op, ir.Before(loop))
		}
	}
	return nil
}

type toStack struct{ maxBytes, maxRank int64 }

func (t *toStack) Options(o *passes.Options) {
	o.Uint(&t.maxBytes, "max-alloc-size-in-bytes", 1024)
	o.Uint(&t.maxRank, "max-rank-of-allocated-memref", 1)
}

func (t *toStack) Run(rw *rewrite.Rewriter, f *ir.Op) error {
	for _, a := range allocations(f, "memref.alloc") {
		if t.isSmall(a.op) && !a.isFreed() && a.staysInFrame() {
			rw.At(a.op)
			rw.ReplaceNew(a.op, "memref.alloca", a.op.Operands(), a.op.Attrs()...)
		}
	}
	return nil
}

// isSmall takes a size that is the rank of a buffer to be small.
func (t *toStack) isSmall(op *ir.Op) bool {
	if buffer := op.Type(); buffer.IsStatic() {
		return ir.Product([]int64{buffer.NumElements(), dlti.LayoutAt(op).Measure(buffer.Elem()).Bits}) <= 8*t.maxBytes
	}
	return int64(op.Type().Rank()) <= t.maxRank && !slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return v.From("memref.rank") == nil })
}

// staysInFrame reports whether the buffer is made at most once per stack
// frame, and does not outlive that.
func (a allocation) staysInFrame() bool {
	scope := a.op.Parent()
	for ; !scope.Has(ir.AllocationScope); scope = scope.Parent() {
		if isLoop(scope) || iface.JumpsHook.Of(scope) == nil {
			return false
		}
	}
	return !slices.ContainsFunc(a.users, func(op *ir.Op) bool {
		isStored := (op.Is("memref.store") || op.Is("llvm.store")) && slices.Contains(a.aliases, op.Operand(0))
		return isStored || op.Has(ir.Terminator) && len(op.Successors()) == 0 && op.Parent() == scope
	})
}
