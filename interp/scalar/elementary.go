package scalar

import "math"

// Go has assembly for Exp and Hypot on amd64, whose last bit differs from that
// of WebAssembly's. These stand in for the two, and for all that calls them.
// Each float64(x*y) keeps a product from being fused with a sum.

// Exp returns e^x.
func Exp(x float64) float64 {
	const ln2High = 0x1.62e42feep-1 // its products with small integers are exact
	const ln2Low = math.Ln2 - ln2High
	if math.IsNaN(x) {
		return x
	}
	x = min(max(x, -800), 800)
	twos := math.Round(x * math.Log2E)
	return math.Ldexp(1+math.Expm1(x-float64(twos*ln2High)-float64(twos*ln2Low)), int(twos))
}

// Pow returns x^y.
func Pow(x, y float64) float64 {
	whole, fraction := math.Modf(y)
	if fraction == 0 || y == 0.5 || !(x > 0) || math.IsInf(x, 0) || math.IsNaN(fraction) {
		return math.Pow(x, y)
	}
	return math.Pow(x, whole) * Exp(fraction*math.Log(x))
}

// Hypot returns the length of (x, y).
func Hypot(x, y float64) float64 {
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return math.Inf(1)
	}
	_, scale := math.Frexp(max(math.Abs(x), math.Abs(y)))
	x, y = math.Ldexp(x, -scale), math.Ldexp(y, -scale)
	return math.Ldexp(math.Sqrt(float64(x*x)+float64(y*y)), scale)
}

// beyondTails is where e^-x no longer shows beside e^x.
const beyondTails = 22

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	if math.Abs(x) > beyondTails {
		return math.Copysign(Cosh(x), x)
	}
	grown := math.Expm1(math.Abs(x))
	return math.Copysign((grown+grown/(grown+1))/2, x)
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	if x = math.Abs(x); x > beyondTails {
		root := Exp(x / 2)
		return root / 2 * root
	}
	return (Exp(x) + Exp(-x)) / 2
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	grown := math.Expm1(2 * min(math.Abs(x), beyondTails))
	return math.Copysign(grown/(grown+2), x)
}

func exp10(x float64) float64 { return Pow(10, x) }

func rsqrt(x float64) float64 { return 1 / math.Sqrt(x) }

// log10 is exact for powers of ten.
func log10(x float64) float64 {
	estimate := math.Log10(x)
	if whole := math.Round(estimate); math.Abs(whole) < 300 && math.Pow10(int(whole)) == x {
		return whole
	}
	return estimate
}

// erfCore is the range in which Go's error function needs no exponential.
const erfCore = 1.25

func erf(x float64) float64 {
	if !(math.Abs(x) >= erfCore) {
		return math.Erf(x)
	}
	return math.Copysign(1-erfc(math.Abs(x)), x)
}

// erfc sums Laplace's continued fraction, with enough terms for a float64.
func erfc(x float64) float64 {
	switch {
	case !(math.Abs(x) >= erfCore):
		return math.Erfc(x)
	case x < 0:
		return 2 - erfc(-x)
	case x > 28:
		return 0
	}
	denominator := x
	for term := math.Ceil(240/(x*x)) + 12; term > 0; term-- {
		denominator = x + term/2/denominator
	}
	square := float64(x * x)
	return Exp(-square) * (1 - math.FMA(x, x, -square)) / (math.SqrtPi * denominator)
}
