// Package gpu gives the gpu dialect its meaning. Blocks run one after another.
// A block's threads run in turn, each until it must wait for others.
package gpu

import (
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/runner"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	rules := interp.Rules{
		"launch": launchBody, "launch_func": launchFunc,
		"terminator": interp.Nothing, "return": interp.Nothing, "yield": interp.Nothing,

		"barrier": Barrier, "all_reduce": reduce, "subgroup_reduce": reduce,
		"shuffle": shuffle, "rotate": shuffle, "subgroup_broadcast": interp.Gives(broadcast),

		"printf":                interp.Does(func(f *interp.Frame, op *ir.Op) { runner.Printf(f, op.Attr("format").Text()) }),
		"dynamic_shared_memory": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return Running(f).dynamicMemory() }),

		"alloc": interp.Makes(func(f *interp.Frame, op *ir.Op) *interp.Array {
			t := op.Results()[0].Type()
			return f.AllocateAs(interp.Heap, t, f.Sizes(t, "dynamicSizes"), op)
		}),
		"dealloc": interp.Does(func(f *interp.Frame, _ *ir.Op) { f.Free(f.Arrays("memref")[0].Buf, 0) }),
		"memcpy": interp.Does(func(f *interp.Frame, _ *ir.Op) {
			f.Copy(f.Access(f.Arrays("dst")[0], interp.Writing), f.Access(f.Arrays("src")[0], interp.Reading))
		}),
		"memset": interp.Does(func(f *interp.Frame, _ *ir.Op) {
			to := f.Access(f.Arrays("dst")[0], interp.Writing)
			f.Copy(to, f.Splat(to.Type(), to.Shape, f.Group("value")[0]))
		}),
		"wait": interp.Nothing, "host_register": interp.Nothing, "host_unregister": interp.Nothing, "set_default_device": interp.Nothing,

		"global_id": func(s *interp.Site) interp.Step {
			dim := gpu.Dimension(s.Op)
			return Register(func(t *Thread) int64 {
				return t.Range(gpu.BlockIDArgs+dim)*t.Range(gpu.BlockSizeArgs+dim) + t.Range(gpu.ThreadIDArgs+dim)
			})(s)
		},
		"lane_id":       Register((*Thread).Lane),
		"subgroup_id":   Register(func(t *Thread) int64 { return t.index / WarpSize }),
		"subgroup_size": Register(func(*Thread) int64 { return WarpSize }),
		"num_subgroups": Register(func(t *Thread) int64 { return int64(len(t.threads)+WarpSize-1) / WarpSize }),
	}
	for i, name := range [...]string{"block_id", "thread_id", "grid_dim", "block_dim"} {
		rules[name] = func(s *interp.Site) interp.Step { return RangeRegister(3*i + gpu.Dimension(s.Op))(s) }
	}
	return rules
}

// Register makes the rule of an op that tells a thread where it is.
func Register(read func(*Thread) int64) interp.Rule {
	return interp.Gives(func(f *interp.Frame, _ *ir.Op) interp.Value { return interp.Int(read(Running(f))) })
}

// RangeRegister is the Register of Thread.Range.
func RangeRegister(i int) interp.Rule { return Register(func(t *Thread) int64 { return t.Range(i) }) }
