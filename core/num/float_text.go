package num

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// ParseFloat reads a decimal literal as MLIR does: as an f64 first, which is
// then converted. A literal that is too large becomes an infinity.
func ParseFloat(format Format, text string) (Float, bool) {
	v, err := strconv.ParseFloat(text, 64)
	return NewFloat(format, v), err == nil || errors.Is(err, strconv.ErrRange)
}

func (x Float) String() string { return string(x.AppendText(nil)) }

// shortDigits is the precision of the usual spelling.
const shortDigits = 6

// AppendText appends x as MLIR spells a float attribute: 1.500000e+00 if that
// reads back as x, or else with all its digits, or in hexadecimal if those
// would have no decimal point.
func (x Float) AppendText(dst []byte) []byte {
	if !x.IsFinite() {
		return x.appendHex(dst)
	}
	start := len(dst)
	if x.IsNegative() {
		dst = append(dst, '-')
	}
	if x.IsZero() {
		return append(dst, "0.000000e+00"...)
	}
	var room [48]byte
	digits, exponent := x.decimal(room[:0], shortDigits)
	if x.Abs() == fromDecimal(x.format, digits, exponent) {
		return appendShort(dst, digits, exponent+len(digits)-1)
	}
	precision := 2 + decimalDigits(x.format.Precision())
	digits, exponent = x.decimal(room[:0], precision)
	const maxPadding = 3
	switch point := len(digits) + exponent; {
	case exponent > maxPadding || point > precision || 1-point > maxPadding:
		return appendScientific(dst, digits, point-1)
	case exponent >= 0:
		return x.appendHex(dst[:start])
	case point > 0:
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	default:
		return append(append(dst, "0.000"[:2-point]...), digits...)
	}
}

func (x Float) appendHex(dst []byte) []byte {
	dst = append(dst, "0x"...)
	word := x.Bits()
	for shift := max(word.ActiveBits()-1, 0) &^ 3; shift >= 0; shift -= 4 {
		dst = append(dst, "0123456789ABCDEF"[word.LShr(shift).low&15])
	}
	return dst
}

func appendShort(dst, digits []byte, exponent int) []byte {
	dst = append(append(dst, digits[0], '.'), digits[1:]...)
	dst = append(dst, "000000e"[len(digits)-1:]...)
	return appendExponent(dst, exponent, 10)
}

func appendScientific(dst, digits []byte, exponent int) []byte {
	dst = append(append(dst, digits[0], '.'), digits[1:]...)
	if len(digits) == 1 {
		dst = append(dst, '0')
	}
	return appendExponent(append(dst, 'E'), exponent, 0)
}

func appendExponent(dst []byte, exponent, padBelow int) []byte {
	sign := byte('+')
	if exponent < 0 {
		sign, exponent = '-', -exponent
	}
	dst = append(dst, sign)
	if exponent < padBelow {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}

// decimalDigits estimates from below how many digits a number of bits is worth.
func decimalDigits(bitCount int) int { return bitCount * 59 / 196 }

// surplus returns how many digits MLIR cuts off a whole number before rounding
// it. The cut may leave no digit to round by, which is why 0.7 has the long spelling.
func surplus(bitCount, precision int) int {
	return decimalDigits(max(bitCount-(precision*196+58)/59, 0))
}

// decimal returns the magnitude of x as digits * 10^exponent, with at most
// precision digits and no trailing zero.
func (x Float) decimal(room []byte, precision int) (digits []byte, exponent int) {
	if whole, scale, ok := x.leadingDigits(precision); ok {
		digits, exponent = strconv.AppendUint(room, whole, 10), scale
	} else {
		var text string
		text, exponent = x.leadingDigitsBig(precision)
		digits = append(room, text...)
	}
	point := exponent + len(digits)
	if len(digits) > precision {
		roundUp := digits[precision] >= '5'
		digits = digits[:precision]
		if roundUp {
			digits = bytes.TrimRight(digits, "9")
			if len(digits) == 0 {
				return append(room, '1'), point
			}
			digits[len(digits)-1]++
		}
	}
	digits = bytes.TrimRight(digits, "0")
	return digits, point - len(digits)
}

// leadingDigits is leadingDigitsBig for the values that two words can handle.
func (x Float) leadingDigits(precision int) (whole uint64, exponent int, ok bool) {
	if x.format.isWide() {
		return 0, 0, false
	}
	significand, twos := split64(math.Float64bits(x.Float64()))
	zeros := bits.TrailingZeros64(significand)
	significand, twos = significand>>zeros, twos+zeros
	if twos >= 0 {
		size := bits.Len64(significand) + twos
		cut := surplus(size, precision)
		return significand << twos / power(10, min(cut, 19)), cut, size <= 64
	}
	const log2Of5, mostFives, doubt = 2.321928094887362, 27, 1e-9
	size, nearness := math.Modf(math.Log2(float64(significand)) - float64(twos)*log2Of5)
	cut := surplus(int(size)+1, precision)
	fives := -twos - cut
	if fives < 0 || fives > mostFives || cut >= 64 || nearness < doubt || nearness > 1-doubt {
		return 0, 0, false
	}
	high, low := bits.Mul64(significand, power(5, fives))
	return high<<(64-cut) | low>>cut, -fives, true
}

func power(base uint64, exponent int) uint64 {
	product := uint64(1)
	for ; exponent > 0; exponent, base = exponent/2, base*base {
		if exponent%2 == 1 {
			product *= base
		}
	}
	return product
}

func bigPower(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}

// leadingDigitsBig writes x exactly as a whole number times a power of ten,
// and cuts off its surplus.
func (x Float) leadingDigitsBig(precision int) (digits string, exponent int) {
	exact, _ := x.Abs().big().Rat(nil)
	places := exact.Denom().BitLen() - 1
	whole := new(big.Int).Mul(exact.Num(), bigPower(5, places))
	cut := surplus(whole.BitLen(), precision)
	return whole.Quo(whole, bigPower(10, cut)).String(), cut - places
}

// fromDecimal returns the float nearest to a few digits * 10^exponent.
func fromDecimal(format Format, digits []byte, exponent int) Float {
	var whole int64
	for _, digit := range digits {
		whole = whole*10 + int64(digit-'0')
	}
	const exactPowers = 22
	switch {
	case format.isWide() || exponent > exactPowers || exponent < -exactPowers:
		exact := new(big.Rat).SetFrac(
			new(big.Int).Mul(big.NewInt(whole), bigPower(10, max(exponent, 0))), bigPower(10, max(-exponent, 0)))
		return fromBig(format, sticky(working().SetRat(exact)))
	case exponent < 0:
		return NewFloat(format, float64(whole)/math.Pow10(-exponent))
	}
	return NewFloat(format, float64(whole)*math.Pow10(exponent))
}
