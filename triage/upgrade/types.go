package upgrade

import "strings"

// rewriteType upgrades the type that starts at token i.
func rewriteType(r *round, i int) {
	switch word := r.at(i); {
	case r.isTypedPointer(i):
		text := word
		if parts := r.items(i + 1); len(parts) > 1 {
			text += "<" + parts[1] + ">"
		}
		r.change(i, r.skip(i+1), text, "made a typed pointer opaque")
	case (word == "!llvm.vec" || word == "vec") && r.opens(i+1, "<"):
		rewriteLLVMVector(r, i)
	case word == "offset" && r.at(i-1) == "," && r.at(i+1) == ":":
		rewriteStrides(r, i)
	}
}

// isTypedPointer tells `!llvm.ptr<i8>` from `!llvm.ptr<1>`, which names an address space.
func (s *stream) isTypedPointer(i int) bool {
	return (s.at(i) == "!llvm.ptr" || s.at(i) == "ptr") && s.opens(i+1, "<") &&
		s.is(i+2, wordToken) && !strings.ContainsAny(s.at(i + 2)[:1], "0123456789#")
}

// withLLVMPrefix restores the prefix that a type may omit inside another LLVM type.
func withLLVMPrefix(t string) string {
	switch name, _, _ := strings.Cut(t, "<"); name {
	case "ptr", "struct", "array", "vec", "func", "ppc_fp128":
		return "!llvm." + t
	}
	return t
}

// rewriteLLVMVector changes only what comes before the element type, which may need upgrading too.
func rewriteLLVMVector(r *round, i int) {
	size, elem := r.at(i+2), i+4
	if size == "?" {
		size, elem = "["+r.at(i+4)+"]", i+6
	}
	if r.at(elem-1) != "x" || elem >= r.skip(i+1)-1 {
		return
	}
	head := "vector<" + size + "x" + strings.TrimSuffix(withLLVMPrefix(r.at(elem)), r.at(elem))
	r.list(i, "replaced !llvm.vec with the builtin vector", r.span(i, r.skip(i+1)), head+r.span(elem, r.skip(i+1)))
	r.edits = append(r.edits, edit{start: int(r.tokens[i].start), end: int(r.tokens[elem].start), text: head})
}

func rewriteStrides(r *round, i int) {
	m := &match{round: r, holes: map[string]string{}, next: i}
	if m.lay(tokenize("offset: $_o, strides: [$_s]")) {
		r.change(i, m.next, m.fill("strided<[$_s], offset: $_o>"), "wrote the layout as strided<...>")
	}
}
