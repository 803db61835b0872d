package interp

import (
	"strings"

	"mlirplay/core/ir"
)

// StorageType returns the integer type in which a quantised type is kept, and
// any other type itself.
func StorageType(t *ir.Type) *ir.Type {
	if t.Kind() == ir.DialectType && strings.HasPrefix(t.Def().Name, "quant.") && !t.Is("quant.calibrated") {
		if storage := t.Param("storageType").Type(); storage.IsInt() && t.Param("flags").Int64()&1 == 0 {
			return ir.IntOf(storage.Width(), ir.Unsigned)
		}
		return t.Param("storageType").Type()
	}
	return t
}
