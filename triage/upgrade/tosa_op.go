package upgrade

import (
	"slices"
	"strconv"
	"strings"
)

// tosaOp is a TOSA op without regions, taken apart. All of them share one
// syntax, so a rule need not care whether it was written in generic form.
type tosaOp struct {
	*round
	name       string
	generic    bool
	properties bool // whether the attributes stood in <{...}>
	operands   []string
	attrs      []attribute
	types      []string
	result     string
	// added holds the ops to put first.
	added []string
}

type attribute struct{ name, value string }

// readTosa also returns the token after the op.
func (r *round) readTosa(i int) (op *tosaOp, end int, ok bool) {
	op = &tosaOp{round: r, name: r.opName(i), generic: r.is(i, stringToken)}
	if i++; op.generic {
		op.operands, i = r.items(i), r.skip(i)
	}
	for ; !op.generic && (r.is(i, valueToken) || r.at(i) == ","); i++ {
		if r.at(i) != "," {
			op.operands = append(op.operands, r.at(i))
		}
	}
	if op.properties = r.opens(i, "<") && r.opens(i+1, "{"); op.properties {
		op.readAttributes(i + 1)
		i = r.skip(i)
	}
	if r.opens(i, "{") {
		op.readAttributes(i)
		i = r.skip(i)
	}
	arrow := r.skip(i + 1)
	if r.at(i) != ":" || !r.opens(i+1, "(") || r.at(arrow) != "->" {
		return nil, 0, false
	}
	end = r.skipType(arrow + 1)
	op.types, op.result = r.items(i+1), r.span(arrow+1, end)
	return op, end, len(op.types) == len(op.operands) && op.result != ""
}

func (op *tosaOp) readAttributes(brace int) {
	for _, item := range op.items(brace) {
		name, value, _ := strings.Cut(item, "=")
		op.attrs = append(op.attrs, attribute{strings.Trim(name, "\" \t\n"), strings.TrimSpace(value)})
	}
}

// String writes the op from its name on.
func (op *tosaOp) String() string {
	var entries []string
	for _, attr := range op.attrs {
		entries = append(entries, strings.TrimSuffix(attr.name+" = "+attr.value, " = "))
	}
	text := op.name + " " + commas(op.operands)
	if op.generic {
		text = `"` + op.name + `"(` + commas(op.operands) + ")"
	}
	if len(entries) > 0 && op.properties {
		text += " <{" + commas(entries) + "}>"
	} else if len(entries) > 0 {
		text += " {" + commas(entries) + "}"
	}
	return text + " : (" + commas(op.types) + ") -> " + op.result
}

func (op *tosaOp) find(name string) int {
	return slices.IndexFunc(op.attrs, func(attr attribute) bool { return attr.name == name })
}

func (op *tosaOp) has(name string) bool { return op.find(name) >= 0 }

// attr returns the text of an attribute, or "".
func (op *tosaOp) attr(name string) string {
	if i := op.find(name); i >= 0 {
		return op.attrs[i].value
	}
	return ""
}

// take is attr, and removes the attribute.
func (op *tosaOp) take(name string) string {
	value := op.attr(name)
	op.attrs = slices.DeleteFunc(op.attrs, func(attr attribute) bool { return attr.name == name })
	return value
}

func (op *tosaOp) set(name, value string) {
	if i := op.find(name); i >= 0 {
		op.attrs[i].value = value
	} else {
		op.attrs = append(op.attrs, attribute{name, value})
	}
}

func (op *tosaOp) input(i int) shaped { return op.shapeOf(op.types[i]) }

// add puts an op before this one, and returns its result.
func (op *tosaOp) add(role, text string) string {
	name := op.fresh(role)
	op.added = append(op.added, name+" = "+text)
	return name
}

// appendConst appends an operand that is a list of numbers.
func (op *tosaOp) appendConst(role, elem string, numbers ...string) {
	t, values := "tensor<"+strconv.Itoa(len(numbers))+"x"+elem+">", "["+commas(numbers)+"]"
	if len(numbers) == 1 {
		values = numbers[0]
	}
	if isFloat(elem) && !strings.Contains(values, ".") {
		values += ".0"
	}
	op.operands = append(op.operands, op.add(role, `"tosa.const"() <{values = dense<`+values+"> : "+t+"}> : () -> "+t))
	op.types = append(op.types, t)
}

// constShape adds a tosa.const_shape, and returns its result and its type.
func (op *tosaOp) constShape(role string, numbers []string) (value, t string) {
	rank, values := strconv.Itoa(len(numbers)), ""
	if len(numbers) > 0 {
		values = "[" + commas(numbers) + "]"
	}
	t = "!tosa.shape<" + rank + ">"
	return op.add(role, "tosa.const_shape {values = dense<"+values+"> : tensor<"+rank+"xindex>} : () -> "+t), t
}

func (op *tosaOp) appendShape(role string, numbers []string) {
	value, t := op.constShape(role, numbers)
	op.operands, op.types = append(op.operands, value), append(op.types, t)
}

// reshape gives operand i more dimensions, of size 1, in front.
func (op *tosaOp) reshape(i, rank int) {
	to := op.input(i)
	to.dims = append(slices.Repeat([]string{"1"}, rank-len(to.dims)), to.dims...)
	sizes := slices.Clone(to.dims)
	if dynamic := slices.Index(sizes, "?"); dynamic >= 0 {
		sizes[dynamic] = "-1"
	}
	shape, shapeType := op.constShape("shape", sizes)
	reshaped := to.as("tensor")
	op.operands[i] = op.add("reshaped", "tosa.reshape "+op.operands[i]+", "+shape+" : ("+op.types[i]+", "+shapeType+") -> "+reshaped)
	op.types[i] = reshaped
}

// constantOperand returns the count numbers of the constant that is operand i, or nil.
func (op *tosaOp) constantOperand(i, count int) []string {
	at, ok := op.defined[op.operands[i]]
	if name := op.opName(at); !ok || name != "tosa.const" && name != "arith.constant" {
		return nil
	}
	for end := at + 12; at < end; at++ {
		if op.at(at) == "dense" && op.opens(at+1, "<") && !op.is(at+2, stringToken) {
			numbers := numbersIn(op.span(at, op.skip(at+1)))
			if len(numbers) == 1 {
				numbers = slices.Repeat(numbers, count)
			}
			return numbers
		}
	}
	return nil
}
