package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/dialect/linalg"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// A recipe writes one operator, on random operands for which it is well defined.
type recipe func(g *generator)

type generator struct {
	*rand.Rand
	text   strings.Builder
	values int
}

type operand struct {
	name string
	typ  string
}

func generate(r recipe, seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
	r(g)
	return g.text.String()
}

func (g *generator) between(low, high int64) int64 { return low + g.Int64N(high-low+1) }

func pickOne[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) sizes(rank int, low, high int64) []int64 {
	return ir.Each(make([]int64, rank), func(int64) int64 { return g.between(low, high) })
}

func (g *generator) anyShape() []int64 { return g.sizes(1+g.IntN(3), 1, 4) }

func (g *generator) define(typ, format string, args ...any) operand {
	g.values++
	fmt.Fprintf(&g.text, "  %%%d = %s\n", g.values, fmt.Sprintf(format, args...))
	return operand{"%" + strconv.Itoa(g.values), typ}
}

func tensorType(shape []int64, elem *ir.Type) string { return ir.Tensor(shape, elem).String() }

// constant returns a tensor of whole numbers from low to high, or of as many eighths if it holds floats.
func (g *generator) constant(shape []int64, elem *ir.Type, low, high int64) operand {
	return g.listed(elem, shape, g.sizes(int(ir.Product(shape)), low, high)...)
}

func number(t *ir.Type, n int64) *ir.Attr {
	if t.IsFloat() {
		return ir.Float(t, float64(n)/8)
	}
	return ir.Integer(t, n)
}

func (g *generator) listed(elem *ir.Type, shape []int64, numbers ...int64) operand {
	attr := ir.Dense(ir.Tensor(shape, elem), ir.Each(numbers, func(n int64) *ir.Attr { return number(elem, n) })...)
	return g.define(tensorType(shape, elem), `"tosa.const"() {values = %v} : () -> %v`, attr, attr.Type())
}

func (g *generator) small(shape []int64, elem *ir.Type) operand {
	return g.constant(shape, elem, -40, 40)
}

func names(operands []operand) string {
	return strings.Join(ir.Each(operands, func(o operand) string { return o.name }), ", ")
}

func typesOf(operands []operand) string {
	return strings.Join(ir.Each(operands, func(o operand) string { return o.typ }), ", ")
}

// print prints every element of a tensor, through a loop.
func (g *generator) print(result operand, shape []int64, elem *ir.Type) {
	indices := make([]string, len(shape))
	for dim, size := range shape {
		indices[dim] = "%i" + strconv.Itoa(dim)
		fmt.Fprintf(&g.text, "  affine.for %s = 0 to %d {\n", indices[dim], size)
	}
	element := g.define("", "tensor.extract %s[%s] : %s", result.name, strings.Join(indices, ", "), result.typ)
	if elem == ir.F16 {
		element, elem = g.define("", "arith.extf %s : f16 to f32", element.name), ir.F32
	}
	fmt.Fprintf(&g.text, "  vector.print %s : %v\n  %s\n", element.name, elem, strings.Repeat("}", len(shape)))
}

func linalgRecipes() (recipes []recipe) {
	for _, name := range slices.Sorted(ir.LookupDialect("linalg").OpNames()) {
		op := ir.NewOp(&ir.State{Def: ir.MustOp(name)})
		if linalg.IsStructured(op) && op.Has(ir.SizedOperands) && !slices.Contains(chained, name) {
			recipes = append(recipes, func(g *generator) { g.named(name) })
		}
	}
	return append(recipes, (*generator).generic, (*generator).rearranged)
}

// chained are the ops that have recipes of their own.
var chained = strings.Fields("linalg.generic linalg.contract linalg.elementwise linalg.fill linalg.fill_rng_2d linalg.select")

// named writes a named op, with shapes that follow from its indexing maps.
func (g *generator) named(name string) {
	// Only elementwise ops take their maps from their operands.
	dummies := slices.Repeat([]*ir.Value{ir.Placeholder(ir.Tensor([]int64{1, 1}, ir.F32))}, 2)
	if slices.Contains(strings.Fields("add sub mul div div_unsigned min max powf"), strings.TrimPrefix(name, "linalg.")) {
		dummies = append(dummies, dummies[0])
	}
	state := &ir.State{Def: ir.MustOp(name), Operands: dummies, Segments: []int64{int64(len(dummies) - 1), 1}}
	op, attrs := ir.NewOp(state), ""
	if op.Def.PropIndex("strides") >= 0 {
		count := op.AttrOrDefault("strides").Type()
		for _, attr := range []string{"dilations", "strides"} {
			op.SetAttr(attr, ir.Dense(count, ir.Each(g.sizes(int(count.NumElements()), 1, 2), func(n int64) *ir.Attr { return ir.Integer(ir.I64, n) })...))
		}
		attrs = fmt.Sprintf("{dilations = %v, strides = %v}", op.Attr("dilations"), op.Attr("strides"))
	}
	maps := linalg.NestOf(op).Maps
	last := g.sizes(maps[0].Dims, 0, 1+int64(4/max(maps[0].Dims, 1)))
	in, out, low := g.typesFor(strings.TrimPrefix(name, "linalg."))
	var shape []int64
	operands := make([]operand, len(maps))
	for i, m := range maps {
		shape, _ = m.Eval(last)
		switch shape = ir.Each(shape, func(i int64) int64 { return i + 1 }); {
		case i == len(maps)-1:
			operands[i] = g.small(shape, out)
		case len(shape) == 0:
			operands[i] = g.define("i32", "arith.constant %d : i32", g.between(1, 9))
		default:
			operands[i] = g.constant(shape, in, low, 40)
		}
	}
	inputs, init := operands[:len(operands)-1], operands[len(operands)-1]
	g.print(g.define(init.typ, "%s %s ins(%s : %s) outs(%s : %s) -> %[6]s", name, attrs, names(inputs), typesOf(inputs), init.name, init.typ), shape, out)
}

