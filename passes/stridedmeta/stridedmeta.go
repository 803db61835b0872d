// Package stridedmeta owns expand-strided-metadata, which spells out how views
// compute their offsets, sizes and strides. What remains of a view is a
// reinterpret_cast of the buffer under it.
package stridedmeta

import (
	"slices"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/memref"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

// Pass is expand-strided-metadata.
var Pass = passes.Def{Name: "expand-strided-metadata", Run: func(rw *rewrite.Rewriter, root *ir.Op) error {
	rw.Greedy(root, rewrite.Greedy{Patterns: rewrite.NewPatterns(patterns...), Local: true})
	return nil
}}

const extractName = "memref.extract_strided_metadata"

var patterns = []rewrite.Pattern{
	{Root: "memref.subview memref.expand_shape memref.collapse_shape", Name: "ViewToReinterpretCast", Rewrite: expandView},
	{Root: extractName, Name: "MetadataOfDefinition", Rewrite: resolveMetadata},
	{Root: "memref.extract_aligned_pointer_as_index", Name: "PointerOfView", Rewrite: pointerOfView},
}

// metadata says where a memref's elements are.
type metadata struct {
	base           *ir.Value
	offset         iface.Mixed
	sizes, strides []iface.Mixed
}

// extract builds the metadata of a memref, with numbers for what the type t says of it.
func extract(b *ir.Builder, source *ir.Value, t *ir.Type) metadata {
	results := b.Op(extractName, memref.MetadataTypes(source.Type()), ir.List(source)).Results()
	strides, offset, _ := t.Strides()
	known := make([]iface.Mixed, len(results)-1)
	for i, number := range slices.Concat(ir.List(offset), t.Shape(), strides) {
		if known[i] = iface.Static(number); number == ir.Dynamic {
			known[i] = iface.Dynamic(results[1+i])
		}
	}
	return metadata{results[0], known[0], known[1 : 1+t.Rank()], known[1+t.Rank():]}
}

func isStrided(t *ir.Type) bool {
	if !t.IsRanked() {
		return false
	}
	_, _, ok := t.Strides()
	return ok
}

func reinterpret(b *ir.Builder, t *ir.Type, m metadata) *ir.Value {
	return iface.Slice{Offsets: ir.List(m.offset), Sizes: m.sizes, Strides: m.strides}.Build(b, "memref.reinterpret_cast", ir.List(t), m.base).Result()
}

func expandView(rw *rewrite.Rewriter, op *ir.Op) bool {
	return isStrided(op.Operand(0).Type()) && rw.Replace(op, reinterpret(&rw.Builder, op.Type(), ofView(&rw.Builder, op)))
}

func pointerOfView(rw *rewrite.Rewriter, op *ir.Op) bool {
	view := op.Operand(0).Op()
	return view != nil && view.Def.HasTag("ViewLikeOpInterface") && !view.Is("memref.view") && !view.Is(extractName) &&
		rw.SetOperand(op, 0, view.Operand(0))
}

func resolveMetadata(rw *rewrite.Rewriter, op *ir.Op) bool {
	def := op.Operand(0).Op()
	if def == nil {
		return false
	}
	m, ok := ofDefinition(&rw.Builder, def, op.Result())
	if !ok {
		return false
	}
	numbers := slices.Concat(ir.List(m.offset), m.sizes, m.strides)
	values := ir.Each(numbers, func(number iface.Mixed) *ir.Value { return arith.IndexValue(&rw.Builder, number) })
	return rw.Replace(op, append(ir.List(m.base), values...)...)
}

// ofDefinition builds the metadata of def's result from def's operands. base is
// the value that the metadata's own base will replace.
func ofDefinition(b *ir.Builder, def *ir.Op, base *ir.Value) (m metadata, ok bool) {
	switch def.Name() {
	case "memref.alloc", "memref.alloca", "memref.get_global":
		if !def.Type().HasIdentityLayout() {
			return m, false
		}
		return ofAllocation(b, def, base), true
	case extractName:
		return metadata{base: def.Result()}, true
	}
	if len(def.Operands()) == 0 || !def.Operand(0).Type().IsMemRef() || !isStrided(def.Operand(0).Type()) {
		return m, false
	}
	switch source := def.Operand(0); def.Name() {
	case "memref.subview", "memref.expand_shape", "memref.collapse_shape":
		m = ofView(b, def)
	case "memref.reinterpret_cast":
		slice := iface.SliceOf(def)
		m = metadata{extract(b, source, source.Type()).base, slice.Offsets[0], slice.Sizes, slice.Strides}
	case "memref.cast", "memref.assume_alignment":
		m = extract(b, source, def.Type())
	case "memref.memory_space_cast":
		if m = extract(b, source, def.Type()); base.IsUsed() {
			m.base = b.Value("memref.memory_space_cast", base.Type(), m.base)
		}
	default:
		return m, false
	}
	return m, true
}
