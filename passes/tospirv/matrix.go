package tospirv

import (
	"mlirplay/core/dialect/gpu"
	"mlirplay/core/dialect/spirv"
	"mlirplay/core/ir"
)

var matrixRules = []rule{
	{"gpu.subgroup_mma_load_matrix gpu.subgroup_mma_store_matrix", moveMatrix},
	{"gpu", computed(matrixFunction)},
}

func matrix(t *ir.Type) *ir.Type {
	use := entry("AOp:MatrixA BOp:MatrixB COp:MatrixAcc", gpu.MatrixRole(t))
	return ir.LookupType(spirv.CoopMatrixName).Type(t.Params()[0], t.Params()[1], spirv.Case("scope", "Subgroup"), spirv.Case("coop_matrix_use_khr", use))
}

func moveMatrix(e emitter, op *ir.Op, in []*ir.Value) bool {
	stored, layout := 1-len(op.Results()), "RowMajor"
	p, ok := e.locate(op.Operand(stored).Type(), in[stored:])
	if !ok || e.packing(p) > 1 {
		return false
	}
	if op.Attr("transpose") != nil {
		layout = "ColumnMajor"
	}
	operands := append(append(ir.List(e.address(p)), in[:stored]...), e.number(ir.I32, op.Attr("leadDimension").Int64()))
	return e.Replace(op, e.Op("spirv.KHR.CooperativeMatrix"+[...]string{"Load", "Store"}[stored], ir.Each(ir.TypesOf(op.Results()), e.convert), operands,
		ir.With("matrix_layout", spirv.Case("coop_matrix_layout_khr", layout))).Results()...)
}

func matrixFunction(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	switch name := shortName(op); name {
	case "subgroup_mma_compute":
		return e.Value("spirv.KHR.CooperativeMatrixMulAdd", t, in...)
	case "subgroup_mma_constant_matrix":
		return e.Value("spirv.CompositeConstruct", t, in...)
	case "subgroup_mma_extract_thread_local", "subgroup_mma_insert_thread_local":
		i, known := op.Operand(len(in) - 1).ConstantInt()
		if known && len(in) == 2 && t == op.Type() && !t.Is(spirv.CoopMatrixName) {
			return spirv.Extract(&e.Builder, in[0], i)
		} else if known && len(in) == 3 && t.Is(spirv.CoopMatrixName) {
			return e.insert(in[0], in[1], i)
		}
	case "subgroup_mma_elementwise":
		kind := entry("addf:FAdd addi:IAdd subf:FSub subi:ISub mulf:FMul divf:FDiv divs:SDiv divu:UDiv negatef:FNegate negates:SNegate extf:FConvert", op.Enum("opType"))
		for i, v := range in {
			if splat := v.From("spirv.CompositeConstruct"); splat != nil && kind == "FMul" {
				return e.Value("spirv.MatrixTimesScalar", t, in[1-i], splat.Operand(0))
			}
		}
		if kind != "" {
			return e.call(kind, t, in)
		}
	}
	return nil
}
