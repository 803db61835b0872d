// Package tensor defines the tensor dialect: making, slicing and reshaping tensors.
package tensor

import (
	"mlirplay/core/asm"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/complex"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// Define adds the dialect's hand-written parts.
func Define(d *ir.Dialect) {
	asm.NameAfterOp(d, "cast concat dim from_elements gather rank reshape scatter splat")
	for _, named := range [...][2]string{
		{"collapse_shape", "collapsed"}, {"expand_shape", "expanded"}, {"extract", "extracted"},
		{"extract_slice", "extracted_slice"}, {"generate", "generated"}, {"insert", "inserted"},
		{"insert_slice", "inserted_slice"}, {"pad", "padded"},
	} {
		asm.ResultNamesHook.Set(asm.NameResults(named[1]), d.Op(named[0]))
	}
	defineVerifiers(d)
	defineFolds(d)
	iface.DestinationHook.Set("dest", d.Ops("insert insert_slice")...)
	ir.SpeculatableHook.Set(iface.DimIsSafe, d.Op("dim"))
	rewrite.MaterializeHook.Set(complex.Materialize, d)
}

// Empty builds a tensor without values, with one size for each dynamic dimension.
func Empty(b *ir.Builder, t *ir.Type, sizes ...*ir.Value) *ir.Value {
	return b.Value("tensor.empty", t, sizes...)
}

// Dim builds the size of a dimension.
func Dim(b *ir.Builder, tensor *ir.Value, dim int) *ir.Value {
	return b.Value("tensor.dim", ir.Index, tensor, arith.Index(b, int64(dim)))
}

// Size returns the size of a dimension as a number if it is static, and otherwise builds it.
func Size(b *ir.Builder, tensor *ir.Value, dim int) iface.Mixed {
	if size := tensor.Type().Shape()[dim]; size != ir.Dynamic {
		return iface.Static(size)
	}
	return iface.Known(rewrite.OrFold(b, Dim(b, tensor, dim)))
}

// Cast returns v with the type t, and builds a cast if that is another.
func Cast(b *ir.Builder, t *ir.Type, v *ir.Value) *ir.Value {
	if v.Type() == t {
		return v
	}
	return b.Value("tensor.cast", t, v)
}

// Extract builds the read of one element.
func Extract(b *ir.Builder, tensor *ir.Value, indices ...*ir.Value) *ir.Value {
	return b.Value("tensor.extract", tensor.Type().Elem(), append(ir.List(tensor), indices...)...)
}

// Sizes is Size for each dimension.
func Sizes(b *ir.Builder, tensor *ir.Value) (sizes []iface.Mixed) {
	for dim := range tensor.Type().Rank() {
		sizes = append(sizes, Size(b, tensor, dim))
	}
	return sizes
}

// PadValue returns the value that a tensor.pad puts everywhere, or nil if it
// computes one. A constant may lie within the op.
func PadValue(pad *ir.Op) *ir.Value {
	if value := pad.Body().Last().Operand(0); value.Constant() != nil || value.Block() != pad.Body() {
		return value
	}
	return nil
}
