package vectortoscf

import (
	"math/bits"

	"mlirplay/core/dialect/arith"
	"mlirplay/core/dialect/scf"
	"mlirplay/core/dialect/vector"
	"mlirplay/core/iface"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// lowerPrint prints a vector with a loop for each dimension.
func lowerPrint(rw *rewrite.Rewriter, op *ir.Op) bool {
	source, b := op.Input("source"), &rw.Builder
	if source == nil || !source.Type().IsVector() || source.Type().Rank() > 1 && source.Type().Scalable() != 0 {
		return false
	}
	dims := vector.Dims(source.Type())
	if source = widened(b, source); len(dims) > 1 {
		source = b.Value("vector.shape_cast", source.Type().WithShape(ir.List(source.Type().NumElements())), source)
	} else if len(dims) == 0 {
		dims = []vector.Dim{{Size: 1}}
	}
	printNest(b, source, dims, nil)
	punctuate(b, op.Enum("punctuation"))
	return rw.Erase(op)
}

func punctuate(b *ir.Builder, mark string, source ...*ir.Value) {
	b.Do("vector.print", source...).SetEnum("punctuation", mark)
}

// widened gives integers a width that every target can extract: a power of two, from 8 up.
func widened(b *ir.Builder, v *ir.Value) *ir.Value {
	t := v.Type()
	if !t.Elem().IsInt() {
		return v
	}
	width, sign := t.Elem().Width(), t.Elem().Sign()
	wide := 1 << bits.Len(uint(max(8, width)-1))
	if v = b.Value("vector.bitcast", t.WithElem(ir.Int(width)), v); width == 1 || width < wide && sign == ir.Unsigned {
		v = b.Value("arith.extui", t.WithElem(ir.Int(wide)), v)
	} else if width < wide {
		v = b.Value("arith.extsi", t.WithElem(ir.Int(wide)), v)
	}
	return b.Value("vector.bitcast", t.WithElem(ir.IntOf(wide, sign)), v)
}

// printNest prints the part of a flattened vector that the loops so far select.
func printNest(b *ir.Builder, flat *ir.Value, dims []vector.Dim, indices []*ir.Value) {
	if len(indices) == len(dims) {
		punctuate(b, "no_punctuation", elementAt(b, flat, dims, indices))
		return
	}
	dim := dims[len(indices)]
	first, count, one := arith.Index(b, 0), arith.Index(b, dim.Size), arith.Index(b, 1)
	count = scaled(b, count, dim)
	last := arith.Binary(b, "arith.subi", count, one)
	punctuate(b, "open")
	scf.For(b, first, count, one, nil, func(i *ir.Value, _ []*ir.Value) []*ir.Value {
		printNest(b, flat, dims, append(indices, i))
		scf.If(b, nil, arith.Compare(b, "ult", i, last), func() []*ir.Value { punctuate(b, "comma"); return nil }, nil)
		return nil
	})
	punctuate(b, "close")
}

func elementAt(b *ir.Builder, flat *ir.Value, dims []vector.Dim, indices []*ir.Value) *ir.Value {
	var place *ir.Value
	for i, stride := len(dims)-1, int64(1); i >= 0; i, stride = i-1, stride*dims[i].Size {
		if term := arith.Binary(b, "arith.muli", arith.Index(b, stride), indices[i]); place == nil {
			place = term
		} else {
			place = arith.Binary(b, "arith.addi", place, term)
		}
	}
	return vector.Extract(b, flat, ir.List(iface.Dynamic(place))[:flat.Type().Rank()])
}
