package jit

import (
	"cmp"
	"slices"
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// renamed gives the names that compute has for some intrinsics.
var renamed = map[string]string{"llvm.intr.trunc": "ftrunc", "llvm.intr.rint": "roundeven", "llvm.intr.nearbyint": "roundeven"}

func (f *function) compile(op *ir.Op) {
	if f.current = op; op.IsDead() {
		return
	}
	if f.tracks && !f.inPrelude && (!op.IsPure() || strings.HasSuffix(op.Name(), "div") || strings.HasSuffix(op.Name(), "rem")) {
		f.mark(f.siteOf(op))
	}
	name := cmp.Or(renamed[op.Name()], strings.TrimPrefix(strings.TrimPrefix(op.Name(), "llvm."), "intr."))
	if slots := f.result(name, op); len(op.Results()) > 0 {
		f.define(op.Result(), slots)
	}
}

func (f *function) result(name string, op *ir.Op) []slot {
	in := op.Operands()
	if kind, isMasked := strings.CutPrefix(name, "masked."); isMasked {
		return f.masked(kind, op)
	}
	switch {
	case op.Def.Dialect.Name != "llvm":
		panic(unsupported("'%s', which it cannot lower", op.Name()))
	case len(op.Successors()) > 0:
		f.branch(op)
		return nil
	case strings.HasPrefix(name, "dbg.") || strings.HasPrefix(name, "lifetime.") || strings.HasSuffix(name, "scope.decl"):
		return nil
	case isNative(name, slices.Concat(in, op.Results())):
		return f.elementwise(name, op)
	}
	switch name {
	case "mlir.constant":
		return f.literal(op.Type(), op.Attr("value"))
	case "mlir.zero", "mlir.undef", "mlir.poison":
		return f.zero(op.Type())
	case "mlir.addressof":
		return ir.List(constant(op.Type(), f.addressOf(op.Attr("global_name").Text())))
	case "freeze", "addrspacecast", "expect":
		return f.values[in[0]]
	case "extractvalue":
		start, end := f.member(in[0].Type(), op.Attr("position").Ints())
		return f.values[in[0]][start:end]
	case "insertvalue":
		start, end := f.member(op.Type(), op.Attr("position").Ints())
		return slices.Replace(slices.Clone(f.values[in[0]]), start, end, f.values[in[1]]...)
	case "select":
		return f.selected(op)
	case "bitcast":
		return f.bitcast(op)
	case "getelementptr":
		return f.address(op)
	case "load":
		return f.load(op.Type(), f.operand(op, 0))
	case "alloca":
		return ir.List(f.allocate(op))
	case "stacksave":
		f.with(opGlobalGet, stackGlobal)
		return f.popAll(op.Type())
	case "call":
		return f.call(op)
	case "store":
		f.store(in[0].Type(), f.operand(op, 1), f.values[in[0]])
	case "stackrestore":
		f.push(f.operand(op, 0))
		f.with(opGlobalSet, stackGlobal)
	case "memcpy", "memmove", "memcpy.inline", "memset", "memset.inline":
		f.bulk(op, strings.HasPrefix(name, "memset"))
	case "return":
		f.leave(f.all(in))
	case "unreachable", "trap":
		f.emit(opUnreachable)
	case "assume", "prefetch", "fence":
	default:
		if slots := f.shuffled(name, op); slots != nil {
			return slots
		}
		return f.delegate(op)
	}
	return nil
}

func (f *function) selected(op *ir.Op) []slot {
	if op.Operand(0).Type().IsVector() {
		return f.laneByLane(op.Type(), op.Operands(), func(_ int, in []slot) slot { return f.choose(in[0], in[1], in[2]) })
	}
	slots := slices.Clone(f.values[op.Operand(1)])
	for i, otherwise := range f.values[op.Operand(2)] {
		slots[i] = f.choose(f.operand(op, 0), slots[i], otherwise)
	}
	return slots
}

func (f *function) saveFuel() {
	f.with(opLocalGet, f.fuel)
	f.with(opGlobalSet, fuelGlobal)
}

func (f *function) loadFuel() {
	f.with(opGlobalGet, fuelGlobal)
	f.with(opLocalSet, f.fuel)
}

func (f *function) leave(results []slot) {
	f.saveFuel()
	f.with(opLocalGet, f.frame)
	f.with(opGlobalSet, stackGlobal)
	f.push(results...)
	f.emit(opReturn)
}

func (f *function) call(op *ir.Op) []slot {
	args, name := llvm.CallArgs(op), op.Attr("callee").Text()
	body := f.definition(name)
	switch single, isSingle := strings.CutSuffix(name, "f"); {
	case body != nil || name == "":
	case name == "jit.pages":
		f.with(opMemorySize, 0)
		return f.popAll(ir.I32)
	case name == "jit.grow":
		f.push(f.operand(op, 0))
		f.with(opMemoryGrow, 0)
		f.integer(i32, -1)
		f.arithmetic(i32, "eq")
		f.stopIf(outOfMemory)
		return nil
	case len(op.Results()) == 1 && (slices.Contains(Library, name) || isSingle && slices.Contains(Library, single)) && isNative("pow", args):
		return f.elementwise(strings.TrimSuffix(name, "f"), op)
	default:
		return f.delegate(op)
	}
	f.saveFuel()
	if f.push(f.all(args)...); body != nil {
		f.with(opCall, f.indexOf(body))
	} else {
		f.push(f.operand(op, 0))
		f.with(opCallIndirect, f.signature(f.kinds(ir.TypesOf(args)...), f.kinds(ir.TypesOf(op.Results())...)), 0)
	}
	f.loadFuel()
	if len(op.Results()) == 0 {
		return nil
	}
	return f.popAll(op.Type())
}

// delegate has the interpreter run an op. The operands go out, and the results come back, 64 bits at a time.
func (f *function) delegate(op *ir.Op) (slots []slot) {
	f.send(f.all(op.Operands()))
	f.integer(i32, int64(f.siteOf(op)))
	f.with(opCall, importRun)
	f.stopIf(stoppedByHost)
	if len(op.Results()) == 0 {
		return nil
	}
	receive := func(t *ir.Type) slot {
		halves := ir.Each(make([]slot, 2), func(slot) slot {
			f.with(opCall, importReceive)
			return f.resize(f.pop(ir.I32), ir.I64, false)
		})
		word := f.compute("or", "", ir.I64, halves[0], f.compute("shl", "", ir.I64, halves[1], constant(ir.I64, 32)))
		return f.reinterpret(f.resize(word, ir.Int(widthOf(t)), false), t)
	}
	for _, part := range f.parts(op.Type()) {
		if part.IsVector() {
			slots = append(slots, f.packed(part, ir.Each(members(part), receive))...)
		} else {
			slots = append(slots, receive(part))
		}
	}
	return slots
}

// send passes numbers as two halves, since JavaScript's numbers do not hold 64 bits.
func (f *function) send(slots []slot) {
	for _, s := range f.scalars(slots) {
		word := f.resize(f.reinterpret(s, ir.Int(widthOf(s.t))), ir.I64, false)
		f.push(f.resize(word, ir.I32, false), f.resize(f.compute("lshr", "", ir.I64, word, constant(ir.I64, 32)), ir.I32, false))
		f.with(opCall, importSend)
	}
}
