package tospirv

import (
	"slices"
	"strconv"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

// image gives the type of a memref in the Image storage class, or nil.
func image(t *ir.Type) *ir.Type {
	format := entry("f16:R16f f32:R32f i16:R16i i32:R32i ui16:R16ui ui32:R32ui si16:R16i si32:R32i", t.Elem().String())
	if format == "" || t.Rank() < 1 || t.Rank() > 3 {
		return nil
	}
	plain := ir.LookupType(spirv.ImageName).Type(ir.OfType(t.Elem()), spirv.Case("dim", "Dim"+strconv.Itoa(t.Rank())+"D"),
		spirv.Case("image_depth_info", "DepthUnknown"), spirv.Case("image_arrayed_info", "NonArrayed"),
		spirv.Case("image_sampling_info", "SingleSampled"), spirv.Case("image_sampler_use_info", "NeedSampler"), spirv.Case("image_format", format))
	return spirv.Ptr(ir.LookupType(spirv.SampledImageName).Type(ir.OfType(plain)), spirv.Case("storage_class", "UniformConstant"))
}

// fetch loads from an image, whose first coordinate is the index that varies fastest.
func fetch(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	coordinates := slices.Clone(in[1:])
	if buffer := op.Operand(0).Type(); !buffer.HasIdentityLayout() {
		if buffer.Layout().Kind() != ir.AffineMapAttr || !buffer.Layout().Map().IsPermutation() {
			return nil
		}
		for i := range coordinates {
			coordinates[i] = in[1+buffer.Layout().Map().Results[i].Value]
		}
	}
	slices.Reverse(coordinates)
	sampled := spirv.Load(&e.Builder, in[0])
	plain := e.Value("spirv.Image", spirv.MemberAt(sampled.Type(), 0), sampled)
	at := e.construct(ir.Vector(ir.List(int64(len(coordinates))), e.index), coordinates)
	return spirv.Extract(&e.Builder, e.Value("spirv.ImageFetch", ir.Vector(ir.List[int64](4), t), plain, at), 0)
}
