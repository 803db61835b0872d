package tosavalidate

import (
	"cmp"
	"math/bits"
	"slices"

	"mlirplay/core/dialect/tosa"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// The limits of the level 8K.
const (
	maxRank    = 6
	maxNesting = 5
	maxList    = 64
	maxScale   = 256
	maxKernel  = 8192 // also of strides and padding
	maxBytes   = 1<<31 - 1
)

// limits keeps the first limit that an op goes beyond.
type limits struct {
	op  *ir.Op
	err error
}

func (l *limits) atMost(limit int64, what string, values ...int64) {
	for _, value := range values {
		if value > limit && l.err == nil {
			l.err = l.op.Errorf("has %d for %s, but the level 8k allows at most %d", value, what, limit)
		}
	}
}

func (t target) checkLevel(op *ir.Op) error {
	if !t.has("8k") {
		return nil
	}
	l, passesOn := limits{op: op}, rewrite.Selects("tosa.cond_if tosa.custom tosa.while_loop", op.Def)
	types := ir.TypesOf(slices.Concat(op.Operands(), op.Results()))
	if op.Is("tosa.variable") {
		types = ir.List(tosa.VariableType(op))
	}
	for _, tensor := range types {
		switch {
		case op.Def.HasTag("TosaShapeOperatorWithSameRanks"):
			l.atMost(maxRank, "a rank", tensor.Param("rank").Int64())
		case tensor.Is("tosa.shape") || op.Is("tosa.yield") || op.Is("tosa.apply_scale"):
		case !tensor.IsRanked() || !tensor.IsStatic() && !t.has(draft):
			return op.Errorf("uses %v, but the level 8k needs its shape to be known", tensor)
		default:
			if !passesOn {
				l.atMost(maxRank, "a rank", int64(tensor.Rank()))
			}
			l.atMost(maxBytes, "a tensor's size in bytes", byteSize(tensor))
		}
	}
	l.window()
	if passesOn || op.Is("tosa.concat") || op.Is("tosa.concat_shape") {
		inputs := len(op.Operands()) - int(ir.Bool(op.Is("tosa.cond_if")).Int64())
		l.atMost(maxList, "the length of a list of tensors", int64(inputs), int64(len(op.Results())))
	}
	if len(op.Regions()) > 0 {
		depth := int64(0)
		for outer := op; outer != nil && !outer.Is("func.func") && !outer.Is("builtin.module"); outer = outer.Parent() {
			depth++
		}
		l.atMost(maxNesting, "its depth of nesting", depth)
	}
	return l.err
}

// byteSize is 0 for a dynamic shape, and saturates.
func byteSize(t *ir.Type) int64 {
	if !t.IsStatic() {
		return 0
	}
	size := uint64(1)
	if elem := t.Elem(); elem.IsInt() || elem.IsFloat() {
		size = uint64(max(1, elem.Width()/8))
	}
	for _, extent := range t.Shape() {
		high, low := bits.Mul64(size, uint64(extent))
		if size = low; high != 0 || low >= 1<<63 {
			return 1<<63 - 1
		}
	}
	return int64(size)
}

// window checks the ops that slide a kernel, transform a plane or resize it.
func (l *limits) window() {
	op := l.op
	l.atMost(maxKernel, "a stride", op.Attr("stride").Ints()...)
	l.atMost(maxKernel, "a padding", cmp.Or(op.Attr("pad"), op.Attr("out_pad")).Ints()...)
	for i := range op.Attr("stride").Ints() {
		size := tosa.KernelSize(op, i)
		if dilation := op.Attr("dilation"); dilation != nil && size != ir.Dynamic {
			size *= dilation.Ints()[i]
		}
		l.atMost(maxKernel, "the size of its kernel", size)
	}
	if (op.Is("tosa.fft2d") || op.Is("tosa.rfft2d")) && op.Operand(0).Type().IsRanked() {
		l.atMost(maxKernel, "a height or width", op.Operand(0).Type().Shape()[1:]...)
	}
	if op.Is("tosa.resize") {
		if scale, known := tosa.ShapeOf(op.Input("scale")); known {
			l.atMost(maxScale, "a scale", scale[0]/max(1, scale[1]), scale[2]/max(1, scale[3]))
		}
	}
}
