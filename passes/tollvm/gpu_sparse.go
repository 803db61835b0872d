package tollvm

import (
	"slices"
	"strings"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// sparseCall returns the runtime's function for an op of the sparse library,
// and then its arguments. Each is an operand group, an attribute, or the code
// for the elements of an operand: # as indices, % as data. ^ is built first.
func sparseCall(op *ir.Op) string {
	const product, sparseProduct = " modeA modeB spmatA dnmatB dnmatC computeType", " desc modeA modeB spmatA spmatB spmatC ^computeType"
	switch strings.TrimPrefix(op.Name(), "gpu.") {
	case "create_coo":
		return "CreateCoo rows cols nnz rowIdxs colIdxs values #colIdxs %values"
	case "create_coo_aos":
		return "CreateCooAoS rows cols nnz idxs values #idxs %values"
	case "create_csr":
		return "CreateCsr rows cols nnz rowPos colIdxs values #rowPos #colIdxs %values"
	case "create_csc":
		return "CreateCsc rows cols nnz colPos rowIdxs values #colPos #rowIdxs %values"
	case "create_bsr":
		return "CreateBsr brows bcols bnnz rBlockSize cBlockSize bRowPos bColIdxs values #bRowPos #bColIdxs %values"
	case "create_2to4_spmat":
		return "CusparseLtCreate2To4SpMat rows cols memref %memref"
	case "create_dn_tensor":
		return "Create" + denseKind(op) + " dims memref %memref"
	case "destroy_dn_tensor":
		if create := op.Operand(1).From("gpu.create_dn_tensor"); create != nil {
			return "Destroy" + denseKind(create) + " dnTensor"
		}
	case "destroy_sp_mat":
		return "Destroy" + library(op.Operand(1)) + "SpMat spmat"
	case "spmv_buffer_size":
		return "SpMVBufferSize modeA spmatA dnX dnY computeType"
	case "spmv":
		return "SpMV modeA spmatA dnX dnY computeType buffer"
	case "spmm_buffer_size":
		return library(op.Operand(1)) + "SpMMBufferSize" + product
	case "spmm":
		return library(op.Operand(1)) + "SpMM" + product + " buffers"
	case "sddmm_buffer_size":
		return "SDDMMBufferSize modeA modeB dnmatA dnmatB spmatC computeType"
	case "sddmm":
		return "SDDMM modeA modeB dnmatA dnmatB spmatC ^computeType buffer"
	case "spgemm_create_descr":
		return "SpGEMMCreateDescr"
	case "spgemm_destroy_descr":
		return "SpGEMMDestroyDescr desc"
	case "spgemm_work_estimation_or_compute":
		return "SpGEMM" + [...]string{"WorkEstimation", "Compute"}[op.Attr("kind").EnumValue()] + sparseProduct + " bufferSz buffer"
	case "spgemm_copy":
		return "SpGEMMCopy" + sparseProduct
	case "spmat_get_size":
		return "SpMatGetSize spmat"
	case "set_csr_pointers":
		return "SetCsrPointers spmat positions coordinates values"
	}
	return ""
}

// library returns the part of a function's name that says that a matrix has two of every four elements.
func library(matrix *ir.Value) string {
	if matrix.From("gpu.create_2to4_spmat") != nil {
		return "CuSparseLt"
	}
	return ""
}

func denseKind(create *ir.Op) string {
	if len(create.Group("dims")) != 2 {
		return "DnVec"
	}
	for use := range create.Results()[0].Uses() {
		if user := use.Op(); user.Is("gpu.spmm") && library(user.Input("spmatA")) != "" {
			return "CuSparseLtDnMat"
		}
	}
	return "DnMat"
}

// dataCode returns CUDA's number for a type, or -1.
func dataCode(t *ir.Type) int64 {
	return int64(slices.Index([]string{
		"f32", "f64", "f16", "i8", "complex<f32>", "complex<f64>", "complex<f16>", 10: "i32", 14: "bf16", "complex<bf16>", 20: "i16",
	}, t.String()))
}

// sparseArgs builds the arguments that words name, or returns false if the library lacks a type.
func sparseArgs(e emitter, op *ir.Op, in operands, words []string) (args []*ir.Value, ok bool) {
	ok = true
	code := func(n int64) []*ir.Value { ok = ok && n >= 0; return ir.List(e.Int(ir.I32, n)) }
	lists := make([][]*ir.Value, len(words))
	if i := slices.Index(words, "^computeType"); i >= 0 {
		lists[i] = code(dataCode(op.Attr("computeType").Type()))
	}
	for i, word := range words {
		switch {
		case word[0] == '^':
		case word[0] == '#':
			lists[i] = code(int64(min(3, max(1, op.Input(word[1:]).Type().Elem().Width()/16))))
		case word[0] == '%':
			lists[i] = code(dataCode(op.Input(word[1:]).Type().Elem()))
		case word == "computeType":
			lists[i] = code(dataCode(op.Attr(word).Type()))
		case op.Def.PropIndex(word) >= 0:
			lists[i] = code(op.AttrOrDefault(word).EnumValue())
		default:
			for j, v := range in.Group(word) {
				if op.Group(word)[j].Type().IsMemRef() {
					v = e.Descriptor(v).Allocated()
				}
				lists[i] = append(lists[i], v)
			}
		}
	}
	return slices.Concat(lists...), ok
}

func lowerSparse(e emitter, op *ir.Op, in operands) (results []*ir.Value, ok bool) {
	words := strings.Fields(sparseCall(op))
	if len(words) == 0 {
		return nil, false
	}
	name, stream := words[0], in.At(0)
	if name == "CuSparseLtSpMMBufferSize" {
		words = words[:len(words)-1]
	}
	args, ok := sparseArgs(e, op, in, words[1:])
	if !ok {
		return nil, false
	}
	scratch := func(elem *ir.Type, count int64) *ir.Value {
		return llvm.Alloca(&e.Builder, llvm.Ptr(), elem, e.Index(count), 16)
	}
	var slots []*ir.Value
	switch name {
	case "CusparseLtCreate2To4SpMat", "CreateCuSparseLtDnMat": // the caller has the memory for these handles
		size := int64(44104)
		if name == "CreateCuSparseLtDnMat" {
			size = 11032
		}
		results = ir.List(e.Value("llvm.bitcast", llvm.Ptr(), scratch(ir.I8, size)))
		runtime(e, name, nil, slices.Concat(results, args, ir.List(stream))...)
		return results, true
	case "CuSparseLtSpMM":
		args = slices.Concat(args[2:5], args[6:])
	case "CuSparseLtSpMMBufferSize":
		precision := slices.Index(ir.List(ir.F16, ir.I32), op.Attr("computeType").Type())
		if precision < 0 || len(op.Results()) != 4 {
			return nil, false
		}
		prune := e.Int(ir.I32, op.Operand(1).Op().AttrOrDefault("pruneFlag").EnumValue())
		args = append(args, e.Int(ir.I32, int64(precision)), prune, stream)
		first := scratch(llvm.Ptr(), 3)
		runtime(e, name, nil, append(ir.List(first), args...)...)
		slots = ir.List(first, e.Advance(llvm.Ptr(), first, e.Index(1)), e.Advance(llvm.Ptr(), first, e.Index(2)))
	case "SpMatGetSize":
		first := scratch(ir.I64, 3)
		slots = ir.Each([]int64{0, 1, 2}, func(i int64) *ir.Value { return e.Advance(llvm.Ptr(), first, e.Index(i)) })
		runtime(e, name, nil, slices.Concat(args, slots, ir.List(stream))...)
	}
	switch {
	case slots != nil:
		return ir.Each(slots, func(slot *ir.Value) *ir.Value { return e.Load(ir.I64, slot) }), true
	case len(op.Results()) == 2:
		return ir.List(runtime(e, name, e.Type(op.Results()[0].Type()), append(args, stream)...)), true
	}
	runtime(e, name, nil, append(args, stream)...)
	return nil, len(op.Results()) == 1
}
