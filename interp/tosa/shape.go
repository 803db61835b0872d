package tosa

import (
	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
	"mlirplay/interp/scalar"
)

// A !tosa.shape is held as a tensor of indices.

var badSize = unpredictable("size out of range")

func shapeRules() interp.Rules {
	each := func(op scalar.Op) interp.Rule {
		return interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array {
			return op.Map(f.Machine, ir.Each(f.Read(f.Site.In), interp.Value.Array)...)
		})
	}
	// within is for a function of one size that must lie in a range.
	within := func(low, high int64, compute func(x num.Int) int) interp.Rule {
		return each(func(scalar.Spec) interp.Formula {
			return interp.Formula{Exact: func(x, _, _ num.Int) (num.Int, *interp.Fault) {
				if x.Int64() < low || x.Int64() > high {
					return x, badSize
				}
				return num.NewInt(x.Width(), int64(compute(x))), nil
			}}
		})
	}
	const largest = 1<<63 - 1
	return interp.Rules{
		"add_shape": each(scalar.Checked(num.Int.AddOverflow)), "sub_shape": each(scalar.Checked(num.Int.SubOverflow)),
		"mul_shape": each(scalar.Checked(num.Int.MulOverflow)), "mod_shape": each(scalar.Rem(true)),
		"div_ceil_shape": each(scalar.CeilDiv(true)), "div_floor_shape": each(scalar.FloorDiv),
		"min_shape": each(scalar.MinS), "max_shape": each(scalar.MaxS),

		"exp2_shape":       within(0, 62, func(x num.Int) int { return 1 << x.Uint64() }),
		"log2_floor_shape": within(1, largest, func(x num.Int) int { return x.ActiveBits() - 1 }),
		"log2_ceil_shape":  within(1, largest, func(x num.Int) int { return x.Sub(num.NewInt(x.Width(), 1)).ActiveBits() }),

		"concat_shape": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array { return f.Concat(f.Arrays("input"), 0) }),
		"slice_shape":  interp.Makes(slice),
		"dim": interp.Makes(func(f *interp.Frame, _ *ir.Op) *interp.Array {
			return f.Splat(ir.Index, []int64{1}, interp.Int(f.Array(0).Shape[axisOf(f, f.Array(0))]))
		}),
	}
}
