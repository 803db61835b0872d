package bufferization

import (
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

func verifyAlloc(op *ir.Op) error {
	sizes, copied := op.Group("dynamic_sizes"), op.Input("copy")
	if copied == nil {
		return iface.VerifyDynamicSizes(op, op.Type(), sizes)
	}
	if len(sizes) > 0 || copied.Type() != op.Type() {
		return op.Errorf("takes its type and sizes from the tensor that it copies")
	}
	return nil
}

func verifyDealloc(op *ir.Op) error {
	if buffers, conditions := len(op.Group("memrefs")), len(op.Group("conditions")); buffers != conditions {
		return op.Errorf("needs one condition for each of its %d buffers, but has %d", buffers, conditions)
	}
	return nil
}

func verifyMaterialize(op *ir.Op) error {
	source, dest := op.Operand(0).Type(), op.Operand(1).Type()
	switch {
	case op.Attr("restrict") != nil && !dest.IsMemRef():
		return op.Errorf("takes 'restrict' only with a memref as its destination")
	case (op.Attr("writable") != nil) != dest.IsMemRef():
		return op.Errorf("needs 'writable' if its destination is a memref, and only then")
	case source.IsRanked() != dest.IsRanked() || !ir.CompatibleShape(source, dest):
		return op.Errorf("cannot fit %v into %v", source, dest)
	}
	return iface.VerifyDestinations(op)
}

func verifyBridge(op *ir.Op) error {
	from, to := op.Operand(0).Type(), op.Type()
	if from.IsRanked() != to.IsRanked() || !slices.Equal(from.Shape(), to.Shape()) {
		return op.Errorf("needs %v and %v to have the same shape", from, to)
	}
	return iface.VerifySameElem(op, from, to)
}

func verifyOpAttr(op *ir.Op, attr ir.Named) error {
	if attr.Name != "bufferization.manual_deallocation" {
		return op.Errorf("has '%s', which is not an op attribute of the bufferization dialect", attr.Name)
	}
	for effect := range op.Effects() {
		if effect.Kind == ir.Allocate || effect.Kind == ir.Free {
			return nil
		}
	}
	return op.Errorf("neither allocates nor frees, so it cannot have '%s'", attr.Name)
}

func verifyArgAttr(function *ir.Op, isResult bool, _ int, attr ir.Named) error {
	var valid bool
	switch value := attr.Value; attr.Name {
	case "bufferization.writable":
		valid = value.Type() == ir.I1 && function.Body() != nil
	case "bufferization.access":
		valid = slices.Contains([]string{"none", "read", "write", "read-write"}, value.Text())
	case "bufferization.buffer_layout":
		valid = value.Kind() == ir.AffineMapAttr || value.Kind() == ir.StridedAttr
	}
	if !valid && !isResult {
		return function.Errorf("cannot have '%s = %v' on an argument", attr.Name, attr.Value)
	}
	return nil
}
