package reduce

import (
	"encoding/binary"
	"math"

	"mlirplay/core/ir"
)

// row does acc += x * y along a run of untainted elements, and returns how
// many it did. It stops at a NaN or an overflow, which need the general loop.
type row func(acc, x, y []byte, at, step *[3]int64, count int64) int64

func fastRow(t *ir.Type, checked bool) row {
	switch {
	case t == ir.F32:
		return rowF32
	case t == ir.F64:
		return rowF64
	case t == ir.I32 && checked:
		return rowCheckedI32
	case t == ir.I32:
		return rowI32
	}
	return nil
}

func load32(data []byte, at int64) uint32 { return binary.LittleEndian.Uint32(data[at : at+4 : at+4]) }

func store32(data []byte, at int64, word uint32) {
	binary.LittleEndian.PutUint32(data[at:at+4:at+4], word)
}

func loadF32(data []byte, at int64) float32 { return math.Float32frombits(load32(data, at)) }

func loadF64(data []byte, at int64) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(data[at : at+8]))
}

func rowF32(acc, x, y []byte, at, step *[3]int64, count int64) int64 {
	a, i, j := at[0], at[1], at[2]
	switch *step {
	case [3]int64{4, 0, 4}:
		return addScaledF32(acc[a:a+4*count], y[j:], loadF32(x, i))
	case [3]int64{4, 4, 0}:
		return addScaledF32(acc[a:a+4*count], x[i:], loadF32(y, j))
	}
	for n := range count {
		sum := loadF32(acc, a) + float32(loadF32(x, i)*loadF32(y, j)) // the conversion forbids fusing
		if sum != sum {
			return n
		}
		store32(acc, a, math.Float32bits(sum))
		a, i, j = a+step[0], i+step[1], j+step[2]
	}
	return count
}

func addScaledF32(acc, x []byte, scale float32) int64 {
	at := int64(0)
	for ; at < int64(len(acc)); at += 4 {
		sum := loadF32(acc, at) + float32(loadF32(x, at)*scale)
		if sum != sum {
			break
		}
		store32(acc, at, math.Float32bits(sum))
	}
	return at / 4
}

func rowF64(acc, x, y []byte, at, step *[3]int64, count int64) int64 {
	a, i, j := at[0], at[1], at[2]
	for n := range count {
		sum := loadF64(acc, a) + float64(loadF64(x, i)*loadF64(y, j))
		if math.IsNaN(sum) {
			return n
		}
		binary.LittleEndian.PutUint64(acc[a:a+8], math.Float64bits(sum))
		a, i, j = a+step[0], i+step[1], j+step[2]
	}
	return count
}

func rowI32(acc, x, y []byte, at, step *[3]int64, count int64) int64 {
	a, i, j := at[0], at[1], at[2]
	for range count {
		store32(acc, a, load32(acc, a)+load32(x, i)*load32(y, j))
		a, i, j = a+step[0], i+step[1], j+step[2]
	}
	return count
}

func productI32(x []byte, i int64, y []byte, j int64) int64 {
	return int64(int32(load32(x, i))) * int64(int32(load32(y, j)))
}

func rowCheckedI32(acc, x, y []byte, at, step *[3]int64, count int64) int64 {
	var n int64
	if *step == [3]int64{0, 4, 4} {
		n = dotCheckedI32(acc[at[0]:], x[at[1]:][:4*count], y[at[2]:])
	}
	for ; n < count; n++ {
		a, product := at[0]+n*step[0], productI32(x, at[1]+n*step[1], y, at[2]+n*step[2])
		sum := int64(int32(load32(acc, a))) + product
		if sum != int64(int32(sum)) || product != int64(int32(product)) {
			break
		}
		store32(acc, a, uint32(sum))
	}
	return n
}

// dotCheckedI32 does groups of four, for as long as the products and the sum
// are too small for any step to overflow.
func dotCheckedI32(acc, x, y []byte) int64 {
	const small, group = 1 << 28, 16
	total, done := int64(int32(load32(acc, 0))), 0
	for ; done+group <= len(x); done += group {
		xs, ys := x[done:done+group:done+group], y[done:done+group:done+group]
		a, b, c, d := productI32(xs, 0, ys, 0), productI32(xs, 4, ys, 4), productI32(xs, 8, ys, 8), productI32(xs, 12, ys, 12)
		if uint64((a+small)|(b+small)|(c+small)|(d+small)|(total+small)) >= 2*small {
			break
		}
		total += a + b + c + d
	}
	store32(acc, 0, uint32(total))
	return int64(done / 4)
}
