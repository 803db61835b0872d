package linalg

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/dialect/arith"
	"mlirplay/core/ir"
)

// scalarOps gives the op for each function on floats, integers, booleans and
// complex numbers, or "" where the function is not defined.
var scalarOps = [...]struct{ function, float, integer, boolean, complex string }{
	{"add", "arith.addf", "arith.addi", "arith.ori", "complex.add"},
	{"sub", "arith.subf", "arith.subi", "", "complex.sub"},
	{"mul", "arith.mulf", "arith.muli", "arith.andi", "complex.mul"},
	{"div", "arith.divf", "arith.divsi", "", "complex.div"},
	{"div_unsigned", "", "arith.divui", "", ""},
	{"max_signed", "arith.maximumf", "arith.maxsi", "arith.maxsi", ""},
	{"min_signed", "arith.minimumf", "arith.minsi", "arith.minsi", ""},
	{"max_unsigned", "", "arith.maxui", "", ""},
	{"min_unsigned", "", "arith.minui", "", ""},
	{"powf", "math.powf", "", "", ""},
}

const unaryFunctions = "cast exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"

// arity returns how many operands an op with this body has, its init included.
func arity(function string) int {
	switch {
	case function == "quantized":
		return 5
	case function == "select" || function == "random":
		return 4
	case slices.Contains(strings.Fields(unaryFunctions), function):
		return 2
	}
	return 3
}

// scalars builds the body of a named op. It panics with a *diag.Error if the
// element types do not allow that.
type scalars struct {
	ir.Builder
	unsigned bool
}

func buildBody(s *ir.State) {
	function := namedHook.For(s.Def).function(s.Attr)
	if len(s.Operands) != arity(function) {
		panic(diag.Errorf(s.Loc.Pos, "'%s' takes %d operands in ins and outs, but has %d", s.Def.Name, arity(function), len(s.Operands)))
	}
	b := scalars{ir.Builder{Loc: s.Loc}, s.Attr("cast").EnumValue() != 0 || strings.HasSuffix(function, "_unsigned")}
	b.Fill(s.AddRegion(), elemTypes(s.Operands), func(args []*ir.Value) { b.Do("linalg.yield", b.body(function, args)) })
}

func elemTypes(values []*ir.Value) []*ir.Type {
	return ir.Each(values, func(v *ir.Value) *ir.Type {
		if v.Type().IsVector() {
			return v.Type()
		}
		return v.Type().Elem()
	})
}

func (b *scalars) body(function string, args []*ir.Value) *ir.Value {
	out := args[len(args)-1]
	in := func(i int) *ir.Value { return b.cast(out.Type(), args[i]) }
	switch function {
	case "cast":
		return in(0)
	case "contract":
		return b.binary("add", out, b.binary("mul", in(0), in(1)))
	case "quantized":
		return b.binary("add", out, b.binary("mul", b.binary("sub", in(0), in(2)), b.binary("sub", in(1), in(3))))
	case "select":
		return arith.Select(&b.Builder, args[0], args[1], args[2])
	case "random":
		return b.cast(out.Type(), b.random(args[0], args[1], args[2]))
	}
	if combine, pools := strings.CutPrefix(function, "pool "); pools {
		return b.binary(combine, out, in(0))
	}
	if len(args) == 2 {
		return b.unary(function, args[0])
	}
	return b.binary(function, args[0], args[1])
}

func (b *scalars) cast(t *ir.Type, v *ir.Value) *ir.Value {
	return arith.Convert(&b.Builder, t, v, b.unsigned)
}

func (b *scalars) unary(function string, x *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case !t.IsFloat():
		panic(diag.Errorf(b.Loc.Pos, "'%s' is defined on floats, but is given %v", function, t))
	case function == "reciprocal":
		return b.binary("div", arith.Float(&b.Builder, t, 1), x)
	case function == "square":
		return b.binary("mul", x, x)
	case function == "negf":
		return b.Value("arith.negf", t, x)
	case function == "abs":
		return b.Value("math.absf", t, x)
	}
	return b.Value("math."+function, x.Type(), x)
}

func (b *scalars) binary(function string, x, y *ir.Value) *ir.Value {
	name := ""
	for _, ops := range &scalarOps {
		switch s, t := x.Type(), y.Type(); {
		case ops.function != function:
		case s.IsFloat() && t.IsFloat():
			name = ops.float
		case s == ir.I1 && t == ir.I1:
			name = ops.boolean
		case s.IsInt() && t.IsInt():
			name = ops.integer
		case s.IsComplex() && t.IsComplex():
			name = ops.complex
		}
	}
	if name == "" {
		panic(diag.Errorf(b.Loc.Pos, "'%s' is not defined on %v and %v", function, x.Type(), y.Type()))
	}
	return b.Value(name, x.Type(), x, y)
}

// random spreads a linear congruential generator, seeded by the two indices,
// over the range from low to high.
func (b *scalars) random(low, high, seed *ir.Value) *ir.Value {
	constant := func(t *ir.Type, value int64) *ir.Value { return b.cast(t, arith.Int(&b.Builder, ir.I64, value)) }
	step := func(state *ir.Value) *ir.Value {
		return b.binary("add", b.binary("mul", state, constant(ir.I32, 1103515245)), constant(ir.I32, 12345))
	}
	half := constant(ir.F64, 1<<31-1)
	column, row := b.cast(ir.I32, Index(&b.Builder, 1)), b.cast(ir.I32, Index(&b.Builder, 0))
	drawn := b.binary("add", half, b.cast(ir.F64, step(b.binary("add", column, step(b.binary("add", row, seed))))))
	scale := b.binary("mul", b.binary("sub", high, low), arith.Float(&b.Builder, ir.F64, 2.3283064e-10))
	return b.binary("add", b.binary("mul", drawn, scale), low)
}
