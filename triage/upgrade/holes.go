package upgrade

import (
	"slices"
	"strconv"
	"strings"
)

// This file holds the functions that complete the rows of opRules.

func tensorOfMemRef(m *match) bool {
	return !m.before("to") && m.set("$T", m.shape("$M").as("tensor"))
}

func elementOfVector(m *match) bool { return m.set("$E", m.shape("$V").elem) }

// indexAndElement casts a position without its sign, as LLVM reads one.
func indexAndElement(m *match) bool {
	if m.holes["$I"] != "index" {
		m.set("$i", m.add("index", m.fill("arith.index_castui $i : $I to index")))
	}
	return elementOfVector(m)
}

func plainPosition(m *match) bool { return m.set("$_p", commas(numbersIn(m.holes["$_p"]))) }

func extractedType(m *match) bool {
	source, depth := m.shape("$V"), len(splitList(m.holes["$_p"]))
	if m.before("from") || !source.ranked || depth > len(source.dims) {
		return false
	}
	plainPosition(m)
	if source.dims = source.dims[depth:]; len(source.dims) == 0 {
		return m.set("$E", source.elem)
	}
	return m.set("$E", source.as("vector"))
}

func pointeeType(m *match) bool {
	pointer := tokenize(m.resolve(m.holes["$P"]))
	if m.before("->") && m.holes["$_b"] == "" || m.before(",") || !pointer.isTypedPointer(0) {
		return false
	}
	return m.set("$E", withLLVMPrefix(pointer.items(1)[0]))
}

func pointeeAttribute(m *match) bool {
	pointer := tokenize(m.resolve(m.holes["$P"]))
	if !pointer.isTypedPointer(0) {
		return false
	}
	attr, attrs := "elem_type = "+withLLVMPrefix(pointer.items(1)[0]), m.holes["$_a"]
	if before, after, found := strings.Cut(attrs, "{"); found {
		return m.set("$_a", before+"{"+attr+", "+after)
	}
	return m.set("$_a", "{"+attr+"}")
}

func dynamicSizes(m *match) bool {
	sizes := slices.DeleteFunc(splitList(m.holes["$_s"]), func(size string) bool { return !strings.HasPrefix(size, "%") })
	return m.set("$_s", commas(sizes))
}

func initArgument(m *match) bool {
	// In the short form, the brackets that matched are those of a later op.
	if rest := m.holes["$_a"]; rest != "" && !strings.HasPrefix(rest, "{") || !m.before("{") {
		return false
	}
	return appendInit(m, len(splitList(m.holes["$_i"])), m.holes["$O"])
}

func genericInitArgument(m *match) bool {
	signature := m.next
	for signature > 0 && (m.at(signature) != "(" || m.skip(signature) <= m.next) {
		signature--
	}
	types := m.items(m.skip(signature) + 1)
	return len(types) > 0 && appendInit(m, len(types)-1, types[len(types)-1])
}

func appendInit(m *match, inputs int, init string) bool {
	args := splitList(m.holes["$_b"])
	return len(args) == inputs && m.set("$_b", commas(append(args, m.fresh("init")+": "+m.shapeOf(init).elem)))
}

// elementwiseKind refuses operands that the old op would have cast.
func elementwiseKind(m *match) bool {
	out, inputs := m.shape("$O"), splitList(m.holes["$_t"])
	kind := [...]string{"exp", "add"}[(len(inputs)+1)%2]
	if _, rest, found := strings.Cut(m.holes["$_a"], "ary_fn<"); found {
		kind, _, _ = strings.Cut(rest, ">")
	}
	dims := make([]string, len(out.dims))
	for i := range dims {
		dims[i] = "d" + strconv.Itoa(i)
	}
	identity, maps, broadcasts := affineMap(commas(dims), commas(dims)), "", false
	for _, input := range inputs {
		switch in := m.shapeOf(input); {
		case in.elem != out.elem:
			return false
		case len(in.dims) < len(dims):
			maps, broadcasts = maps+affineMap(commas(dims), "")+", ", true
		default:
			maps += identity + ", "
		}
	}
	attrs := "kind=#linalg.elementwise_kind<" + kind + ">"
	if broadcasts {
		attrs += " indexing_maps = [" + maps + identity + "]"
	}
	return m.set("$_a", attrs)
}

// castFillValue writes out the signed cast that linalg.fill used to make itself.
func castFillValue(m *match) bool {
	from, to := m.resolve(m.holes["$S"]), m.shape("$O").elem
	cast := signedCast(from, to)
	if from == to || cast == "" {
		return false
	}
	return m.set("$x", m.add("value", "arith."+cast+m.fill(" $x : $S to ")+to)) && m.set("$S", to)
}

func signedCast(from, to string) string {
	isInt := func(t string) bool { return strings.HasPrefix(t, "i") && widthOf(t) > 0 }
	widens, narrows := widthOf(from) < widthOf(to), widthOf(from) > widthOf(to)
	switch {
	case from == "index" && isInt(to) || isInt(from) && to == "index":
		return "index_cast"
	case isInt(from) && isFloat(to):
		return "sitofp"
	case isFloat(from) && isInt(to):
		return "fptosi"
	case isInt(from) && isInt(to) && widens:
		return "extsi"
	case isInt(from) && isInt(to):
		return "trunci"
	case isFloat(from) && isFloat(to) && widens:
		return "extf"
	case isFloat(from) && isFloat(to) && narrows:
		return "truncf"
	}
	return ""
}

// expandedSizes works out each dynamic size from the source's. The old op
// allowed only one in a group.
func expandedSizes(m *match) bool {
	if strings.Contains(m.holes["$_a"], "output_shape") {
		return false
	}
	sizes := slices.Clone(m.shape("$R").dims)
	dialect, _, _ := strings.Cut(m.resolve(m.holes["$S"]), "<")
	for source, group := range splitList(m.holes["$_g"]) {
		dynamic, known := -1, 1
		for _, number := range numbersIn(group) {
			dim, err := strconv.Atoi(number)
			if err != nil || dim < 0 || dim >= len(sizes) || sizes[dim] == "?" && dynamic >= 0 {
				return false
			}
			if size, err := strconv.Atoi(sizes[dim]); err == nil {
				known *= size
			} else {
				dynamic = dim
			}
		}
		if dynamic >= 0 {
			size := m.add("size", dialect+m.fill(".dim $x, ")+m.index(source)+m.fill(" : $S"))
			sizes[dynamic] = m.add("size", "arith.divui "+size+", "+m.index(known)+" : index")
		}
	}
	return m.set("$_s", commas(sizes))
}

func (m *match) index(value int) string {
	return m.add("c", "arith.constant "+strconv.Itoa(value)+" : index")
}

func printfComma(m *match) bool {
	args := tokenize(m.holes["$_f"])
	first := 1
	if args.opens(first, "{") {
		first = args.skip(first)
	}
	// Without arguments, what follows the format is the next op's result.
	for i := first; i < len(args.tokens); i++ {
		if !args.is(i, valueToken) && args.at(i) != "," {
			return false
		}
	}
	return args.is(first, valueToken) && m.set("$_f", args.span(0, first)+", "+args.span(first, len(args.tokens)))
}

// beforeResults accepts a match that the next op's results follow. MLIR prints a
// vector.print with nothing after it, and then takes those results for its operand.
func beforeResults(m *match) bool {
	after := m.next + 1
	if m.at(after) == ":" {
		after += 2
	}
	return m.is(m.next, valueToken) && (m.at(after) == "=" || m.at(after) == ",")
}
