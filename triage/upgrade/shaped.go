package upgrade

import (
	"cmp"
	"strconv"
	"strings"
)

// shaped is a tensor, memref or vector type as text. Any other type has only an elem.
type shaped struct {
	dims []string
	elem string
	// ranked is false for a scalar too.
	ranked   bool
	unranked bool
}

func (r *round) shapeOf(t string) shaped {
	t = r.resolve(t)
	name, _, _ := strings.Cut(t, "<")
	parts := tokenize(t).items(1)
	if name != "tensor" && name != "memref" && name != "vector" || len(parts) == 0 {
		return shaped{elem: t}
	}
	var s shaped
	for s.elem = parts[0]; s.elem != "" && strings.IndexByte("0123456789?*[", s.elem[0]) >= 0; {
		dim, rest, _ := strings.Cut(s.elem, "x")
		s.dims, s.elem = append(s.dims, strings.TrimSpace(dim)), strings.TrimSpace(rest)
	}
	s.unranked = len(s.dims) == 1 && s.dims[0] == "*"
	s.ranked, s.elem = !s.unranked, r.resolve(s.elem)
	return s
}

// resolve looks through a type alias.
func (r *round) resolve(t string) string {
	if !strings.HasPrefix(t, "!") || strings.Contains(t, ".") {
		return t
	}
	if r.aliases == nil {
		r.aliases = map[string]string{}
		for i := 0; i < len(r.tokens); i = r.skip(i) {
			if r.at(i)[0] == '!' && r.at(i+1) == "=" {
				r.aliases[r.at(i)] = r.span(i+2, r.skipType(i+2))
			}
		}
	}
	return cmp.Or(r.aliases[t], t)
}

// as spells the shape and element type as a tensor, memref or vector.
func (s shaped) as(kind string) string {
	return kind + "<" + strings.Join(append(s.dims[:len(s.dims):len(s.dims)], s.elem), "x") + ">"
}

// storage returns the type that holds an element, which differs for a quantized one.
func (s shaped) storage() string {
	if !strings.HasPrefix(s.elem, "!quant.") {
		return s.elem
	}
	return "i" + strings.TrimLeft(tokenize(s.elem).at(2), "iu")
}

func isFloat(t string) bool { return strings.HasPrefix(t, "f") || t == "bf16" || t == "tf32" }

// widthOf returns the bits of an integer or float type, or 0.
func widthOf(t string) int {
	digits := strings.TrimLeft(t, "bfistu")
	digits, _, _ = strings.Cut(digits, "E")
	width, _ := strconv.Atoi(digits)
	return width
}

// numbersIn lists the numbers of `array<i64: 1, 2>`, `[1, 2]` or `dense<[[1], [2]]>`.
func numbersIn(attr string) []string {
	attr = strings.TrimSpace(attr)
	if rest, ok := strings.CutPrefix(attr, "array<"); ok {
		_, attr, _ = strings.Cut(rest, ":")
	}
	attr, _, _ = strings.Cut(strings.TrimPrefix(attr, "dense<"), ">")
	numbers := strings.FieldsFunc(attr, func(c rune) bool { return strings.ContainsRune("[],", c) })
	kept := numbers[:0]
	for _, number := range numbers {
		if number = literalOf(number); number != "" {
			kept = append(kept, number)
		}
	}
	return kept
}

// literalOf drops the type from `1 : i64`.
func literalOf(attr string) string {
	literal, _, _ := strings.Cut(attr, ":")
	return strings.TrimSpace(literal)
}

func denseArray(elem string, numbers []string) string {
	if len(numbers) == 0 {
		return "array<" + elem + ">"
	}
	return "array<" + elem + ": " + strings.Join(numbers, ", ") + ">"
}

func commas(items []string) string { return strings.Join(items, ", ") }
