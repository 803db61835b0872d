package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomInt(r *rand.Rand, width int) Int {
	x := NewUint(width, r.Uint64()).Shl(64).Or(NewUint(width, r.Uint64()))
	return []Int{x, x.AShr(r.IntN(width + 1)), MinSigned(width), MaxSigned(width), NewInt(width, r.Int64N(5)-2)}[r.IntN(5)]
}

func TestIntAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		width, signed := []int{1, 2, 7, 8, 32, 63, 64, 65, 100, 128}[r.IntN(10)], r.IntN(2) == 0
		x, y := randomInt(r, width), randomInt(r, width)
		bx, by := x.Big(signed), y.Big(signed)
		check := func(name string, got Int, want *big.Int) {
			if got != IntFromBig(width, want) {
				t.Fatalf("%s of i%d %v and %v (signed: %t) is %v, want %v", name, width, bx, by, signed, got, want)
			}
		}
		overflowing := func(name string, op func(Int, bool) (Int, bool), want *big.Int) {
			got, wrapped := op(y, signed)
			if check(name, got, want); wrapped != (got.Big(signed).Cmp(want) != 0) {
				t.Fatalf("%s of i%d %v and %v (signed: %t) reports overflow: %t", name, width, bx, by, signed, wrapped)
			}
		}
		overflowing("sum", x.AddOverflow, new(big.Int).Add(bx, by))
		overflowing("difference", x.SubOverflow, new(big.Int).Sub(bx, by))
		overflowing("product", x.MulOverflow, new(big.Int).Mul(bx, by))
		check("high product", x.MulHigh(y, signed), new(big.Int).Rsh(new(big.Int).Mul(bx, by), uint(width)))
		check("or", x.Or(y), new(big.Int).Or(bx, by))
		check("shift", x.AShr(3), new(big.Int).Rsh(x.Big(true), 3))
		check("comparison", NewInt(width, int64(x.Cmp(y, signed))), big.NewInt(int64(bx.Cmp(by))))
		check("bytes", IntFromBytes(width, string(x.AppendBytes(nil))), bx)
		if !y.IsZero() {
			check("remainder", x.Rem(y, signed), new(big.Int).Rem(bx, by))
			negated := new(big.Rat).SetFrac(new(big.Int).Neg(bx), by)
			check("ceiling", x.CeilDiv(y, signed).Neg(), new(big.Int).Div(negated.Num(), negated.Denom()))
			ratio := new(big.Rat).SetFrac(x.Big(true), y.Big(true))
			check("floor", x.FloorDiv(y), new(big.Int).Div(ratio.Num(), ratio.Denom()))
		}
	}
}

func TestZeroWidth(t *testing.T) {
	if x := NewInt(0, -1); !x.IsZero() || x.Int64() != 0 || len(x.AppendBytes(nil)) != 1 || x.SExt(8) != NewInt(8, 0) {
		t.Errorf("i0 holds %v", x)
	}
}

