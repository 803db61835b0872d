package ods

import (
	"slices"
	"strings"

	"mlirplay/core/ir"
)

// isA reports whether a type or attribute is of a class: one of the words
// below, a dialect's "!type" or "#attribute", or an interface.
func isA(value any, class string) bool {
	switch value := value.(type) {
	case *ir.Type:
		return isType(value, class)
	case *ir.Attr:
		return isAttr(value, class)
	}
	return false
}

// typeClasses and attrClasses name the kinds, in their order.
var (
	typeClasses = [...]string{
		"", "integer", "index", "float", "none", "complex", "vector", "ranked-tensor", "unranked-tensor",
		"ranked-memref", "unranked-memref", "tuple", "function", "", "",
	}
	attrClasses = [...]string{
		"", "unit", "integer-literal", "float-literal", "string", "type-literal", "array", "dictionary", "symbol",
		"affine-map", "affine-set", ir.DistinctAttr: "distinct", ir.FusedLocAttr: "",
	}
)

func isType(t *ir.Type, class string) bool {
	switch class {
	case "", "type", typeClasses[t.Kind()]:
		return true
	case "shaped":
		return t.HasElements()
	case "tensor":
		return t.IsTensor()
	case "memref":
		return t.IsMemRef()
	case "fixed-vector", "scalable-vector":
		return t.IsVector() && (t.Scalable() == 0) == (class == "fixed-vector")
	case "quantized":
		return t.Def() != nil && t.Def().Dialect.Name == "quant"
	case "PtrLikeTypeInterface":
		return t.IsMemRef() || hasTag(t.Def(), class)
	}
	return class[0] == '!' && t.Is(class[1:]) || hasTag(t.Def(), class)
}

func isAttr(a *ir.Attr, class string) bool {
	switch class {
	case "", "attribute", attrClasses[a.Kind()]:
		return true
	case "boolean":
		return a == ir.True || a == ir.False
	case "flat-symbol":
		return a.Kind() == ir.SymbolRefAttr && len(a.Elems()) == 0
	case "elements":
		return a.IsElements()
	case "integer-elements":
		return a.Kind() == ir.DenseAttr && a.Type().Elem().IsIntOrIndex()
	case "typed-literal", "TypedAttr":
		return a.Kind() == ir.StringAttr || a.Type() != nil && a.Kind() != ir.TypeAttr && a.Kind() != ir.DenseArrayAttr ||
			hasTag(a.Def(), "TypedAttr")
	case "location":
		return a.IsLoc()
	}
	if elem := arrayElem(class); elem != nil {
		return a.Kind() == ir.DenseArrayAttr && a.Type() == elem
	}
	return class[0] == '#' && a.Is(class[1:]) || hasTag(a.Def(), class)
}

// arrayElem returns the element type in a class such as array<i64>, or nil.
func arrayElem(class string) *ir.Type {
	if !strings.HasPrefix(class, "array<") {
		return nil
	}
	widths := []string{"i1>", "i8>", "i16>", "i32>", "i64>"}
	return [...]*ir.Type{ir.I1, ir.I8, ir.I16, ir.I32, ir.I64}[slices.Index(widths, class[len("array<"):])]
}

func hasTag(def *ir.DataDef, tag string) bool { return def != nil && slices.Contains(def.Tags, tag) }
