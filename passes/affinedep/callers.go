package affinedep

import (
	"slices"
	"sync"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// shared holds the arguments of functions that some call lets overlap other memory.
// A pass on one function may not look at the others, which change meanwhile.
var shared sync.Map

func isShared(arg *ir.Value) bool {
	_, found := shared.Load(arg)
	return found
}

// SurveyCalls finds the calls in a module that pass a buffer twice, or pass a global
// that the callee names too. Until done is called, such arguments may alias.
func SurveyCalls(module *ir.Op) (done func()) {
	var symbols ir.Symbols
	var marked []*ir.Value
	for work := slices.Collect(module.Children()); len(work) > 0; work = work[1:] {
		for op := range work[0].PreOrder() {
			describe := iface.CallHook.Of(op)
			if describe == nil || describe(op).Callee == nil {
				continue
			}
			call := describe(op)
			callee := symbols.Resolve(op, call.Callee)
			if callee == nil || callee.Body() == nil || len(callee.Body().Args()) != len(call.Args) {
				continue
			}
			for i, arg := range callee.Body().Args() {
				if arg.Type().IsMemRef() && !isShared(arg) && overlaps(call.Args, i, callee) {
					shared.Store(arg, true)
					marked, work = append(marked, arg), append(work, callee)
				}
			}
		}
	}
	return func() {
		for _, arg := range marked {
			shared.Delete(arg)
		}
	}
}

// overlaps reports whether a callee may reach the memory of argument i in another way.
func overlaps(args []*ir.Value, i int, callee *ir.Op) bool {
	for k, other := range args {
		if k != i && other.Type().IsMemRef() && MayAlias(args[i], other) {
			return true
		}
	}
	if base := Base(args[i]); base.From("memref.get_global") != nil || !IsOrigin(base) {
		for op := range callee.PreOrder() {
			if op.Is("memref.get_global") && MayAlias(base, op.Result()) {
				return true
			}
		}
	}
	return false
}
