package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// The types of a control program's values. An index is always from 0 to 3.
const (
	integer = "i32"
	small   = "index"
	buffer  = "memref<8xi32>"
	array   = "tensor<8xi32>"
	lanes   = "vector<4xi32>"
)

var carriable = []string{integer, integer, array, lanes, buffer}

// programmer writes well-defined programs that nest loops, branches and calls over all those types.
type programmer struct {
	*generator
	visible map[string][]string // by type
	depth   int
	callees []string
}

const parameters = "(%x: i32, %y: i32, %n: index, %m: memref<8xi32>, %t: tensor<8xi32>) -> (i32, tensor<8xi32>)"
const signature = "(i32, i32, index, memref<8xi32>, tensor<8xi32>) -> (i32, tensor<8xi32>)"

func controlProgram(seed int) string {
	p := &programmer{generator: &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}}
	for _, name := range []string{"@inner", "@outer"} {
		p.line("func.func %s %s%s {", pickOne(p.generator, "", "private"), name, parameters)
		p.visible = map[string][]string{integer: {"%x", "%y"}, small: {"%n"}, buffer: {"%m"}, array: {"%t"}}
		p.make(lanes, "vector.broadcast %%x : i32 to %s", lanes)
		p.statements(4 + p.IntN(8))
		p.line("return %s, %s : i32, %s\n}", p.any(integer), p.any(array), array)
		p.callees = append(p.callees, name)
	}
	p.line("func.func @main() {")
	p.visible, p.callees = map[string][]string{}, p.callees[1:]
	p.make(array, "arith.constant dense<[3, -1, 4, 1, -5, 9, 2, 6]> : %s", array)
	p.index(p.IntN(4))
	p.number()
	p.allocate()
	for range 1 + p.IntN(2) {
		p.number()
		p.index(p.IntN(4))
		p.call()
	}
	start, padding := p.index(0), p.number()
	for _, typ := range []string{array, buffer} {
		for _, v := range p.visible[typ] {
			p.line("vector.print %s : vector<8xi32>", p.make("", "vector.transfer_read %s[%s], %s : %s, vector<8xi32>", v, start, padding, typ))
		}
	}
	for _, v := range p.visible[integer] {
		p.line("vector.print %s : i32", v)
	}
	p.line("return\n}")
	return p.text.String()
}

