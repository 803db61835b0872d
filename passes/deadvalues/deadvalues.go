// Package deadvalues owns remove-dead-values, which takes out the ops, block
// arguments, and arguments and results of private functions that nothing depends on.
package deadvalues

import (
	"slices"

	"mlirplay/core/dialect/function"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is remove-dead-values.
var Pass = passes.Def{Name: "remove-dead-values", New: func() passes.Pass { return new(options) }}

type options struct{ canonicalize bool }

func (o *options) Options(set *passes.Options) { set.Bool(&o.canonicalize, "canonicalize", true) }

func (o *options) Run(rw *rewrite.Rewriter, root *ir.Op) error {
	l := analyze(root)
	var dead, stay []*ir.Op
	var visit func(*ir.Op)
	visit = func(parent *ir.Op) {
		for op := range parent.Children() {
			if l.stays(op) {
				stay, l.kept[op] = append(stay, op), true
				visit(op)
			} else {
				dead = append(dead, op)
			}
		}
	}
	visit(root)
	for _, op := range stay {
		l.poisonDeadOperands(rw, op)
	}
	for _, op := range dead {
		for inner := range op.PreOrder() {
			inner.SetOperands(nil)
		}
	}
	for _, op := range dead {
		if op.Has(ir.Terminator) {
			rw.At(op).Do("ub.unreachable")
		}
		rw.Erase(op)
	}
	// Blocks and calls may pass each other's dead values, so all the passing stops first.
	all := append(stay, root)
	for _, op := range all {
		l.stopPassing(rw, op)
	}
	for _, op := range all {
		l.dropReceivers(rw, op)
	}
	if o.canonicalize {
		ops := slices.DeleteFunc(slices.Collect(root.PreOrder()), func(op *ir.Op) bool { return op == root || iface.JumpsHook.Of(op) == nil })
		patterns := slices.DeleteFunc(rewrite.CanonicalOf("scf"), func(p rewrite.Pattern) bool { return p.Name != "SimplifyJumps" })
		rw.GreedyOps(ops, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), NoFolding: true})
	}
	return nil
}

// stays reports whether op is needed, or is out of reach but has an effect and lacks no operand.
func (l *liveness) stays(op *ir.Op) bool {
	if l.kept[op] || op.Has(ir.Terminator) && !op.Parent().Has(ir.FunctionLike) {
		return true
	}
	for i, v := range op.Operands() {
		if l.onward[op.Use(i)] == nil && !l.live[v] {
			return false
		}
	}
	return op.Has(ir.Terminator) || !l.Reaches(op.Block()) && op.MayHave(ir.AnyEffect)
}

func (l *liveness) changes(function *ir.Op) bool {
	_, found := l.results[function]
	return found
}

func (l *liveness) isDead(v *ir.Value) bool { return !l.live[v] }

// poisonDeadOperands changes the operands that must be passed although nothing depends on them.
func (l *liveness) poisonDeadOperands(rw *rewrite.Rewriter, op *ir.Op) {
	isJump := iface.JumpsHook.Of(op) != nil || op.Has(ir.Terminator) && len(op.Successors()) == 0 && iface.JumpsHook.Of(op.Parent()) != nil
	for i, v := range op.Operands() {
		onward := l.onward[op.Use(i)]
		wanted := onward == nil || slices.ContainsFunc(onward, func(to *ir.Value) bool { return l.live[to] })
		if wanted && !l.live[v] || !wanted && isJump {
			poison := rw.At(op).ValueWith("ub.poison", v.Type(), nil)
			l.live[poison] = true
			rw.SetOperand(op, i, poison)
		}
	}
}

func (l *liveness) stopPassing(rw *rewrite.Rewriter, op *ir.Op) {
	for i, block := range op.Successors() {
		if dropped := ir.Each(block.Args(), l.isDead); slices.Contains(dropped, true) {
			edge := rewrite.Edge{From: op, Successor: i}
			edge.SetOperands(iface.Without(edge.Operands(), dropped))
			rw.Modified(op)
		}
	}
	if callee := l.Callee[op]; l.changes(callee) {
		op.SetOperands(iface.Without(op.Operands(), ir.Each(callee.Body().Args(), l.isDead)))
	}
	if l.changes(op) {
		for _, exit := range function.Returns(op) {
			exit.SetOperands(iface.Without(exit.Operands(), ir.Each(l.results[op], l.isDead)))
		}
	}
}

func (l *liveness) dropReceivers(rw *rewrite.Rewriter, op *ir.Op) {
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			if !block.IsEntry() {
				block.EraseArgs(l.isDead)
			}
		}
	}
	if !l.changes(op) {
		return
	}
	results := l.results[op]
	deadArgs, deadResults := ir.Each(op.Body().Args(), l.isDead), ir.Each(results, l.isDead)
	types := ir.TypesOf(iface.Without(results, deadResults))
	op.Body().EraseArgs(l.isDead)
	rw.SetAttr(op, iface.FunctionType, ir.OfType(ir.Function(ir.TypesOf(op.Body().Args()), types)))
	for _, user := range append(l.Callers[op], op) {
		if user != op && !l.kept[user] {
			continue
		}
		rw.SetAttr(user, iface.ArgAttrs, iface.DictArray(iface.Without(user.Attr(iface.ArgAttrs).Elems(), deadArgs)))
		rw.SetAttr(user, iface.ResAttrs, iface.DictArray(iface.Without(user.Attr(iface.ResAttrs).Elems(), deadResults)))
		if user != op && len(types) < len(results) {
			fresh := iface.Retyped(rw, user, types)
			for i, v := range iface.Without(user.Results(), deadResults) {
				rw.ReplaceUses(v, fresh.Results()[i])
			}
			rw.Erase(user)
		}
	}
}