// typesFor returns the element types of a named op's inputs and output, and the least input that it can take.
func (g *generator) typesFor(name string) (in, out *ir.Type, low int64) {
	switch {
	case strings.HasSuffix(name, "_q") || strings.HasPrefix(name, "quantized"):
		return ir.I8, ir.I32, -40
	case strings.HasSuffix(name, "unsigned"):
		return ir.I32, ir.I32, 1
	case strings.Contains(name, "conv") || strings.Contains(name, "pooling") || strings.Contains(name, "mat") || strings.Contains(name, "mmt"):
		types := pickOne(g, [2]*ir.Type{ir.F32, ir.F32}, [2]*ir.Type{ir.I8, ir.I32}, [2]*ir.Type{ir.F32, ir.F64}, [2]*ir.Type{ir.I16, ir.F32})
		return types[0], types[1], -40
	}
	return ir.F32, ir.F32, 1
}

// generic writes a reduction with a map that is not linear, a reversed one, and a loop index.
func (g *generator) generic() {
	rows, columns := g.between(1, 4), g.between(1, 4)
	x, y, init := g.small([]int64{rows, columns}, ir.I32), g.small([]int64{3, columns}, ir.I32), g.small([]int64{rows}, ir.I32)
	g.print(g.define(init.typ, `linalg.generic {iterator_types = ["parallel", "reduction"], indexing_maps = [
    affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ((i + j) mod 3, %d - j)>, affine_map<(i, j) -> (i)>]}
    ins(%s, %s : %s, %s) outs(%s : %s) {
  ^bb0(%%x: i32, %%y: i32, %%total: i32):
    %%j = linalg.index 1 : index
    %%n = arith.index_cast %%j : index to i32
    %%a = arith.%s %%x, %%n : i32
    %%b = arith.subi %%a, %%y : i32
    %%c = arith.%s %%b, %%total : i32
    linalg.yield %%c : i32
  } -> %[7]s`, columns-1, x.name, y.name, x.typ, y.typ, init.name, init.typ,
		pickOne(g, "muli", "xori", "shli"), pickOne(g, "addi", "subi", "maxsi")), []int64{rows}, ir.I32)
}

// rearranged chains the ops whose maps come from their attributes, and those that take scalars.
func (g *generator) rearranged() {
	s := g.sizes(3, 1, 4)
	step := func(shape []int64, format string, input operand) operand {
		init := g.small(shape, ir.F32)
		return g.define(init.typ, format, fmt.Sprintf("ins(%s : %s) outs(%s : %s)", input.name, input.typ, init.name, init.typ), init.typ)
	}
	x := step(s, "linalg.broadcast %[1]s dimensions = [1]", g.small([]int64{s[0], s[2]}, ir.F32))
	x = step([]int64{s[2], s[0], s[1]}, "linalg.transpose %[1]s permutation = [2, 0, 1]", x)
	x = step([]int64{s[2], s[1]}, "linalg.reduce { arith.addf } %[1]s dimensions = [1]", x)
	x = step([]int64{s[2], s[1]}, "linalg.map { math.absf } %[1]s", x)
	x = step([]int64{s[2], s[1]}, "linalg.elementwise kind=#linalg.elementwise_kind<sqrt> %s -> %s", x)
	plane, low, high := []int64{s[2], s[1]}, g.define("f64", "arith.constant -1.0 : f64"), g.define("f64", "arith.constant 2.0 : f64")
	with := func(name string, inputs ...operand) operand {
		return g.define(x.typ, "linalg.%s ins(%s : %s) outs(%s : %s) -> %[5]s", name, names(inputs), typesOf(inputs), g.small(plane, ir.F32).name, x.typ)
	}
	noise := with("fill_rng_2d", low, high, g.define("i32", "arith.constant %d : i32", g.IntN(99)))
	x = with("select", g.constant(plane, ir.I1, 0, 1), x, with("fill", g.define("f32", "arith.constant 0.5 : f32")))
	plane, sums := plane[:1], g.small(plane[:1], ir.F32)
	g.print(g.define(sums.typ, `linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>]
    ins(%s, %s : %s, %[3]s) outs(%[4]s : %[5]s) -> %[5]s`, x.name, noise.name, x.typ, sums.name, sums.typ), plane, ir.F32)
}

func int64s(numbers ...int64) string {
	return "array<i64: " + strings.Trim(interp.List(numbers), "[]") + ">"
}

func withMain(bodies ...string) string {
	var functions, calls strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&functions, "func.func @program%d() {\n%s  return\n}\n", i, body)
		fmt.Fprintf(&calls, "  call @program%d() : () -> ()\n", i)
	}
	return functions.String() + "func.func @main() {\n" + calls.String() + "  return\n}\n"
}
