package runner

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

const unranked = -1

func memRefFunction(name string) function {
	if name == "memrefCopy" {
		return does(memRefCopy)
	}
	if suffix, ok := strings.CutPrefix(name, "verifyMemRef"); ok && numberType(suffix) != nil {
		return func(c *call) interp.Value { return verify(c, numberType(suffix)) }
	}
	suffix, ok := strings.CutPrefix(name, "printMemref")
	suffix, shapeOnly := strings.CutPrefix(suffix, "Shape")
	rank, title := unranked, "Unranked Memref "
	if len(suffix) > 2 && suffix[1] == 'd' && suffix[0] >= '0' && suffix[0] <= '4' {
		rank, title, suffix = int(suffix[0]-'0'), "Memref ", suffix[2:]
	}
	elem := numberType(suffix)
	if suffix == "Vector4x4xf32" {
		rank, title, elem = 2, "Memref ", ir.Vector([]int64{4, 4}, ir.F32)
	}
	if !ok || elem == nil {
		return nil
	}
	return does(func(c *call) {
		defer c.Unwind(c.StackMark()) // a tensor is printed from a copy on the stack
		a := c.memRef(elem, rank)
		if shapeOnly {
			c.Print([]byte(title + describe(a) + "\n"))
			return
		}
		c.Expose("print of", a.Value())
		c.Print([]byte(title + describe(a) + " data = \n"))
		printData(c, a)
		c.Flush()
	})
}

// memRef returns the next argument, in whichever form the program's stage passes it.
func (c *call) memRef(elem *ir.Type, rank int) *interp.Array {
	t := ir.UnrankedMemRef(elem, nil)
	if rank != unranked {
		t = ir.MemRef(slices.Repeat([]int64{ir.Dynamic}, rank), elem, nil, nil)
	}
	first := c.take("a memref", func(t *ir.Type) bool { return t.IsMemRef() || t.IsTensor() || isWord(t) })
	var v interp.Value
	switch given := c.Site.Op.Operand(first).Type(); {
	case given.IsTensor():
		v = c.Materialise(interp.Stack, c.Array(first), elem, c.Site.Op).Value()
	case given.IsMemRef():
		v = c.Array(first).Value()
	case c.wrapped:
		b, at := c.Pointer(first)
		v = c.Load(c.Layout(t), b, at)
	default:
		for range interp.ListLength(t) - 1 {
			c.take("a field of a memref", isWord)
		}
		v = c.FromList(c.Read(c.Site.In[first:c.next]), t)
	}
	if v.Taint() != nil {
		panic(c.Tainted("address from", v.Taint(), nil))
	}
	return v.Array().As(c.Layout(elem))
}

func describe(a *interp.Array) string {
	return fmt.Sprintf("base@ = %#x rank = %d offset = %d sizes = %s strides = %s",
		a.Address(), len(a.Shape), a.Offset, interp.List(a.Shape), interp.List(a.Strides))
}

// printData prints nested lists, with each innermost one on its own line.
func printData(c *call, a *interp.Array) {
	const flushAt = 1 << 12
	if len(a.Shape) == 0 {
		a = a.Broadcast([]int64{1})
	}
	rank := len(a.Shape)
	text := []byte(strings.Repeat("[", rank))
	for index, more := make([]int64, rank), a.Len() > 0; more; {
		text = appendElement(text, a.Type(), a.Get(index...))
		grown := interp.Advance(index, a.Shape)
		if more = grown >= 0; more {
			text = append(append(text, strings.Repeat("]", rank-1-grown)...), ", "...)
			if grown < rank-1 {
				text = append(text, '\n')
			}
			text = append(append(text, strings.Repeat(" ", grown+1)...), strings.Repeat("[", rank-1-grown)...)
		}
		if len(text) > flushAt {
			c.Print(text)
			text = text[:0]
		}
	}
	c.Print(append(append(text, strings.Repeat("]", rank)...), '\n'))
}

func appendElement(text []byte, t *ir.Type, v interp.Value) []byte {
	switch {
	case t == ir.I8:
		return append(text, byte(v.Bits))
	case !t.IsVector():
		return AppendNumber(text, t, v)
	}
	vector, inner := v.Array(), t.Rank()-1
	text = append(text, '(')
	for i := range t.Shape()[0] {
		if i == t.Shape()[0]-1 {
			text = append(text, ", "+strings.Repeat(" ", inner)...)
		} else if i > 0 {
			text = append(text, ", "+strings.Repeat(" ", 2*inner)...)
		}
		if inner == 0 {
			text = AppendNumber(text, t.Elem(), vector.Get(i))
		} else {
			text = appendElement(text, t.WithShape(t.Shape()[1:]), vector.Sub(i).Value())
		}
	}
	return append(text, ')')
}

func memRefCopy(c *call) {
	size := c.size()
	c.CheckShape([]int64{size})
	c.wrapped = true
	elem := llvm.Array(size, ir.I8)
	from, to := c.memRef(elem, unranked), c.memRef(elem, unranked)
	c.Copy(c.Access(to, interp.Writing), c.Access(from, interp.Reading))
}

// verify counts the elements that differ, or gives -1 if the layouts do.
func verify(c *call, elem *ir.Type) interp.Value {
	const mostShown = 10
	actual, expected := c.memRef(elem, unranked), c.memRef(elem, unranked)
	if !slices.Equal(actual.Shape, expected.Shape) || !slices.Equal(actual.Strides, expected.Strides) || actual.Offset != expected.Offset {
		c.Log(describe(actual) + describe(expected))
		return interp.Int(-1)
	}
	c.Expose("comparison of", actual.Value())
	c.Expose("comparison of", expected.Value())
	c.Spend(actual.Len())
	var count int64
	for index := range interp.Indices(actual.Shape) {
		if x, y := actual.Get(index...), expected.Get(index...); !agree(elem, x, y) {
			if count++; count <= mostShown {
				c.Log(fmt.Sprintf("%s != %s offset = %d\n", appendElement(nil, elem, x), appendElement(nil, elem, y), actual.Sub(index...).Offset))
			}
		}
	}
	return interp.Int(count)
}

func agree(t *ir.Type, actual, expected interp.Value) bool {
	tolerance := 1e-12
	if t == ir.F32 {
		tolerance = 1e-6
	} else if t != ir.F64 {
		return actual == expected
	}
	x, y := actual.Float64(t), expected.Float64(t)
	return !math.IsInf(y, 0) && math.Abs(x-y) <= tolerance*math.Abs(y)
}