func TestNarrowValuesDoNotAllocate(t *testing.T) {
	x, f, room := NewInt(64, -5), NewFloat(F32, 0.7), make([]byte, 0, 64)
	if n := testing.AllocsPerRun(10, func() { x.Mul(x).FloorDiv(x).AppendText(f.Add(f).AppendText(room), true) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSmallFormatsRoundToNearestEven(t *testing.T) {
	for format := range Format(len(layouts)) {
		if format.Width() > 16 || format == F8E8M0FNU {
			continue
		}
		for word := range Largest(format, false).low {
			low, high := format.Decode(word), format.Decode(word+1)
			middle := (low + high) / 2
			for v, want := range map[float64]uint64{low: word, math.Nextafter(middle, 0): word, middle: word + word&1, math.Nextafter(middle, high): word + 1} {
				if got := format.Encode(v); got != want {
					t.Fatalf("%v as %v is %#x, want %#x", v, format, got, want)
				}
			}
			if down, up := format.EncodeRounded(middle, TowardZero), format.EncodeRounded(middle, Upward); down != word || up != word+1 {
				t.Fatalf("%v as %v lies between %#x and %#x", middle, format, down, up)
			}
		}
	}
}

// An f128 has more than twice the precision of an f64, so going through it changes nothing.
func TestWideArithmeticAgreesWithF64(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() Float {
		return NewFloat(F64, []float64{r.NormFloat64(), math.Float64frombits(r.Uint64() >> 2), float64(r.IntN(9)-4) / 2, math.Inf(-1)}[r.IntN(4)])
	}
	ops := map[string]func(x, y Float) Float{
		"add": Float.Add, "sub": Float.Sub, "mul": Float.Mul, "div": Float.Div, "rem": Float.Rem, "min": Float.Minimum,
		"sqrt":  func(x, _ Float) Float { return x.Sqrt() },
		"round": func(x, _ Float) Float { return x.Round(NearestEven).Add(x.Round(Downward)) },
		"f80":   func(x, _ Float) Float { return x.Convert(F80).Convert(x.format) },
	}
	for range 1000 {
		x, y := random(), random()
		for name, op := range ops {
			if got, want := op(x.Convert(F128), y.Convert(F128)).Convert(F64), op(x, y); got != want {
				t.Fatalf("%s of %v and %v is %v, want %v", name, x, y, got, want)
			}
		}
	}
}

func TestRoundsOnce(t *testing.T) {
	x := NewFloat(F32, 1+0x1p-12)
	if got := x.FMA(x, NewFloat(F32, 0x1p-80)).Float64(); got != 1+0x1p-11+0x1p-23 {
		t.Errorf("the fused result is %x", got)
	}
	if got := FloatFromInt(F32, NewInt(64, 1<<60+1<<36+1), true).Float64(); got != 0x1p60+0x1p37 {
		t.Errorf("the converted integer is %x", got)
	}
}

func TestToInt(t *testing.T) {
	for _, c := range []struct {
		v          float64
		signed, ok bool
	}{{127.9, true, true}, {128, true, false}, {-128.9, true, true}, {-0.9, false, true}, {-1, false, false}, {255, false, true}, {math.NaN(), true, false}} {
		if got, ok := NewFloat(F64, c.v).ToInt(8, c.signed); ok != c.ok || ok && got != NewInt(8, int64(c.v)) {
			t.Errorf("%v gives %v, %t", c.v, got, ok)
		}
	}
}

func TestSpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"f32", "0.1", "1.000000e-01"}, {"f32", "0.7", "0.699999988"}, {"f32", "-0.0", "-0.000000e+00"},
		{"f32", "1234567.0", "0x4996B438"}, {"f32", "1.2345678e10", "1.23456778E+10"}, {"f32", "1.0e40", "0x7F800000"},
		{"f32", "1.2345678e-3", "0.00123456784"}, {"f32", "1.0e-5", "9.99999974E-6"}, {"f64", "4.9e-324", "4.940660e-324"},
		{"f16", "0.1", "9.997550e-02"}, {"f80", "0.1", "0.100000000000000005551"}, {"f8E4M3FN", "1000.0", "0x7F"},
		{"f4E2M1FN", "1000.0", "6.000000e+00"}, {"f8E8M0FNU", "3.0", "4.000000e+00"}, {"f8E4M3FNUZ", "-0.0", "0.000000e+00"},
	} {
		format, _ := FormatByName(c[0])
		if x, ok := ParseFloat(format, c[1]); !ok || x.String() != c[2] {
			t.Errorf("%s : %s is spelt %v, want %s", c[1], c[0], x, c[2])
		}
	}
}

func BenchmarkSpellF32(b *testing.B) {
	r, room := rand.New(rand.NewPCG(1, 2)), make([]byte, 0, 64)
	for b.Loop() {
		NewFloat(F32, r.NormFloat64()).AppendText(room)
	}
}
