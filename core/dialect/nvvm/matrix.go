package nvvm

import (
	"cmp"
	"fmt"
	"slices"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// defineMatrixOps covers moving matrices, and the products of a warp (wmma)
// and of a group of warps (wgmma).
func defineMatrixOps(d *ir.Dialect) {
	rule(checkLoadMatrix).set(d, "ldmatrix")
	rule(checkStoreMatrix).set(d, "stmatrix")
	rule(checkWarpLoad).set(d, "wmma.load")
	rule(checkWarpStore).set(d, "wmma.store")
	rule(checkWarpProduct).set(d, "wmma.mma")
	rule(checkGroupProduct).set(d, "wgmma.mma_async")
}

func tileOf(op *ir.Op) [2]int64 {
	sizes := op.Attr("shape").Elems()
	return [2]int64{sizes[0].Int64(), sizes[1].Int64()}
}

func checkTileCount(count, most int64) string {
	return when(count != 1 && count != 2 && count != most, fmt.Sprintf("moves a power of two of tiles, up to %d, but has %d", most, count))
}

func checkLoadMatrix(op *ir.Op) string {
	const packed = "b8x16.b4x16_p64 b8x16.b6x16_p32"
	tiles, registers := op.Attr("num").Int64(), int64(1)
	var fault string
	switch tileOf(op) {
	case [2]int64{8, 8}:
		fault = cmp.Or(checkTileCount(tiles, 4), needs(op, "eltType", "b16"))
	case [2]int64{8, 16}:
		fault = cmp.Or(checkTileCount(tiles, 4), needs(op, "layout", "row"), needs(op, "eltType", packed))
	case [2]int64{16, 16}:
		registers, fault = 2, cmp.Or(checkTileCount(tiles, 2), needs(op, "layout", "col"), needs(op, "eltType", "b8 "+packed))
	default:
		fault = "needs the shape 8x8, 8x16 or 16x16"
	}
	if fault != "" {
		return fault
	}
	if tiles*registers == 1 {
		return gives(op, ir.I32)
	}
	return gives(op, llvm.Struct(repeat(tiles*registers, ir.I32)...))
}

func checkStoreMatrix(op *ir.Op) string {
	fault := checkTileCount(int64(len(op.Group("sources"))), 4)
	switch tileOf(op) {
	case [2]int64{8, 8}:
		return cmp.Or(fault, needs(op, "eltType", "b16"))
	case [2]int64{16, 8}:
		return cmp.Or(fault, needs(op, "eltType", "b8"), needs(op, "layout", "col"))
	}
	return "needs the shape 8x8 or 16x8"
}

// warpFragment returns the registers in which each thread holds matrix "a", "b"
// or "c" of a wmma op, or nil if there is no such form.
func warpFragment(op *ir.Op, matrix, elem string) []*ir.Type {
	return WarpFragment(op.Attr("m").Int64(), op.Attr("n").Int64(), op.Attr("k").Int64(), matrix, elem)
}

// WarpFragment is warpFragment for a product of the given sizes.
func WarpFragment(m, n, k int64, matrix, elem string) []*ir.Type {
	s := shape{m, n, k}
	isSum := matrix == "c"
	switch s {
	case shape{8, 8, 4}:
		if elem == "f64" && isSum {
			return repeat(2, ir.F64)
		} else if elem == "f64" {
			return repeat(1, ir.F64)
		}
	case shape{16, 16, 8}:
		if elem == "f32" && isSum {
			return repeat(8, ir.F32)
		} else if elem == "tf32" && !isSum {
			return repeat(4, ir.I32)
		}
	case shape{16, 16, 16}, shape{32, 8, 16}, shape{8, 32, 16}:
		switch matrix + " " + elem {
		case "a f16", "b f16":
			return repeat(8, halfPair())
		case "a s8", "a u8":
			return repeat(s.m/8, ir.I32)
		case "b s8", "b u8":
			return repeat(s.n/8, ir.I32)
		case "c f16":
			return repeat(4, halfPair())
		case "c f32":
			return repeat(8, ir.F32)
		case "c s32":
			return repeat(8, ir.I32)
		}
	}
	return nil
}

const noWarpForm = "has no form for these sizes and element types"

func checkWarpPointer(op *ir.Op) string {
	space := spaceOf(op, "ptr")
	return when(space != GenericSpace && space != GlobalSpace && space != SharedSpace, "needs a pointer into address space 0, 1 or 3")
}

func checkWarpLoad(op *ir.Op) string {
	registers := warpFragment(op, op.Enum("frag"), op.Enum("eltype"))
	t := llvm.Struct(registers...)
	if slices.Equal(registers, ir.List(ir.F64)) {
		t = ir.F64
	}
	return cmp.Or(checkWarpPointer(op), when(registers == nil, noWarpForm), gives(op, t))
}

func checkWarpStore(op *ir.Op) string {
	registers := warpFragment(op, "c", op.Enum("eltype"))
	return cmp.Or(checkWarpPointer(op), when(registers == nil, noWarpForm), checkRegisters("the matrix", ir.TypesOf(op.Group("args")), registers))
}

func checkWarpProduct(op *ir.Op) string {
	input, sum := op.Enum("eltypeA"), op.Enum("eltypeB")
	a, b, c := warpFragment(op, "a", input), warpFragment(op, "b", input), warpFragment(op, "c", sum)
	return cmp.Or(when(a == nil || c == nil || among(input, smallInts) != (sum == "s32"), noWarpForm),
		checkRegisters("A, B and C", ir.TypesOf(op.Operands()), slices.Concat(a, b, c)), gives(op, llvm.Struct(c...)))
}

// groupForm returns the types of B and of the sum that go with a type of A, and the size k.
func groupForm(a string) (b, sum string, k int64) {
	switch a {
	case "f16", "bf16":
		return a, "f32 f16", 16
	case "tf32":
		return a, "f32", 8
	case "e4m3", "e5m2":
		return "e4m3 e5m2", "f32 f16", 32
	case "s8", "u8":
		return "s8 u8", "s32", 32
	}
	return "b1", "s32", 256
}

func checkGroupProduct(op *ir.Op) string {
	a, s, fields := op.Enum("typeA"), shapeOf(op), llvm.Fields(op.Type())
	b, sum, k := groupForm(a)
	registers := s.n / 2
	if op.Enum("typeD") == "f16" {
		registers /= 2
	}
	return cmp.Or(needs(op, "typeA", "f16 bf16 tf32 e4m3 e5m2 s8 u8 b1"), needs(op, "typeB", b), needs(op, "typeD", sum),
		when(s.m != 64 || s.k != k || s.n < 8 || s.n > 256 || s.n%8 != 0 || sum == "s32" && s.n > 32 && s.n%16 != 0,
			fmt.Sprintf("has no form of shape %v for %s", s, a)),
		when(!among(a, "f16 bf16") && (op.Enum("layoutA") != "row" || op.Enum("layoutB") != "col"), "can transpose only f16 and bf16"),
		when(int64(len(fields)) != registers || slices.ContainsFunc(fields, func(t *ir.Type) bool { return t != fields[0] }),
			fmt.Sprintf("must give a struct of %d fields of one type", registers)),
		when(sum == "s32" && (op.Enum("scaleA") == "neg" || op.Enum("scaleB") == "neg"), "cannot negate integers"),
		when(op.Enum("satfinite") == "satfinite" && sum != "s32", "can be satfinite only for s32"))
}