func (p *programmer) line(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

// any picks a value, and prefers the latest.
func (p *programmer) any(typ string) string {
	values := p.visible[typ]
	return values[max(p.IntN(len(values)), p.IntN(len(values)))]
}

func (p *programmer) fresh(typ string) string {
	p.values++
	name := fmt.Sprintf("%%v%d", p.values)
	p.visible[typ] = append(slices.Clip(p.visible[typ]), name)
	return name
}

func (p *programmer) make(typ, format string, args ...any) string {
	name := p.fresh(typ)
	p.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (p *programmer) index(n int) string {
	if n > 3 {
		return p.make("", "arith.constant %d : index", n)
	}
	return p.make(small, "arith.constant %d : index", n)
}

func (p *programmer) number() string {
	return p.make(integer, "arith.constant %d : i32", pickOne(p.generator, 0, 1, -1, 2, 7, -12, 255, 1<<31-1, -1<<31))
}

func (p *programmer) flag() string {
	return p.make("", "arith.cmpi %s, %s, %s : i32", pickOne(p.generator, "eq", "ne", "slt", "sge", "ugt", "ule"), p.any(integer), p.any(integer))
}

func (p *programmer) operator() string {
	return pickOne(p.generator, "addi", "addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minui")
}

// nested writes a block, whose values are not visible after it.
func (p *programmer) nested(write func()) {
	outer := maps.Clone(p.visible)
	p.depth++
	write()
	p.depth--
	p.visible = outer
}

// giving writes an op with regions and one result, which is visible only after it.
func (p *programmer) giving(typ string, write func(result string)) {
	var result string
	p.nested(func() { result = p.fresh("") })
	write(result)
	p.visible[typ] = append(slices.Clip(p.visible[typ]), result)
}

func (p *programmer) arm(typ string) {
	p.nested(func() {
		p.statements(p.IntN(4))
		p.line("scf.yield %s : %s", p.any(typ), typ)
	})
}

func (p *programmer) statements(n int) {
	kinds := []func(){p.arithmetic, p.arithmetic, p.memory, p.tensors, p.vectors, p.call, p.affineNest}
	if p.depth < 2 {
		kinds = append(kinds, p.branch, p.loop)
	}
	for range n {
		pickOne(p.generator, kinds...)()
	}
}

func (p *programmer) arithmetic() {
	x, y := p.any(integer), p.any(integer)
	masked := func(mask, set int) string {
		low := p.make("", "arith.andi %s, %s : i32", y, p.make("", "arith.constant %d : i32", mask))
		return p.make(integer, "arith.ori %s, %s : i32", low, p.make("", "arith.constant %d : i32", set))
	}
	switch p.IntN(9) {
	case 0:
		p.number()
	case 1:
		p.make(integer, "arith.%s %s, %s : i32", pickOne(p.generator, "divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"), x, masked(14, 1))
	case 2:
		p.make(integer, "arith.%s %s, %s : i32", pickOne(p.generator, "shli", "shrsi", "shrui"), x, masked(31, 0))
	case 3:
		p.make(integer, "arith.select %s, %s, %s : i32", p.flag(), x, y)
	case 4:
		p.make(integer, "arith.%s %s : i8 to i32", pickOne(p.generator, "extsi", "extui"), p.make("", "arith.trunci %s : i32 to i8", x))
	case 5:
		p.make(small, "arith.index_cast %s : i32 to index", masked(3, 0))
	case 6:
		p.line("vector.print %s : i32", p.make(integer, "math.%s %s : i32", pickOne(p.generator, "ctlz", "cttz", "ctpop"), x))
	default:
		p.make(integer, "arith.%s %s, %s : i32", p.operator(), x, y)
	}
}

func (p *programmer) allocate() {
	value := p.any(integer)
	p.line("linalg.fill ins(%s : i32) outs(%s : %s)", value, p.make(buffer, "memref.alloc() : %s", buffer), buffer)
}

func (p *programmer) memory() {
	m, i, x := p.any(buffer), p.any(small), p.any(integer)
	switch p.IntN(7) {
	case 0:
		p.allocate()
	case 1:
		const view = "memref<4xi32, strided<[1], offset: ?>>"
		p.line("memref.store %s, %s[%s] : %s", x, p.make("", "memref.subview %s[%s] [4] [1] : %s to %s", m, i, buffer, view), p.any(small), view)
	case 2:
		slot := p.make("", "memref.alloca() : memref<i32>")
		p.line("memref.store %s, %s[] : memref<i32>", x, slot)
		p.line("scf.if %s {\nmemref.store %s, %s[] : memref<i32>\n}", p.flag(), p.any(integer), slot)
		p.make(integer, "memref.load %s[] : memref<i32>", slot)
	case 3:
		start, step, end := p.index(0), p.index(1), p.index(p.IntN(9))
		p.nested(func() {
			iv := p.fresh("")
			p.line("scf.parallel (%s) = (%s) to (%s) step (%s) {", iv, start, end, step)
			old := p.make("", "memref.load %s[%s] : %s", p.any(buffer), iv, buffer)
			p.line("memref.store %s, %s[%s] : %s\n}", p.make("", "arith.%s %s, %s : i32", p.operator(), old, x), m, iv, buffer)
		})
	case 4:
		p.line("memref.store %s, %s[%s] : %s", x, m, i, buffer)
	default:
		p.make(integer, "memref.load %s[%s] : %s", m, i, buffer)
	}
}

func (p *programmer) affineNest() {
	p.nested(func() {
		ivs := []string{p.fresh(""), p.fresh("")}[:1+p.IntN(2)]
		for _, iv := range ivs {
			p.line("affine.for %s = %d to %d step %d {", iv, p.IntN(2), 1+p.IntN(4), 1+p.IntN(4)/3)
		}
		place := func() string {
			return fmt.Sprintf("%s[%s + %s] : %s", p.any(buffer), pickOne(p.generator, ivs...), pickOne(p.generator, "0", "1", "4", ivs[0]), buffer)
		}
		sum := p.make(integer, "arith.%s %s, %s : i32", p.operator(), p.any(integer), p.make(integer, "affine.load %s", place()))
		p.line("affine.store %s, %s\n%s", sum, place(), strings.Repeat("}", len(ivs)))
	})
}

func (p *programmer) tensors() {
	t, u, i, x := p.any(array), p.any(array), p.any(small), p.any(integer)
	switch p.IntN(7) {
	case 0:
		p.make(array, "tensor.insert %s into %s[%s] : %s", x, t, i, array)
	case 1:
		part := p.make("", "tensor.extract_slice %s[%s] [4] [1] : %s to tensor<4xi32>", t, i, array)
		if p.IntN(2) == 0 {
			part = p.make("", "tensor.insert %s into %s[%s] : tensor<4xi32>", x, part, p.any(small))
		}
		p.make(array, "tensor.insert_slice %s into %s[%s] [4] [1] : tensor<4xi32> into %s", part, u, pickOne(p.generator, i, "0", "4"), array)
	case 2:
		p.make(array, "linalg.fill ins(%s : i32) outs(%s : %s) -> %[3]s", x, pickOne(p.generator, t, p.make("", "tensor.empty() : %s", array)), array)
	case 3:
		p.make(array, "arith.%s %s, %s : %s", p.operator(), t, u, array)
	case 4:
		p.make(array, `linalg.generic {indexing_maps = [affine_map<(i) -> (%s)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
			ins(%s : %s) outs(%s : %[3]s) {
			^bb0(%%a: i32, %%b: i32):
			%%c = arith.%[5]s %%a, %[6]s : i32
			linalg.yield %%c : i32
			} -> %[3]s`, pickOne(p.generator, "i", "i", "7 - i"), t, array, u, p.operator(), pickOne(p.generator, "%b", x))
	default:
		p.make(integer, "tensor.extract %s[%s] : %s", t, i, array)
	}
}

func (p *programmer) vectors() {
	v, w, i, typ := p.any(lanes), p.any(lanes), p.any(small), pickOne(p.generator, buffer, array)
	switch p.IntN(7) {
	case 0:
		p.make(lanes, "vector.transfer_read %s[%s], %s : %s, %s", p.any(typ), pickOne(p.generator, i, p.index(6)), p.any(integer), typ, lanes)
	case 1:
		p.make(array, "vector.transfer_write %s, %s[%s] : %s, %s", v, p.any(array), i, lanes, array)
	case 2:
		p.line("vector.store %s, %s[%s] : %s, %s", v, p.any(buffer), i, buffer, lanes)
	case 3:
		p.make(lanes, "vector.shuffle %s, %s [%d, %d, %d, %d] : %s, %[7]s", v, w, p.IntN(8), p.IntN(8), p.IntN(8), p.IntN(8), lanes)
	case 4:
		p.make(lanes, "vector.insert %s, %s[%d] : i32 into %s", p.any(integer), v, p.IntN(4), lanes)
	case 5:
		p.make(integer, "vector.extract %s[%d] : i32 from %s", v, p.IntN(4), lanes)
	default:
		p.make(integer, "vector.reduction <%s>, %s : %s into i32", pickOne(p.generator, "add", "xor", "minsi"), v, lanes)
	}
}

func (p *programmer) call() {
	if len(p.callees) > 0 && p.depth < 2 {
		args := strings.Join([]string{p.any(integer), p.any(integer), p.any(small), p.any(buffer), p.any(array)}, ", ")
		p.line("%s, %s = func.call %s(%s) : %s", p.fresh(integer), p.fresh(array), p.callees[0], args, signature)
	}
}

func (p *programmer) branch() {
	typ := pickOne(p.generator, carriable...)
	p.giving(typ, func(result string) {
		if p.IntN(4) == 0 {
			p.line("%s = scf.index_switch %s -> %s case %d {", result, p.any(small), typ, p.IntN(4))
			p.arm(typ)
			p.line("} default {")
		} else {
			p.line("%s = scf.if %s -> %s {", result, p.flag(), typ)
			p.arm(typ)
			p.line("} else {")
		}
		p.arm(typ)
		p.line("}")
	})
}

func (p *programmer) loop() {
	typ, low, high, step := pickOne(p.generator, carriable...), p.any(small), p.any(small), p.index(1+p.IntN(2))
	if p.IntN(2) == 0 {
		low = p.index(0)
	}
	first := p.any(typ)
	p.giving(typ, func(result string) {
		p.nested(func() {
			if p.IntN(3) > 0 {
				p.line("%s = scf.for %s = %s to %s step %s iter_args(%s = %s) -> %s {", result, p.fresh(small), low, high, step, p.fresh(typ), first, typ)
				p.arm(typ)
				return
			}
			i, carried := p.fresh(""), p.fresh("")
			p.line("%s, %s_end = scf.while (%s = %s, %s = %s) : (%s, index) -> (%[7]s, index) {", result, result, carried, first, i, low, typ)
			p.line("scf.condition(%s) %s, %s : %s, index\n} do {", p.make("", "arith.cmpi slt, %s, %s : index", i, high), carried, i, typ)
			i = p.fresh(small)
			p.line("^bb0(%s: %s, %s: index):", p.fresh(typ), typ, i)
			p.statements(p.IntN(4))
			p.line("scf.yield %s, %s : %s, index", p.any(typ), p.make("", "arith.addi %s, %s : index", i, step), typ)
		})
		p.line("}")
	})
}
