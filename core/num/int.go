// Package num owns integers of any width and floats of every MLIR format.
// Folders and the interpreter share it, so that they cannot disagree. Values
// are immutable and comparable with ==, and up to 64 bits they never allocate.
package num

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
)

// Int is a string of bits. It has no sign: each operation says how it reads
// its operands, which must have the same width.
type Int struct {
	width int
	low   uint64
	high  string // the bytes above low, little-endian; unused bits are clear
}

// Mask returns a word whose low width bits are set.
func Mask(width int) uint64 { return 1<<uint(width) - 1 }

// SignExtend reads the low width bits of a word, at most 64, as a signed number.
func SignExtend(word uint64, width int) int64 {
	spare := uint(64 - width)
	return int64(word<<spare) >> spare
}

// NewInt returns v, sign-extended or wrapped to width.
func NewInt(width int, v int64) Int {
	if width > 64 {
		return IntFromBig(width, big.NewInt(v))
	}
	return Int{width: width, low: uint64(v) & Mask(width)}
}

// NewUint returns v, zero-extended or wrapped to width.
func NewUint(width int, v uint64) Int {
	if width > 64 {
		return Int{width, v, string(make([]byte, byteCount(width)-8))}
	}
	return Int{width: width, low: v & Mask(width)}
}

// Bool returns an i1.
func Bool(v bool) Int {
	if v {
		return Int{width: 1, low: 1}
	}
	return Int{width: 1}
}

// AllOnes returns -1, which is also the largest unsigned number.
func AllOnes(width int) Int { return NewInt(width, -1) }

// MinSigned returns the smallest signed number of a width.
func MinSigned(width int) Int { return MaxSigned(width).Not() }

// MaxSigned returns the largest signed number of a width.
func MaxSigned(width int) Int { return AllOnes(width).LShr(1) }

func byteCount(width int) int { return max(1, (width+7)/8) }

// IntFromBytes returns the low width bits of little-endian data.
func IntFromBytes(width int, data string) Int {
	var word [8]byte
	copy(word[:], data)
	x := Int{width: width, low: binary.LittleEndian.Uint64(word[:]) & Mask(width)}
	if width > 64 {
		high := make([]byte, byteCount(width)-8)
		copy(high, data[min(8, len(data)):])
		high[len(high)-1] &= 0xFF >> (-width & 7)
		x.high = string(high)
	}
	return x
}

// IntFromBig returns v wrapped to width.
func IntFromBig(width int, v *big.Int) Int {
	if v.Sign() < 0 {
		return IntFromBig(width, new(big.Int).Not(v)).Not()
	}
	data := v.Bytes()
	slices.Reverse(data)
	return IntFromBytes(width, string(data))
}

// Width returns the number of bits in x.
func (x Int) Width() int { return x.width }

// Uint64 returns the low 64 bits, zero-extended.
func (x Int) Uint64() uint64 { return x.low }

// Int64 returns the low 64 bits, sign-extended.
func (x Int) Int64() int64 { return SignExtend(x.low, min(x.width, 64)) }

// Clamped returns x, read as unsigned, or limit if that is smaller.
func (x Int) Clamped(limit int) int {
	if x.ActiveBits() > 64 || x.low > uint64(limit) {
		return limit
	}
	return int(x.low)
}

// Big returns x as a new big.Int.
func (x Int) Big(signed bool) *big.Int {
	if signed && x.IsNegative() {
		v := x.Not().Big(false)
		return v.Not(v)
	}
	data := x.AppendBytes(nil)
	slices.Reverse(data)
	return new(big.Int).SetBytes(data)
}

// AppendBytes appends x in little-endian order: whole bytes, and at least one.
func (x Int) AppendBytes(dst []byte) []byte {
	for i := range min(8, byteCount(x.width)) {
		dst = append(dst, byte(x.low>>(8*i)))
	}
	return append(dst, x.high...)
}

// AppendText appends x in decimal.
func (x Int) AppendText(dst []byte, signed bool) []byte {
	switch {
	case x.width > 64:
		return x.Big(signed).Append(dst, 10)
	case signed:
		return strconv.AppendInt(dst, x.Int64(), 10)
	}
	return strconv.AppendUint(dst, x.low, 10)
}

// String returns x in signed decimal.
func (x Int) String() string { return string(x.AppendText(nil, true)) }

// Bit reports whether bit i is set. Bits outside x are clear.
func (x Int) Bit(i int) bool {
	switch {
	case i < 0 || i >= x.width:
		return false
	case i < 64:
		return x.low>>i&1 != 0
	}
	return x.high[i/8-8]>>(i%8)&1 != 0
}

// IsZero reports whether no bit is set.
func (x Int) IsZero() bool { return x.ActiveBits() == 0 }

// IsOne reports whether only the lowest bit is set.
func (x Int) IsOne() bool { return x.ActiveBits() == 1 }

// IsAllOnes reports whether every bit is set.
func (x Int) IsAllOnes() bool { return x.OnesCount() == x.width }

// IsNegative reports whether the highest bit is set.
func (x Int) IsNegative() bool { return x.Bit(x.width - 1) }

// IsPowerOfTwo reports whether exactly one bit is set.
func (x Int) IsPowerOfTwo() bool { return x.OnesCount() == 1 }

// IsMinSigned reports whether x is the smallest signed number.
func (x Int) IsMinSigned() bool { return x.IsNegative() && x.IsPowerOfTwo() }

// IsMaxSigned reports whether x is the largest signed number.
func (x Int) IsMaxSigned() bool { return x.Not().IsMinSigned() }

// ActiveBits returns how many bits x needs as an unsigned number.
func (x Int) ActiveBits() int {
	for i := len(x.high) - 1; i >= 0; i-- {
		if x.high[i] != 0 {
			return 64 + 8*i + bits.Len8(x.high[i])
		}
	}
	return bits.Len64(x.low)
}

// SignedBits returns how many bits x needs as a signed number.
func (x Int) SignedBits() int {
	if x.IsNegative() {
		x = x.Not()
	}
	return min(x.ActiveBits()+1, x.width)
}

// Fits reports whether x keeps its value when truncated to width.
func (x Int) Fits(width int, signed bool) bool {
	if signed {
		return x.SignedBits() <= width
	}
	return x.ActiveBits() <= width
}

// LeadingZeros counts the clear bits above the highest set one.
func (x Int) LeadingZeros() int { return x.width - x.ActiveBits() }

// TrailingZeros counts the clear bits below the lowest set one.
func (x Int) TrailingZeros() int {
	switch {
	case x.low != 0:
		return bits.TrailingZeros64(x.low)
	case x.IsZero():
		return x.width
	}
	return int(x.Big(false).TrailingZeroBits())
}

// OnesCount counts the set bits.
func (x Int) OnesCount() int {
	count := bits.OnesCount64(x.low)
	for i := range len(x.high) {
		count += bits.OnesCount8(x.high[i])
	}
	return count
}

// Resize truncates x to width, or extends it with its sign or with zeros.
func (x Int) Resize(width int, signed bool) Int {
	switch {
	case width > 64:
		return IntFromBig(width, x.Big(signed))
	case signed:
		return NewInt(width, x.Int64())
	}
	return NewUint(width, x.low)
}

// Trunc keeps the low width bits.
func (x Int) Trunc(width int) Int { return x.Resize(width, false) }

// ZExt extends x with zeros, or truncates it.
func (x Int) ZExt(width int) Int { return x.Resize(width, false) }

// SExt extends x with its sign, or truncates it.
func (x Int) SExt(width int) Int { return x.Resize(width, true) }
