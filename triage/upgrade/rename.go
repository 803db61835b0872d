package upgrade

import "strings"

// newOpName returns today's name of an op that has changed in nothing else, or "".
func newOpName(old string) string {
	switch old {
	case "tosa.div", "tosa.int_div":
		return "tosa.intdiv"
	case "tosa.reduce_prod":
		return "tosa.reduce_product"
	case "arith.maxf":
		return "arith.maximumf"
	case "arith.minf":
		return "arith.minimumf"
	case "bufferization.to_memref":
		return "bufferization.to_buffer"
	case "builtin.func":
		return "func.func"
	case "llvm.mlir.null":
		return "llvm.mlir.zero"
	case "scf.foreach_thread":
		return "scf.forall"
	case "scf.foreach_thread.perform_concurrently":
		return "scf.forall.in_parallel"
	case "tensor.pack":
		return "linalg.pack"
	case "tensor.unpack":
		return "linalg.unpack"
	case "vector.matrix_multiply":
		return "llvm.intr.matrix.multiply"
	}
	return ""
}

// renameOp also renames the other words that stand alone.
func renameOp(r *round, i int) {
	old := r.opName(i)
	var name string
	switch word, before := r.at(i), r.at(i-1); {
	case strings.HasPrefix(strings.TrimLeft(word, "!#"), "spv.") || strings.HasPrefix(old, "spv."):
		old = strings.Trim(word, `"`)
		name = strings.Replace(old, "spv.", "spirv.", 1)
	case word == "func" && (strings.HasPrefix(r.at(i+1), "@") || r.at(i+1) == "private" && strings.HasPrefix(r.at(i+2), "@")) && !r.followsOnLine(i):
		name = "func.func"
	case (word == "maxf" || word == "minf") && before == "<" && r.at(i+1) == ">":
		// A vector reduction of this kind passed over NaNs, unlike the arith op.
		name = word[:3] + "numf"
	case (word == "maxf" || word == "minf") && before == "memref.atomic_rmw":
		name = word[:3] + "imumf"
	default:
		name = newOpName(old)
	}
	if name != "" {
		r.change(i, i+1, strings.Replace(r.at(i), old, name, 1), "renamed "+old+" to "+name)
	}
}

// followsOnLine reports whether token i goes on from a word on the same line.
func (r *round) followsOnLine(i int) bool {
	return r.is(i-1, wordToken) && !strings.Contains(r.span(i-1, i+1), "\n")
}
