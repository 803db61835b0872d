// Package npy reads the arrays that NumPy saves.
package npy

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

const magic = "\x93NUMPY"

// Read returns the array in a .npy file as dense elements.
func Read(file string) (*ir.Attr, error) {
	header, data, ok := split(file)
	if !ok {
		return nil, diag.Errorf(0, "this is not a .npy file, or it is cut short")
	}
	descr := strings.Trim(field(header, "descr", ","), `'"`)
	elem := elementType(descr)
	if elem == nil {
		return nil, diag.New(diag.Unsupported, 0, "NumPy's type %s is not supported: save little-endian booleans, integers, floats or complex numbers", descr)
	}
	var shape []int64
	for word := range strings.FieldsFuncSeq(field(header, "shape", ")"), func(r rune) bool { return strings.ContainsRune("(, ", r) }) {
		size, err := strconv.ParseUint(word, 10, 62)
		if err != nil {
			return nil, diag.Errorf(0, "the shape in the .npy header has '%s' for a size", word)
		}
		shape = append(shape, int64(size))
	}
	size := int64(ir.ElemBytes(elem))
	if wanted := ir.Product([]int64{ir.Product(shape), size}); wanted != int64(len(data)) {
		return nil, diag.Errorf(0, "a .npy file of shape %s needs %d bytes of data, but has %d", interp.List(shape), wanted, len(data))
	}
	if strings.HasPrefix(field(header, "fortran_order", ","), "True") {
		data = toRowMajor(data, shape, size)
	}
	return ir.DenseRaw(ir.Tensor(shape, elem), data), nil
}

func split(file string) (header, data string, ok bool) {
	const version = 2
	rest, ok := strings.CutPrefix(file, magic)
	if !ok || len(rest) < version+4 {
		return "", "", false
	}
	length, start := int64(binary.LittleEndian.Uint32([]byte(rest[version:version+4]))), int64(version+4)
	if rest[0] == 1 {
		length, start = length&0xFFFF, version+2
	}
	if start+length > int64(len(rest)) {
		return "", "", false
	}
	return rest[start : start+length], rest[start+length:], true
}

// field returns the text of an entry in the header, a Python dictionary, up to end.
func field(header, key, end string) string {
	_, value, _ := strings.Cut(header, "'"+key+"':")
	value, _, _ = strings.Cut(value, end)
	return strings.TrimSpace(value)
}

func elementType(descr string) *ir.Type {
	switch code := strings.TrimLeft(descr, "<|="); code {
	case "b1":
		return ir.I1
	case "i1", "i2", "i4", "i8":
		return ir.Int(8 * int(code[1]-'0'))
	case "u1", "u2", "u4", "u8":
		return ir.IntOf(8*int(code[1]-'0'), ir.Unsigned)
	case "f2":
		return ir.F16
	case "f4":
		return ir.F32
	case "f8":
		return ir.F64
	case "c8":
		return ir.Complex(ir.F32)
	case "c16":
		return ir.Complex(ir.F64)
	}
	return nil
}

func toRowMajor(data string, shape []int64, size int64) string {
	var ordered strings.Builder
	ordered.Grow(len(data))
	for index := range interp.Indices(shape) {
		var place int64
		for dim, i := range slices.Backward(index) {
			place = place*shape[dim] + i
		}
		ordered.WriteString(data[place*size:][:size])
	}
	return ordered.String()
}
