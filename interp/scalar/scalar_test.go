package scalar

import (
	"math"
	"math/rand/v2"
	"testing"

	"mlirplay/core/ir"
	"mlirplay/core/num"
)

func TestFastFormsAreExact(t *testing.T) {
	integers, floats := []*ir.Type{ir.I1, ir.Int(7), ir.I32, ir.I64}, []*ir.Type{ir.FloatOf(num.F8E4M3FNUZ), ir.F16, ir.F32, ir.F64}
	r := rand.New(rand.NewPCG(1, 2))
	for _, family := range []struct {
		types []*ir.Type
		casts bool
		ops   []Op
	}{
		{integers, false, []Op{Add, Sub, Mul, And, Or, Xor, MinS, MinU, MaxS, MaxU, Compare("sle"), Compare("ugt"), Compare("ne")}},
		{integers, false, []Op{Div(true), Div(false), Rem(true), Rem(false), Shl, Shr(true), Shr(false)}},
		{integers, true, []Op{Resize(true), Resize(false)}},
		{floats, false, []Op{AddF, SubF, MulF, DivF, Minimum, Maximum, MinNum, MaxNum, CompareF("ule"), CompareF("one")}},
		{floats, true, []Op{ConvertF(num.NearestEven), ConvertF(num.Upward)}},
	} {
		for range 40000 {
			which, spec := r.IntN(len(family.ops)), On(family.types[r.IntN(4)])
			if family.casts {
				spec.Out = family.types[r.IntN(4)]
			}
			spec.NSW, spec.NUW, spec.Exact = r.IntN(4) == 0, r.IntN(4) == 0, r.IntN(4) == 0
			width := spec.In.Width()
			random := func() num.Int {
				return []num.Int{num.NewUint(width, r.Uint64()).LShr(r.IntN(2) * r.IntN(width)), num.NewInt(width, r.Int64N(9)-1), num.MinSigned(width)}[r.IntN(3)]
			}
			formula, x, y := family.ops[which](spec), random(), random()
			if formula.Fast == nil {
				continue
			}
			want, fault := formula.Exact(x, y, y)
			if got, ok := formula.Fast(x.Uint64(), y.Uint64()); ok && (fault != nil || got != want.Uint64()) {
				t.Fatalf("operation %d on %d bits differs for %#x and %#x", which, width, x.Uint64(), y.Uint64())
			}
		}
	}
}

func TestElementaryFunctionsAgreeWithGo(t *testing.T) {
	for name, pair := range map[string][2]func(float64) float64{
		"exp": {Exp, math.Exp}, "sinh": {Sinh, math.Sinh}, "cosh": {Cosh, math.Cosh}, "tanh": {Tanh, math.Tanh},
		"erf": {erf, math.Erf}, "erfc": {erfc, math.Erfc},
		"pow":   {func(x float64) float64 { return Pow(1.7, x) }, func(x float64) float64 { return math.Pow(1.7, x) }},
		"hypot": {func(x float64) float64 { return Hypot(x, 3) }, func(x float64) float64 { return math.Hypot(x, 3) }},
	} {
		points := []float64{0, 1e-300, 700, -700, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
		for x := -25.0; x < 25; x += 0.013 {
			points = append(points, x)
		}
		for _, x := range points {
			got, want := pair[0](x), pair[1](x)
			agree := got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got/want-1) < 2e-15
			if !agree {
				t.Errorf("%s(%v) is %v, want %v", name, x, got, want)
			}
		}
	}
}
