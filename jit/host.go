package jit

import (
	"slices"
	"strings"
	"time"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Host is what compiled code imports from the module "host", as send, run and receive.
type Host struct {
	machine  *interp.Machine
	instance Instance
	sites    []*ir.Op
	// wrappers holds, by site, a function that runs its op.
	wrappers map[*ir.Op]*ir.Op
	table    *ir.Op
	// sent are the operands of the next op, and replies the halves of its results.
	sent    []uint64
	replies []uint32
	failure error
}

// Send takes the next number.
func (h *Host) Send(low, high uint32) { h.sent = append(h.sent, uint64(high)<<32|uint64(low)) }

// Receive gives the next half of a result.
func (h *Host) Receive() (half uint32) {
	half, h.replies = h.replies[0], h.replies[1:]
	return half
}

// Run runs a site's op on the numbers that were sent. It returns 1 if the program has to stop.
func (h *Host) Run(site uint32) uint32 {
	if h.failure = h.interpret(h.sites[site]); h.failure != nil {
		return 1
	}
	return 0
}

func (h *Host) interpret(op *ir.Op) (err error) {
	defer diag.Catch(&err)
	if slices.ContainsFunc(op.Operands(), func(v *ir.Value) bool { return isPointer(v.Type().Elem()) }) {
		memory := h.instance.Memory()
		h.machine.Adopt(memory)
		if name := op.Attr("callee").Text(); !strings.Contains(name, "print") && name != "puts" {
			defer h.instance.SetMemory(memory)
		}
	}
	for i, v := range h.machine.Invoke(h.wrapper(op), ir.Each(ir.TypesOf(op.Operands()), h.take)...) {
		h.give(op.Results()[i].Type(), v)
	}
	return nil
}

func (h *Host) wrapper(op *ir.Op) *ir.Op {
	if h.wrappers[op] == nil {
		h.wrappers[op] = addFunction(h.table, op.Loc, "", ir.TypesOf(op.Operands()), ir.TypesOf(op.Results()), func(b *ir.Builder, args []*ir.Value) *ir.Op {
			copied := b.Clone(op, nil)
			copied.SetOperands(args)
			return copied
		})
	}
	return h.wrappers[op]
}

// addFunction adds one that returns the results of the op that build makes. Without build it is a declaration.
func addFunction(table *ir.Op, loc ir.Loc, name string, params, results []*ir.Type, build func(*ir.Builder, []*ir.Value) *ir.Op) *ir.Op {
	b := &ir.Builder{Point: ir.EndOf(table.Body()), Loc: loc}
	function := llvm.Func(b, name, llvm.FuncType(append(slices.Clip(results), llvm.Void())[0], params, false))
	if build != nil {
		b.Fill(function.Region(0), params, func(args []*ir.Value) { b.Do("llvm.return", build(b, args).Results()...) })
	}
	return function
}

// take makes a value of the next numbers that were sent.
func (h *Host) take(t *ir.Type) (v interp.Value) {
	switch {
	case isScalar(t):
		v.Bits, h.sent = h.sent[0], h.sent[1:]
	case t.IsVector():
		v = h.machine.ArrayOf(t.Elem(), t.Shape(), ir.Each(members(t), h.take)).Value()
	default:
		v.Ref = interp.Fields(ir.Each(members(t), h.take))
	}
	return v
}

func (h *Host) give(t *ir.Type, v interp.Value) {
	if isScalar(t) {
		h.replies = append(h.replies, uint32(v.Bits), uint32(v.Bits>>32))
		return
	}
	for i, member := range members(t) {
		if a := v.Array(); a != nil {
			h.give(member, a.Get(int64(i)))
		} else {
			h.give(member, v.Field(i))
		}
	}
}

// clock returns the library functions that tell the time, which the interpreter makes up.
func clock(name string) interp.External {
	now := map[string]func() interp.Value{
		"rtclock":  func() interp.Value { return interp.FloatOf(ir.F64, float64(time.Now().UnixMicro())/1e6) },
		"nanoTime": func() interp.Value { return interp.Int(time.Now().UnixNano()) },
	}[strings.TrimPrefix(name, "_mlir_ciface_")]
	if now == nil {
		return nil
	}
	return func(*interp.Frame, int) []interp.Value { return ir.List(now()) }
}
