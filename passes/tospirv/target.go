package tospirv

import (
	"slices"

	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

// target is the capabilities, extensions and versions that code may use, by name.
type target map[string]bool

// adopted lists the extensions that matter here and that a version made part of SPIR-V.
var adopted = [...]struct{ version, extension string }{
	{"v1.3", "SPV_KHR_16bit_storage"},
	{"v1.3", "SPV_KHR_storage_buffer_storage_class"},
	{"v1.4", "SPV_KHR_no_integer_wrap_decoration"},
	{"v1.5", "SPV_KHR_8bit_storage"},
}

func targetOf(op *ir.Op) target {
	given, t := spirv.Requirements(op), target{}
	names := ir.Each(slices.Concat(given.Param("capabilities").Elems(), given.Param("extensions").Elems()), (*ir.Attr).EnumText)
	for i := 0; i < len(names); i++ {
		if !t[names[i]] {
			t[names[i]], names = true, append(names, spirv.Implied(names[i])...)
		}
	}
	for _, row := range &adopted {
		if given.Param("version").EnumText() >= row.version {
			t[row.version], t[row.extension] = true, true
		}
	}
	return t
}

// narrowStorage gives the capabilities for 8 and 16 bits in each storage class that has its own.
var narrowStorage = [...]struct{ class, for8, for16 string }{
	{"PushConstant", "StoragePushConstant8", "StoragePushConstant16"},
	{"StorageBuffer", "StorageBuffer8BitAccess", "StorageBuffer16BitAccess"},
	{"PhysicalStorageBuffer", "StorageBuffer8BitAccess", "StorageBuffer16BitAccess"},
	{"Uniform", "UniformAndStorageBuffer8BitAccess", "StorageUniform16"},
	{"Input", "", "StorageInputOutput16"},
	{"Output", "", "StorageInputOutput16"},
}

// allowsScalar reports whether a value may have one of SPIR-V's scalar types,
// or be kept so in a storage class if that is not "".
func (t target) allowsScalar(scalar *ir.Type, class string) bool {
	width := scalar.Width()
	if scalar == ir.BF16 && !t["SPV_KHR_bfloat16"] {
		return false
	}
	for _, row := range &narrowStorage {
		switch {
		case row.class != class:
		case width == 8 && row.for8 != "":
			return t[row.for8] && t["SPV_KHR_8bit_storage"]
		case width == 16:
			return t[row.for16] && t["SPV_KHR_16bit_storage"]
		}
	}
	switch {
	case width == 1 || width == 32:
		return true
	case scalar == ir.BF16:
		return t["BFloat16TypeKHR"]
	case scalar.IsFloat():
		return t["Float"+scalar.String()[1:]]
	}
	return t["Int"+ir.Int(width).String()[1:]]
}

// library returns the prefix of the target's extended instructions, or "" if it has none.
func (t target) library() string {
	switch {
	case t["Shader"]:
		return "GL"
	case t["Kernel"]:
		return "CL"
	}
	return ""
}
