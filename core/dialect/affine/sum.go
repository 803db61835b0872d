package affine

import (
	"mlirplay/core/affine"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

// Sum is ApplyFolded for the sum of terms.
func Sum(b *ir.Builder, terms ...iface.Mixed) iface.Mixed {
	total := affine.Const(0)
	for i := range terms {
		total = affine.Add(total, affine.Dim(i))
	}
	return ApplyFolded(b, affine.NewMap(len(terms), 0, total), terms...)
}
