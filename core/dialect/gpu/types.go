package gpu

import (
	"fmt"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// The names of the dialect's types, for ir.Type.Is.
const (
	TokenName  = "gpu.async.token"
	MatrixName = "gpu.mma_matrix"
)

func defineTypes(d *ir.Dialect) {
	for _, name := range [...]string{"async.token", "sparse.dntensor_handle", "sparse.spmat_handle", "sparse.spgemmop_handle"} {
		d.DeclareType("gpu."+name, nil)
	}
	matrix := d.DeclareType(MatrixName, nil)
	matrix.Params = []ir.ParamDef{{Name: "elementType"}, {Name: "shape"}, {Name: "operand"}}
	asm.ParseDataHook.Set(parseMatrix, matrix)
	asm.PrintDataHook.Set(printMatrix, matrix)
	asm.VerifyDataHook.Set(verifyMatrix, matrix)
}

// Token returns !gpu.async.token.
func Token() *ir.Type { return ir.LookupType(TokenName).Type() }

// MatrixElem returns the element type of a !gpu.mma_matrix.
func MatrixElem(t *ir.Type) *ir.Type { return t.Params()[0].Type() }

// MatrixShape returns the rows and columns of a !gpu.mma_matrix.
func MatrixShape(t *ir.Type) []int64 { return t.Params()[1].Ints() }

// MatrixRole returns "AOp", "BOp" or "COp": a !gpu.mma_matrix's place in C += A * B.
func MatrixRole(t *ir.Type) string { return t.Params()[2].Text() }

func parseMatrix(p *asm.Parser) []*ir.Attr {
	p.Expect("<")
	shape := p.Dimensions()
	elem := p.Type()
	p.Expect(",")
	role := p.StringLit()
	p.Expect(">")
	return ir.List(ir.OfType(elem), ir.DenseArray(ir.I64, shape...), ir.String(role))
}

func printMatrix(p *asm.Printer, params []*ir.Attr) {
	p.Text("<")
	p.Shape(params[1].Ints())
	p.Text("x")
	p.Type(params[0].Type())
	p.Text(", ")
	p.Quoted(params[2].Text())
	p.Text(">")
}

func verifyMatrix(params []*ir.Attr) error {
	switch elem, shape, role := params[0].Type(), params[1].Ints(), params[2].Text(); {
	case role != "AOp" && role != "BOp" && role != "COp":
		return fmt.Errorf(`a matrix is an "AOp", "BOp" or "COp", but this is %v`, params[2])
	case len(shape) != 2 || ir.CountDynamic(shape) > 0:
		return fmt.Errorf("a matrix needs 2 sizes that are known, but has %d", len(shape)-ir.CountDynamic(shape))
	case elem == ir.F16 || elem == ir.F32 || elem == ir.F64:
	case !elem.IsInt() || elem.Width() != 32 && (elem.Width() != 8 || elem.IsSignless()):
		return fmt.Errorf("a matrix holds si8, ui8, i32, f16, f32 or f64, but not %v", elem)
	}
	return nil
}
