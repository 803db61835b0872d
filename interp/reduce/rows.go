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

func rowCheckedI32(acc, x, y []byte, at, step *[3]int64, count int64) int64 {
	a, i, j := at[0], at[1], at[2]
	if *step == [3]int64{0, 4, 4} {
		return dotCheckedI32(acc[a:], x[i:i+4*count], y[j:])
	}
	for n := range count {
		product := int64(int32(load32(x, i))) * int64(int32(load32(y, j)))
		sum := int64(int32(load32(acc, a))) + product
		if sum != int64(int32(sum)) || product != int64(int32(product)) {
			return n
		}
		store32(acc, a, uint32(sum))
		a, i, j = a+step[0], i+step[1], j+step[2]
	}
	return count
}

func dotCheckedI32(acc, x, y []byte) int64 {
	total, at := int64(int32(load32(acc, 0))), int64(0)
	for ; at < int64(len(x)); at += 4 {
		product := int64(int32(load32(x, at))) * int64(int32(load32(y, at)))
		sum := total + product
		if sum != int64(int32(sum)) || product != int64(int32(product)) {
			break
		}
		total = sum
	}
	store32(acc, 0, uint32(total))
	return at / 4
}
