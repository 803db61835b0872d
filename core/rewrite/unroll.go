package rewrite

import (
	"iter"
	"slices"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// MaxUnroll is the most copies that a rewrite may make of one op.
const MaxUnroll = 1 << 20

// Unrolled visits each position in a static shape, in row-major order, for a
// rewrite that copies op for each. It reuses the slice, and panics with a
// diag.Limit if there are more than MaxUnroll.
func Unrolled(op *ir.Op, shape []int64) iter.Seq[[]int64] {
	count := ir.Product(shape)
	if count > MaxUnroll {
		panic(op.Report(diag.Limit, "would become %d ops, but the limit is %d", count, MaxUnroll))
	}
	return func(yield func([]int64) bool) {
		position := make([]int64, len(shape))
		for i := int64(0); i < count && yield(position); i++ {
			for dim, size := range slices.Backward(shape) {
				if position[dim]++; position[dim] < size {
					break
				}
				position[dim] = 0
			}
		}
	}
}
