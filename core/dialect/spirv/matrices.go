package spirv

import (
	"slices"

	"mlirplay/core/ir"
)

func defineMatrices(d *ir.Dialect) {
	ir.VerifyHook.Set(verifyTranspose, d.Op("Transpose"))
	ir.VerifyHook.Set(verifyProduct, d.Ops("MatrixTimesMatrix MatrixTimesVector VectorTimesMatrix")...)
	ir.VerifyHook.Set(verifyCoopAccess, d.Ops("KHR.CooperativeMatrixLoad KHR.CooperativeMatrixStore")...)
	ir.VerifyHook.Set(verifyCoopProduct, d.Op("KHR.CooperativeMatrixMulAdd"))
}

// extent returns the rows and columns of a matrix, or the length of a vector.
func extent(t *ir.Type) []int64 {
	if t.Is(MatrixName) {
		return ir.List(t.Param("rows").Int64(), MemberCount(t))
	}
	return t.Shape()
}

func scalarOf(t *ir.Type) *ir.Type { return MemberAt(t, 0).Elem() }

func verifyTranspose(op *ir.Op) error {
	from := op.Operand(0).Type()
	return verifyResult(op, from.Def().Type(from.Params()[0], from.Param("length"), from.Param("rows")))
}

// multiplies reports whether the shapes of a and b give that of product.
func multiplies(a, b, product *ir.Type) bool {
	left, right := extent(a), extent(b)
	inner := len(left) - 1
	return left[inner] == right[0] && slices.Equal(slices.Concat(left[:inner], right[1:]), extent(product))
}

func verifyProduct(op *ir.Op) error {
	a, b, product := op.Operand(0).Type(), op.Operand(1).Type(), op.Type()
	if !multiplies(a, b, product) || scalarOf(a) != scalarOf(product) || scalarOf(b) != scalarOf(product) {
		return op.Errorf("cannot multiply %v by %v to get %v", a, b, product)
	}
	return nil
}

func verifyCoopAccess(op *ir.Op) error {
	if t := Pointee(op.Operand(0).Type()); !IsScalar(t) && !t.IsVector() {
		return op.Errorf("needs a pointer to a scalar or vector, but has one to %v", t)
	}
	wrongWay := "MakePointerVisible"
	if op.Is("spirv.KHR.CooperativeMatrixLoad") {
		wrongWay = "MakePointerAvailable"
	}
	for _, flag := range [...]string{wrongWay, "AliasScopeINTELMask", "NoAliasINTELMask"} {
		if op.HasFlag("memory_operand", flag) {
			return op.Errorf("cannot have the memory operand %s", flag)
		}
	}
	return verifyAlignment(op, "memory_operand", "alignment")
}

func verifyCoopProduct(op *ir.Op) error {
	for i, use := range [...]string{"MatrixA", "MatrixB", "MatrixAcc"} {
		t := op.Operand(i).Type()
		if !isCase(t.Param("use"), use) || t.Param("scope") != op.Type().Param("scope") {
			return op.Errorf("needs operand %d to be a %s in the scope of the result, but it is %v", i, use, t)
		}
		if op.Attr("matrix_operands") != nil && !t.Elem().IsInt() {
			return op.Errorf("can have matrix operands only for integers, but has %v", t)
		}
	}
	if a, b := op.Operand(0).Type(), op.Operand(1).Type(); !multiplies(a, b, op.Type()) {
		return op.Errorf("cannot multiply %v by %v to get %v", a, b, op.Type())
	}
	return nil
}
