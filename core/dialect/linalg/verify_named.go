package linalg

import (
	"slices"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
)

func (n *named) verify(op *ir.Op) error {
	if want := arity(n.function(op.Attr)); len(op.Operands()) != want || len(op.Group("outputs")) != 1 {
		return op.Errorf("takes %d inputs and one output", want-1)
	}
	if err := verifyOperandKinds(op); err != nil {
		return err
	}
	switch value, init := op.Operand(0).Type(), op.Operand(1).Type(); {
	case n.name == "fill" && (value != init.Elem() || value.IsTensor() || value.IsMemRef()):
		return op.Errorf("needs a value of type %v to fill %v, but has %v", init.Elem(), init, value)
	case n.open && n.body != "":
		return n.verifyContraction(op)
	case slices.Contains(op.Attr("strides").Ints(), 0) || slices.Contains(op.Attr("dilations").Ints(), 0):
		return op.Errorf("cannot have a stride or dilation of 0")
	case !n.open && n.maps != "":
		// MLIR's verifier leaves this behind, and its generic form shows it.
		op.SetAttr(memoizedMaps, mapsAttr(n.nest(op).Maps))
	}
	return nil
}

// verifyContraction checks maps that an attribute gives.
func (n *named) verifyContraction(op *ir.Op) error {
	maps := givenMaps(op)
	if len(maps) != 3 || slices.ContainsFunc(maps, func(m *affine.Map) bool { return !m.IsProjectedPermutation() || m.Dims != maps[2].Dims }) {
		return op.Errorf("needs three indexing maps over the same loops, whose results are different loops")
	}
	if n.maps != "" {
		return n.verifyVariant(op, maps)
	}
	contracts := false
	for loop := range maps[2].Dims {
		lhs, rhs, out := maps[0].UsesDim(loop), maps[1].UsesDim(loop), maps[2].UsesDim(loop)
		if contracts = contracts || lhs && rhs && !out; !out && (!lhs || !rhs) {
			return op.Errorf("needs loop %d to be in its output, or else in both inputs", loop)
		}
	}
	if !contracts {
		return op.Errorf("needs a loop that is in both inputs, and not in its output")
	}
	return nil
}

// verifyVariant checks that maps only transpose or broadcast the usual ones.
func (n *named) verifyVariant(op *ir.Op, maps []*affine.Map) error {
	usual := n.expand(nil, nil)
	inner, batched := usual[0].Dims-1, len(usual[0].Results) == 3
	for i, m := range maps {
		if m.Dims != usual[i].Dims || slices.ContainsFunc(m.Results, func(e *affine.Expr) bool { return !usual[i].UsesDim(int(e.Value)) }) {
			return op.Errorf("needs indexing map #%d to use only the loops that %v does", i, usual[i])
		}
		broadcasts := len(m.Results) < len(usual[i].Results)
		switch {
		case i < 2 && !m.UsesDim(inner):
			return op.Errorf("cannot broadcast input #%d along the loop that is summed over", i)
		case batched && i == 2 && !m.Equal(usual[i]):
			return op.Errorf("needs %v as the indexing map of its output", usual[i])
		case batched && i < 2 && m.UsesDim(0) && !m.Results[0].IsDim(0):
			return op.Errorf("needs the batch to be the first dimension of input #%d", i)
		case batched && i == 0 && broadcasts && !m.Results[len(m.Results)-1].IsDim(inner):
			return op.Errorf("cannot both broadcast and transpose input #%d", i)
		}
	}
	return nil
}
