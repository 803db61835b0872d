// Package nvvm gives meaning to the nvvm ops that the gpu dialect lowers to, and their close relatives.
package nvvm

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/gpu"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	const register = "read.ptx.sreg."
	rules := interp.Rules{
		"barrier0": gpu.Barrier, "barrier": barrier, "memory.barrier": interp.Nothing,
		"bar.warp.sync": interp.Does(func(f *interp.Frame, _ *ir.Op) { meet(f, 0, "", interp.Value{}) }),
		"shfl.sync":     interp.Gives(shuffle), "vote.sync": interp.Gives(vote), "redux.sync": redux,

		register + "laneid":   gpu.Register((*gpu.Thread).Lane),
		register + "warpsize": gpu.Register(func(*gpu.Thread) int64 { return gpu.WarpSize }),
	}
	for i, name := range [...]string{"ctaid.", "tid.", "nctaid.", "ntid."} {
		for dim, axis := range "xyz" {
			rules[register+name+string(axis)] = gpu.RangeRegister(3*i + dim)
		}
	}
	return rules
}

func barrier(s *interp.Site) interp.Step {
	if s.Op.Input("numberOfThreads") != nil || len(s.Out) > 0 {
		panic(interp.Unsupported("'nvvm.barrier' with a number of threads or a reduction"))
	}
	return gpu.Barrier(s)
}

// meet waits for the lanes in an operand.
// MLIR lowers gpu.all_reduce to code that needs a shuffle to order memory, so all such meetings do.
func meet(f *interp.Frame, mask int, kind string, v interp.Value) *gpu.Meeting {
	lanes, lane := uint32(f.Int(mask)), gpu.Running(f).Lane()
	if lanes>>lane&1 == 0 {
		panic(f.Undefined("invalid mask", "%#x leaves out the thread's own lane, %d", lanes, lane))
	}
	return gpu.Meet(f, gpu.Group{Lanes: lanes, Key: f.Site.Op.Name() + kind, Orders: true}, v)
}

func shuffle(f *interp.Frame, op *ir.Op) interp.Value {
	const last = gpu.WarpSize - 1
	lane, kind := gpu.Running(f).Lane(), op.Enum("kind")
	from, segment := gpu.SourceLane(kind, lane, f.Int(2)&last), f.Int(3)>>8&last
	bound := lane&segment | f.Int(3)&last&^segment
	if kind == "idx" {
		from = lane&segment | from&^segment
	}
	valid := from <= bound
	if kind == "up" {
		valid = from >= bound
	}
	if !valid {
		from = lane
	}
	// gpu.shuffle lowers to this for lanes past its width too, which have no use for the result.
	v := f.Poison(op, "the mask leaves out this lane")
	if f.Int(0)>>lane&1 == 0 {
		valid = false
	} else {
		v = meet(f, 0, kind, f.Operand(1)).From(f, from)
	}
	if op.Attr("return_value_and_is_valid") != nil {
		return interp.Value{Ref: interp.Fields{v, interp.Bool(valid)}}
	}
	return v
}

func vote(f *interp.Frame, op *ir.Op) interp.Value {
	var ayes, voters uint64
	kind := op.Enum("kind")
	m := meet(f, 0, kind, f.Defined(1, "vote on"))
	for lane, v := range m.Values {
		ayes, voters = ayes|v.Bits<<lane, voters|interp.Bool(m.Present[lane]).Bits<<lane
	}
	if kind == "ballot" {
		return interp.Value{Bits: ayes}
	}
	return interp.Bool(kind != "any" && ayes == voters || kind == "any" && ayes != 0 || kind == "uni" && ayes == 0)
}

func redux(s *interp.Site) interp.Step {
	if s.Op.Type().IsFloat() {
		panic(interp.Unsupported("'nvvm.redux.sync' of floats"))
	}
	kind := s.Op.Enum("kind")
	combine := gpu.Combiner(s.Machine, kind, s.Op.Type())
	return func(f *interp.Frame) { f.Give(meet(f, 1, kind, f.Operand(0)).Fold(0, gpu.WarpSize, 1, combine)) }
}
