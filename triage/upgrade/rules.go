package upgrade

// opRules lists the old forms of every dialect but TOSA. The first row that
// matches wins. A quoted name starts a row for the generic form.
func opRules() []rule {
	const (
		bothTypes   = "wrote both the tensor and the memref type"
		tensorStore = "replaced memref.tensor_store with bufferization.materialize_in_destination"
		extract     = "replaced vector.extractelement with vector.extract"
		insert      = "replaced vector.insertelement with vector.insert"
		splat       = "replaced vector.splat with vector.broadcast"
		position    = "renamed position to static_position"
		transpose   = "replaced vector.flat_transpose with llvm.intr.matrix.transpose"
		pointee     = "moved the element type from the pointer to the op"
		initTensor  = "replaced linalg.init_tensor with tensor.empty"
		mapInit     = "gave linalg.map's body an argument for its init"
		elemwise    = "replaced the linalg.elemwise op with linalg.elementwise"
		transposed  = "replaced the transposed matmul with one that has indexing_maps"
		outputShape = "added output_shape"
	)
	rules := []rule{
		{bothTypes, `bufferization.to_buffer $x $_a : $M`, `bufferization.to_buffer $x $_a : $T to $M`, tensorOfMemRef},
		{bothTypes, `bufferization.to_tensor $x $_a : $M`, `bufferization.to_tensor $x $_a : $M to $T`, tensorOfMemRef},
		{tensorStore, `memref.tensor_store $x, $y : $M`, `bufferization.materialize_in_destination $x in writable $y : ($T, $M) -> ()`, tensorOfMemRef},
		{tensorStore, `"memref.tensor_store"($x, $y)`, `"bufferization.materialize_in_destination"($x, $y) <{writable}>`, nil},
		{"gave memref.assume_alignment a result", `"memref.assume_alignment"($x) $_a : ($M) -> ()`, `"memref.assume_alignment"($x) $_a : ($M) -> $M`, nil},

		{extract, `vector.extractelement $v[$i : $I] : $V`, `vector.extract $v[$i] : $E from $V`, indexAndElement},
		{extract, `vector.extractelement $v[] : $V`, `vector.extract $v[] : $E from $V`, elementOfVector},
		{extract, `"vector.extractelement"($v, $i) : ($V, $I) -> $E`, `vector.extract $v[$i] : $E from $V`, indexAndElement},
		{extract, `"vector.extractelement"($v) : ($V) -> $E`, `vector.extract $v[] : $E from $V`, nil},
		{insert, `vector.insertelement $x, $v[$i : $I] : $V`, `vector.insert $x, $v[$i] : $E into $V`, indexAndElement},
		{insert, `vector.insertelement $x, $v[] : $V`, `vector.insert $x, $v[] : $E into $V`, elementOfVector},
		{insert, `"vector.insertelement"($x, $v, $i) : ($E, $V, $I) -> $V`, `vector.insert $x, $v[$i] : $E into $V`, indexAndElement},
		{insert, `"vector.insertelement"($x, $v) : ($E, $V) -> $V`, `vector.insert $x, $v[] : $E into $V`, nil},
		{splat, `vector.splat $x $_a : $V`, `vector.broadcast $x $_a : $E to $V`, elementOfVector},
		{splat, `"vector.splat"`, `"vector.broadcast"`, nil},
		{"wrote the result type of vector.extract", `vector.extract $v[$_p] $_a : $V`, `vector.extract $v[$_p] $_a : $E from $V`, extractedType},
		{position, `"vector.extract"($v) {position = [$_p]} : ($V) -> $E`, `vector.extract $v[$_p] : $E from $V`, plainPosition},
		{position, `"vector.insert"($x, $v) {position = [$_p]} : ($E, $V) -> $V`, `vector.insert $x, $v[$_p] : $E into $V`, plainPosition},
		{transpose, `vector.flat_transpose $x $_a : $V -> $R`, `llvm.intr.matrix.transpose $x $_a : $V into $R`, nil},
		{transpose, `"vector.flat_transpose"`, `"llvm.intr.matrix.transpose"`, nil},

		{pointee, `llvm.load $_a : $P`, `llvm.load $_a : $P -> $E`, pointeeType},
		{pointee, `llvm.store $_a : $P`, `llvm.store $_a : $E, $P`, pointeeType},
		{pointee, `llvm.getelementptr $_a : ($P $_b) -> $R`, `llvm.getelementptr $_a : ($P$_b) -> $R, $E`, pointeeType},
		{pointee, `"llvm.alloca"($x) $_a : $T -> $P`, `"llvm.alloca"($x) $_a : $T -> $P`, pointeeAttribute},
		{pointee, `"llvm.getelementptr"($_x) $_a : ($P $_b)`, `"llvm.getelementptr"($_x) $_a : ($P$_b)`, pointeeAttribute},

		{initTensor, `linalg.init_tensor [$_s] : $T`, `tensor.empty($_s) : $T`, dynamicSizes},
		{initTensor, `"linalg.init_tensor"($_s) $_a : $S -> $T`, `tensor.empty($_s) : $T`, nil},
		{mapInit, `linalg.map ins($_i : $_t) outs($o : $O) $_a ($_b)`, `linalg.map ins($_i : $_t) outs($o : $O) $_a ($_b)`, initArgument},
		{mapInit, `linalg.map outs($o : $O) $_a ($_b)`, `linalg.map outs($o : $O) $_a ($_b)`, initArgument},
		{mapInit, `"linalg.map"($_x) $_a ({ ^bb0($_b)`, `"linalg.map"($_x) $_a ({ ^bb0($_b)`, genericInitArgument},
		{elemwise, `linalg.elemwise_unary $_a ins($_i : $_t) outs($o : $O)`, `linalg.elementwise $_a ins($_i : $_t) outs($o : $O)`, elementwiseKind},
		{elemwise, `linalg.elemwise_binary $_a ins($_i : $_t) outs($o : $O)`, `linalg.elementwise $_a ins($_i : $_t) outs($o : $O)`, elementwiseKind},
		{"cast linalg.fill's value to the element type", `linalg.fill $_a ins($x : $S) outs($o : $O)`, `linalg.fill $_a ins($x : $S) outs($o : $O)`, castFillValue},

		{outputShape, `tensor.expand_shape $x [$_g] $_a : $S into $R`, `tensor.expand_shape $x [$_g] output_shape [$_s] $_a : $S into $R`, expandedSizes},
		{outputShape, `memref.expand_shape $x [$_g] $_a : $S into $R`, `memref.expand_shape $x [$_g] output_shape [$_s] $_a : $S into $R`, expandedSizes},
		{outputShape, `"tensor.expand_shape"($x) {reassociation = [$_g]} : ($S) -> $R`, `tensor.expand_shape $x [$_g] output_shape [$_s] : $S into $R`, expandedSizes},
		{outputShape, `"memref.expand_shape"($x) {reassociation = [$_g]} : ($S) -> $R`, `memref.expand_shape $x [$_g] output_shape [$_s] : $S into $R`, expandedSizes},

		{"put a comma before gpu.printf's arguments", `gpu.printf $_f : $T`, `gpu.printf $_f : $T`, printfComma},
		{"wrote out the line break that a bare vector.print stands for", `vector.print`, `vector.print punctuation <newline>`, beforeResults},
	}
	for _, op := range [...]struct{ old, new, dims, lhs, rhs, out string }{
		{"matmul_transpose_a", "matmul", "m, n, k", "k, m", "k, n", "m, n"},
		{"matmul_transpose_b", "matmul", "m, n, k", "m, k", "n, k", "m, n"},
		{"batch_matmul_transpose_a", "batch_matmul", "b, m, n, k", "b, k, m", "b, k, n", "b, m, n"},
		{"batch_matmul_transpose_b", "batch_matmul", "b, m, n, k", "b, m, k", "b, n, k", "b, m, n"},
	} {
		maps := "indexing_maps = [" + commas([]string{affineMap(op.dims, op.lhs), affineMap(op.dims, op.rhs), affineMap(op.dims, op.out)}) + "]"
		rules = append(rules,
			rule{transposed, "linalg." + op.old, "linalg." + op.new + " " + maps, nil},
			rule{transposed, `"linalg.` + op.old + `"($_x) <{`, `"linalg.` + op.new + `"($_x) <{` + maps + ", ", nil})
	}
	return rules
}

func affineMap(dims, results string) string {
	return "affine_map<(" + dims + ") -> (" + results + ")>"
}
