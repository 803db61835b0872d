package linalg

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
)

// A body that only copies, or only multiplies and adds, is done on whole
// arrays. The result is the same to the bit, but for the payload of a NaN.

type shortcut func(f *interp.Frame, operands []*interp.Array, space []int64)

// shortcut returns the fast way to run n, or nil.
func (n *nest) shortcut() shortcut {
	body, output := n.site.Op.Body(), len(n.maps)-1
	if n.inputs != output || !n.maps[output].IsProjectedPermutation() {
		return nil
	}
	for _, m := range n.maps {
		if !isLinear(m) {
			return nil
		}
	}
	yielded := body.Last().Operand(0)
	if source := n.inputOf(yielded); source >= 0 && body.First() == body.Last() && n.maps[output].IsPermutation() {
		return n.copying(source)
	}
	return n.multiplying(yielded.Op())
}

// inputOf returns the input whose element v is, or -1.
func (n *nest) inputOf(v *ir.Value) int {
	if v.IsArg() && v.Block() == n.site.Op.Body() && v.Index() < n.inputs {
		return v.Index()
	}
	return -1
}

// isPlain reports whether a shortcut would go unnoticed: the output overlaps
// no input, and nobody who watches the body could wait for it.
func (n *nest) isPlain(f *interp.Frame, operands []*interp.Array, space []int64) bool {
	const watchable = 1 << 16
	overlaps := func(a *interp.Array) bool { return a.Buf == operands[n.inputs].Buf }
	return (!f.IsObserved() || ir.Product(space) > watchable) &&
		(len(n.site.Out) > 0 || !slices.ContainsFunc(operands[:n.inputs], overlaps))
}

func (n *nest) copying(source int) shortcut {
	return func(f *interp.Frame, operands []*interp.Array, space []int64) {
		from := f.Access(view(f, operands[source], n.maps[source], space), interp.Reading)
		if len(n.site.Out) > 0 && from.IsSplat() {
			f.Give(f.Splat(from.Type(), operands[n.inputs].Shape, from.At(0)).Value())
			return
		}
		to := view(f, n.writable(f, operands)[n.inputs], n.maps[n.inputs], space)
		f.Copy(f.Access(to, interp.Writing), from)
	}
}

// factor is an input, and the cast that the body applies to it, if any.
type factor struct {
	input int
	cast  scalar.Op
}

func isPlainArith(op *ir.Op, float, integer string) bool {
	return op.Is(float) || op.Is(integer) && op.Attr("overflowFlags").EnumValue() == 0
}

// multiplying matches a body that is just out + x * y.
func (n *nest) multiplying(sum *ir.Op) shortcut {
	body := n.site.Op.Body()
	if !isPlainArith(sum, "arith.addf", "arith.addi") || sum.Block() != body || len(body.Args()) <= n.inputs {
		return nil
	}
	place := slices.Index(sum.Operands(), body.Arg(n.inputs))
	if place < 0 || !isPlainArith(sum.Operand(1-place).Op(), "arith.mulf", "arith.muli") {
		return nil
	}
	product := sum.Operand(1 - place).Op()
	matched := []*ir.Op{body.Last(), sum, product}
	factors := ir.Each(product.Operands(), func(v *ir.Value) factor {
		if cast := v.Op(); cast.Is("arith.extf") || cast.Is("arith.extsi") || cast.Is("arith.extui") {
			matched = append(matched, cast)
			if cast.Is("arith.extui") {
				return factor{n.inputOf(cast.Operand(0)), scalar.Resize(false)}
			}
			return factor{n.inputOf(cast.Operand(0)), scalar.Widen}
		}
		return factor{input: n.inputOf(v)}
	})
	for op := range body.Ops() {
		if !slices.Contains(matched, op) || factors[0].input < 0 || factors[1].input < 0 || sum.Type().IsShaped() {
			return nil
		}
	}
	return func(f *interp.Frame, operands []*interp.Array, space []int64) {
		result := f.Access(n.writable(f, operands)[n.inputs], interp.Writing)
		views := ir.Each(factors, func(x factor) *interp.Array {
			return view(f, x.cast.Convert(f.Machine, f.Access(operands[x.input], interp.Reading), sum.Type()), n.maps[x.input], space)
		})
		reduce.Job{Result: result, Acc: view(f, result, n.maps[n.inputs], space), X: views[0], Y: views[1]}.Run(f.Machine)
	}
}
