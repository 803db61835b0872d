package linalg

import (
	"slices"

	"mlirplay/core/ir"
)

// verifyWinograd checks the shapes of the three steps of F(m, r), which makes
// m outputs at a time with a filter of size r. Each spatial dimension is either
// transformed, or has size 1.
func verifyWinograd(op *ir.Op) error {
	name := op.Enum("fmr")
	m, r := int64(name[2]-'0'), int64(name[4]-'0')
	alpha, in := m+r-1, op.Operand(0).Type().Shape()
	var want []int64
	switch op.Name() {
	case "linalg.winograd_filter_transform":
		if in[1] != r && in[1] != 1 || in[2] != r && in[2] != 1 || in[1] == 1 && in[2] == 1 {
			return op.Errorf("needs a filter of %dx%d, %dx1 or 1x%d", r, r, r, r)
		}
		want = []int64{unlessOne(in[1], alpha), unlessOne(in[2], alpha), in[3], in[0]}
	case "linalg.winograd_input_transform":
		out := op.Operand(1).Type().Shape()
		tiles := func(i int) int64 {
			if in[i+1] == ir.Dynamic {
				return ir.Dynamic
			}
			return unlessOne(out[i], (in[i+1]-(r-1))/m)
		}
		want = []int64{unlessOne(out[0], alpha), unlessOne(out[1], alpha), tiles(0), tiles(1), in[0], in[3]}
	default:
		if !ir.CompatibleSize(in[0], unlessOne(in[0], alpha)) || !ir.CompatibleSize(in[1], unlessOne(in[1], alpha)) {
			return op.Errorf("needs input tiles of size %d or 1", alpha)
		}
		extent := func(i int) int64 { return ir.Product([]int64{unlessOne(in[i], m), in[i+2]}) }
		want = []int64{in[4], extent(0), extent(1), in[5]}
	}
	if output := op.Operand(1).Type(); !slices.EqualFunc(want, output.Shape(), ir.CompatibleSize) {
		return op.Errorf("needs an output of type %v, but has %v", output.WithShape(want), output)
	}
	return nil
}

func unlessOne(size, otherwise int64) int64 {
	if size == 1 {
		return 1
	}
	return otherwise
}
