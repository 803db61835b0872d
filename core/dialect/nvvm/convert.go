package nvvm

import (
	"cmp"
	"strings"

	"mlirplay/core/ir"
)

// The small floats that PTX converts to and from.
const (
	fp8   = "f8E4M3FN f8E5M2"
	fp6   = "f6E2M3FN f6E3M2FN"
	fp4   = "f4E2M1FN"
	scale = "f8E8M0FNU"
)

func defineConversions(d *ir.Dialect) {
	smallFloat(fp8).set(d, "convert.f16x2.to.f8x2 convert.f32x4.to.f8x4 convert.f8x2.to.f16x2")
	smallFloat(fp6).set(d, "convert.f32x2.to.f6x2 convert.f32x4.to.f6x4 convert.f6x2.to.f16x2")
	smallFloat(fp4).set(d, "convert.f32x2.to.f4x2 convert.f32x4.to.f4x4 convert.f4x2.to.f16x2")
	smallFloat(scale).set(d, "convert.f8x2.to.bf16x2")
	rule(checkToScale).set(d, "convert.bf16x2.to.f8x2")
	rule(checkToF8).set(d, "convert.f32x2.to.f8x2")
	rule(checkToHalf).set(d, "convert.f32x2.to.f16x2 convert.f32x2.to.bf16x2")
	rule(checkToTF32).set(d, "convert.float.to.tf32")
}

func smallType(op *ir.Op) string { return cmp.Or(op.Attr("dstTy"), op.Attr("srcType")).String() }

func smallFloat(types string) rule {
	return func(op *ir.Op) string {
		return when(!among(smallType(op), types), "handles only "+strings.ReplaceAll(types, " ", " or ")+", but has "+smallType(op))
	}
}

func checkToScale(op *ir.Op) string {
	return cmp.Or(smallFloat(scale)(op), needs(op, "rnd", "rz rp"), when(op.Attr("relu").Bool(), "cannot have relu for "+scale))
}

func checkToF8(op *ir.Op) string {
	if smallType(op) == scale {
		return checkToScale(op)
	}
	return cmp.Or(smallFloat(fp8+" "+scale)(op), needs(op, "rnd", "rn"), needs(op, "sat", "satfinite"))
}

func checkToHalf(op *ir.Op) string {
	return cmp.Or(needs(op, "rnd", "rn rz rs"),
		when((op.Enum("rnd") == "rs") != has(op, "random_bits"), "takes random bits for the rounding rs, and only for that"))
}

func checkToTF32(op *ir.Op) string {
	if op.Attr("relu").Bool() {
		return needs(op, "rnd", "rn rz")
	}
	return needs(op, "rnd", "rn rz rna")
}
