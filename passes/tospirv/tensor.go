package tospirv

import (
	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

var tensorRules = []rule{{"tensor.extract", lowerExtract}}

// maxCopiedBytes bounds the constants that are copied in order to index them.
const maxCopiedBytes = 64

// lowerExtract puts a small constant in a variable, since only memory can be
// indexed by a value.
func lowerExtract(e emitter, op *ir.Op, in []*ir.Value) bool {
	t, array := op.Operand(0).Type(), in[0]
	if !spirv.IsScalar(t.Elem()) || array.From("spirv.Constant") == nil || !array.Type().Is(spirv.ArrayName) ||
		t.NumElements()*e.bitsOf(t.Elem()) > 8*maxCopiedBytes {
		return false
	}
	variable := spirv.Variable(&e.Builder, array.Type())
	e.Do("spirv.Store", variable, array)
	position := e.number(ir.I32, 0)
	for i, stride := range ir.RowMajorStrides(t.Shape()) {
		step := e.OrFold(e.Value("spirv.IMul", ir.I32, in[1+i], e.number(ir.I32, stride)))
		position = e.OrFold(e.Value("spirv.IAdd", ir.I32, step, position))
	}
	elem := e.convert(t.Elem())
	address := e.Value("spirv.AccessChain", spirv.Ptr(elem, spirv.StorageClass(variable.Type())), variable, position)
	return e.Replace(op, e.Value("spirv.Load", elem, address))
}
