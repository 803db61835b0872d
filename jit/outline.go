package jit

import (
	"slices"
	"strconv"

	funcs "mlirplay/core/dialect/function"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// A body is outlined if it runs about this many ops: enough to pay for the
// call, and few enough that the call comes again soon.
const (
	leastWork = 100
	mostWork  = 200_000
	// assumedTrips stands for a count that is not constant.
	assumedTrips = 100
)

// outlineLoops turns the bodies of long loops into functions. A browser first
// compiles a function quickly, and then well if it is hot, but a call that
// is under way stays in the slow code.
func outlineLoops(rw *rewrite.Rewriter, module *ir.Op) {
	count := 0
	var visit func(*ir.Op)
	visit = func(parent *ir.Op) {
		for op := range parent.Children() {
			if !op.Is("scf.for") {
				visit(op)
			} else if each := workIn(op); each > mostWork {
				visit(op)
			} else if each >= leastWork && each*trips(op) > mostWork && canOutline(op) {
				count++
				outlineBody(rw, op, module, "jit.body"+strconv.Itoa(count))
			}
		}
	}
	for _, op := range slices.Collect(module.Children()) {
		visit(op)
	}
}

func trips(op *ir.Op) float64 {
	if !op.Is("scf.for") {
		return 1
	}
	loop := iface.LoopHook.Of(op)(op)
	bounds := iface.Numbers(ir.Each(slices.Concat(loop.Lower, loop.Upper, loop.Steps), func(m iface.Mixed) iface.Mixed { return iface.Known(m.Value) }))
	if ir.CountDynamic(bounds) > 0 || bounds[2] <= 0 {
		return assumedTrips
	}
	return max(0, float64(bounds[1]-bounds[0])/float64(bounds[2]))
}

// workIn estimates how many ops run in one pass through op's regions.
func workIn(op *ir.Op) (work float64) {
	for inner := range op.Children() {
		work += 1 + trips(inner)*workIn(inner)
	}
	return work
}

func canOutline(loop *ir.Op) bool {
	for op := range loop.PreOrder() {
		if op.Is("memref.alloca") || op.Is("llvm.alloca") || op.Is("llvm.intr.stackrestore") {
			return false
		}
	}
	return true
}

func outlineBody(rw *rewrite.Rewriter, loop, module *ir.Op, name string) {
	body := loop.Body()
	args, seen := slices.Clone(body.Args()), map[*ir.Value]bool{}
	var constants []*ir.Op
	for child := range body.Ops() {
		for op := range child.PreOrder() {
			for _, v := range op.Operands() {
				switch {
				case seen[v] || loop.Contains(v.Block().Parent()):
				case v.Constant() != nil:
					constants = append(constants, v.Op())
				default:
					args = append(args, v)
				}
				seen[v] = true
			}
		}
	}
	b, yield := rw.At(loop), body.Last()
	b.Point = ir.EndOf(module.Body())
	callee := funcs.Declare(b, name, ir.Function(ir.TypesOf(args), ir.TypesOf(yield.Operands())))
	b.Fill(callee.Region(0), ir.TypesOf(args), func(params []*ir.Value) {
		var m ir.Mapping
		m.MapAll(args, params)
		for _, op := range slices.Concat(constants, slices.Collect(body.Ops())) {
			if op != yield {
				b.Clone(op, &m)
			}
		}
		b.Do("func.return", m.Values(yield.Operands())...)
	})
	call := funcs.Call(rw.At(yield), callee, args...)
	yield.SetOperands(call.Results())
	for call.Prev() != nil {
		rw.Erase(call.Prev())
	}
}
