package complex

import (
	"math"

	"mlirplay/interp/scalar"
)

// These functions avoid math/cmplx, whose results depend on the processor.

func magnitude(z complex128) float64 { return scalar.Hypot(real(z), imag(z)) }

func angle(z complex128) float64 { return math.Atan2(imag(z), real(z)) }

// polar returns the number with a length and an angle. One on the real axis stays there.
func polar(length, theta float64) complex128 {
	switch {
	case theta == 0:
		return complex(length, theta)
	case length == 0 && (math.IsNaN(theta) || math.IsInf(theta, 0)):
		return 0
	case math.IsInf(length, 0) && (math.IsNaN(theta) || math.IsInf(theta, 0)):
		return complex(length, math.NaN())
	}
	return complex(length*math.Cos(theta), length*math.Sin(theta))
}

func sign(z complex128) complex128 {
	if z == 0 {
		return z
	}
	return complex(real(z)/magnitude(z), imag(z)/magnitude(z))
}

func sqrt(z complex128) complex128 {
	re, im := real(z), imag(z)
	larger := math.Sqrt(math.Abs(re)/2 + magnitude(z)/2)
	switch smaller := math.Abs(im) / (2 * larger); {
	case z == 0:
		return complex(0, im)
	case math.IsInf(im, 0):
		return complex(math.Inf(1), im)
	case re < 0:
		return complex(smaller, math.Copysign(larger, im))
	default:
		return complex(larger, math.Copysign(smaller, im))
	}
}

func rsqrt(z complex128) complex128 {
	root, length := sqrt(z), magnitude(z)
	switch {
	case z == 0:
		return complex(math.Inf(1), math.NaN())
	case math.IsInf(length, 0):
		return complex(0, math.Copysign(0, -imag(z)))
	}
	return complex(real(root)/length, -imag(root)/length)
}

func exp(z complex128) complex128 { return polar(scalar.Exp(real(z)), imag(z)) }

func expm1(z complex128) complex128 {
	half := math.Sin(imag(z) / 2)
	return complex(float64(math.Expm1(real(z))*math.Cos(imag(z)))-float64(2*half*half), imag(exp(z)))
}

func log(z complex128) complex128 { return complex(math.Log(magnitude(z)), angle(z)) }

func log1p(z complex128) complex128 {
	if re, im := real(z), imag(z); magnitude(z) < 0.5 {
		return complex(math.Log1p(float64(re*(re+2))+float64(im*im))/2, angle(z+1))
	}
	return log(z + 1)
}

func sin(z complex128) complex128 {
	return complex(math.Sin(real(z))*scalar.Cosh(imag(z)), math.Cos(real(z))*scalar.Sinh(imag(z)))
}

func cos(z complex128) complex128 {
	return complex(math.Cos(real(z))*scalar.Cosh(imag(z)), -math.Sin(real(z))*scalar.Sinh(imag(z)))
}

func tanh(z complex128) complex128 {
	re, im := real(z), imag(z)
	sinh, cosine := scalar.Sinh(re), math.Cos(im)
	divisor := float64(sinh*sinh) + float64(cosine*cosine)
	if math.IsInf(sinh*sinh, 0) {
		return complex(math.Copysign(1, re), math.Copysign(0, math.Sin(2*im)))
	}
	return complex(sinh*scalar.Cosh(re)/divisor, math.Sin(im)*cosine/divisor)
}

func tan(z complex128) complex128 {
	turned := tanh(complex(-imag(z), real(z)))
	return complex(imag(turned), -real(turned))
}

func pow(z, w complex128) complex128 {
	switch {
	case w == 0 || z == 1:
		return 1
	case z == 0 && imag(w) == 0 && real(w) > 0, math.IsInf(real(z), 1) && imag(z) == 0 && imag(w) == 0 && real(w) < 0:
		return 0
	case z == 0:
		return complex(math.NaN(), math.NaN())
	case imag(w) == 0:
		return polar(scalar.Pow(magnitude(z), real(w)), real(w)*angle(z))
	}
	return polar(scalar.Pow(magnitude(z), real(w))*scalar.Exp(-imag(w)*angle(z)),
		float64(real(w)*angle(z))+float64(imag(w)*math.Log(magnitude(z))))
}

func atan2(y, x complex128) complex128 {
	turn := log((x + complex(-imag(y), real(y))) / sqrt(x*x+y*y))
	return complex(imag(turn), -real(turn))
}
