package iface

import "mlirplay/core/ir"

// EachSymbolRef visits the references to symbols in op's own attributes.
func EachSymbolRef(op *ir.Op, visit func(ref *ir.Attr)) {
	var walk func(attrs ...*ir.Attr)
	walk = func(attrs ...*ir.Attr) {
		for _, attr := range attrs {
			if attr.Kind() == ir.SymbolRefAttr {
				visit(attr)
			} else {
				walk(attr.Elems()...)
			}
		}
	}
	walk(op.Props()...)
	walk(op.Discardable(), op.OpaqueProps())
}
