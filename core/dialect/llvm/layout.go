package llvm

import (
	"fmt"
	"slices"

	"mlirplay/core/dialect/dlti"
	"mlirplay/core/ir"
)

func defineLayouts(d *ir.Dialect) {
	dlti.TypeHook.Set(&dlti.TypeRules{Measure: measurePtr, VerifyEntry: verifyPtrEntry}, d.Type("ptr"))
	dlti.TypeHook.Set(&dlti.TypeRules{Measure: measureStruct, VerifyEntry: verifyStructEntry}, d.Type("struct"))
	dlti.TypeHook.Set(&dlti.TypeRules{Measure: measureArray}, d.Type("array"))
	dlti.TypeHook.Set(&dlti.TypeRules{Measure: func(dlti.Layout, *ir.Type) dlti.Measure {
		return dlti.Measure{Bits: 128, Align: 16}
	}}, d.Type("ppc_fp128"))
}

// A pointer's entry lists its size, alignment, preferred alignment and
// optionally index width, in bits. An address space without one is like space 0.
func measurePtr(l dlti.Layout, t *ir.Type) dlti.Measure {
	for _, key := range [...]*ir.Type{t, Ptr()} {
		if entry := l.Entry(ir.OfType(key)).Ints(); entry != nil {
			return dlti.Measure{Bits: entry[0], Align: entry[1] / 8}
		}
	}
	return dlti.Measure{Bits: 64, Align: 8}
}

func verifyPtrEntry(t *ir.Type, value *ir.Attr) error {
	if numbers := dlti.Numbers(value, 3, 4); numbers == nil || numbers[1] > numbers[2] {
		return fmt.Errorf("the layout of %v needs 3 or 4 dense i64 elements: size, alignment, "+
			"a preferred alignment that is no smaller, and index width", t)
	}
	return nil
}

func measureArray(l dlti.Layout, t *ir.Type) dlti.Measure {
	elem := l.Measure(ArrayElem(t))
	return dlti.Measure{Bits: ir.Product([]int64{8, elem.Stride(), ArrayLen(t)}), Align: elem.Align}
}

func measureStruct(l dlti.Layout, t *ir.Type) dlti.Measure {
	_, end, align := placeFields(l, t)
	size := dlti.RoundUp(end, align)
	if entry := l.Entry(ir.OfType(Struct())).Ints(); entry != nil && !IsPacked(t) {
		align = max(align, entry[0]/8)
	}
	return dlti.Measure{Bits: ir.Product([]int64{8, size}), Align: align}
}

// FieldOffsets returns where each field of a struct type starts, in bytes.
func FieldOffsets(l dlti.Layout, t *ir.Type) []int64 {
	offsets, _, _ := placeFields(l, t)
	return offsets
}

func placeFields(l dlti.Layout, t *ir.Type) (offsets []int64, end, align int64) {
	align = 1
	for _, field := range Fields(t) {
		measure := l.Measure(field)
		if !IsPacked(t) {
			end, align = dlti.RoundUp(end, measure.Align), max(align, measure.Align)
		}
		offsets = append(offsets, end)
		end += min(measure.Stride(), dlti.MaxSize-end)
	}
	return offsets, end, align
}

func verifyStructEntry(t *ir.Type, value *ir.Attr) error {
	if len(Fields(t)) > 0 {
		return fmt.Errorf("the layout of all structs is given for !llvm.struct<()>, but this is for %v", t)
	}
	if numbers := dlti.Numbers(value, 1, 2); numbers == nil || !slices.IsSorted(numbers) {
		return fmt.Errorf("the layout of %v needs 1 or 2 dense i64 elements: alignment, and a preferred one that is no smaller", t)
	}
	return nil
}
