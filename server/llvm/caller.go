package llvm

import (
	"fmt"
	"strings"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

const (
	mainName = "mlirplay_main"
	// marker stands on both sides of the numbers that call.finish reads, amid the program's own output.
	marker = "\x01mlirplay: returned\n"
)

// writer builds the text of the function that lli calls.
type writer struct {
	globals, body strings.Builder
	values        int
}

func (w *writer) do(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func (w *writer) name() string {
	w.values++
	return fmt.Sprint("%", w.values)
}

func (w *writer) value(format string, args ...any) string {
	name := w.name()
	w.do("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (c *call) mainText() string {
	var w writer
	params, results := iface.Signature(c.entry)
	args, names := make([]string, len(params)), make([]string, len(results))
	for i, t := range params {
		args[i] = w.argument(c.args[i], t)
	}
	for i := range names {
		names[i] = w.name()
	}
	if len(names) > 0 {
		w.do("%s =", strings.Join(names, ", "))
	}
	w.do("%s.call %s(%s) : (%s) -> (%s)", ir.DialectOf(c.entry.Name()), ir.SymbolRef(c.entry.SymbolName()), strings.Join(args, ", "), list(params), list(results))
	w.do("vector.print str %s", ir.String(marker))
	for i, t := range results {
		w.print(names[i], t)
	}
	for i, t := range params {
		if c.params[i].IsMemRef() {
			w.print(args[i], t)
		}
	}
	w.do("vector.print str %s", ir.String(marker))
	w.do("return %s : i32", w.value("arith.constant 0 : i32"))
	return fmt.Sprintf("%sfunc.func @%s() -> i32 {\n%s}", &w.globals, mainName, &w.body)
}

// argument keeps each in a global, which takes any type of element and may be written to.
func (w *writer) argument(literal *ir.Attr, t *ir.Type) string {
	shape, data := "", literal.String()
	if end := strings.LastIndex(data, " : "); end >= 0 {
		data = data[:end]
	}
	if t.IsShaped() {
		for _, size := range literal.Type().Shape() {
			shape += fmt.Sprint(size, "x")
		}
	} else {
		data = "dense<" + data + ">"
	}
	shape += t.Elem().String()
	global := fmt.Sprint("@mlirplay_argument_", w.values)
	fmt.Fprintf(&w.globals, "memref.global \"private\" %s : memref<%s> = %s\n", global, shape, data)
	buffer := w.value("memref.get_global %s : memref<%s>", global, shape)
	switch {
	case t.IsMemRef():
		return w.value("memref.cast %s : memref<%s> to %v", buffer, shape, t)
	case t.IsTensor():
		tensor := w.value("bufferization.to_tensor %s restrict : memref<%s> to tensor<%[2]s>", buffer, shape)
		return w.value("tensor.cast %s : tensor<%s> to %v", tensor, shape, t)
	}
	return w.value("memref.load %s[] : memref<%s>", buffer, shape)
}

// print writes a value's sizes, and then its elements.
func (w *writer) print(value string, t *ir.Type) {
	if !t.IsShaped() {
		w.printBits(value, t)
		return
	}
	dialect, read := "tensor", "extract"
	if t.IsMemRef() {
		dialect, read = "memref", "load"
	}
	zero, one := w.value("arith.constant 0 : index"), w.value("arith.constant 1 : index")
	sizes, indices := make([]string, t.Rank()), make([]string, t.Rank())
	for i := range sizes {
		sizes[i] = w.value("%s.dim %s, %s : %v", dialect, value, w.value("arith.constant %d : index", i), t)
		w.printBits(sizes[i], ir.Index)
	}
	for i, size := range sizes {
		indices[i] = w.name()
		w.do("scf.for %s = %s to %s step %s {", indices[i], zero, size, one)
	}
	w.printBits(w.value("%s.%s %s[%s] : %v", dialect, read, value, strings.Join(indices, ", "), t), t.Elem())
	w.do("%s", strings.Repeat("}", len(sizes)))
}

func (w *writer) printBits(value string, t *ir.Type) {
	width := 64
	if t != ir.Index {
		width = t.Width()
	}
	switch {
	case t == ir.Index:
		value = w.value("arith.index_cast %s : index to i64", value)
	case t.IsFloat():
		value = w.value("arith.bitcast %s : %v to i%d", value, t, width)
	case t.Sign() != ir.Signless:
		value = w.value("builtin.unrealized_conversion_cast %s : %v to i%d", value, t, width)
	}
	if width < 64 {
		value = w.value("arith.%s %s : i%d to i64", map[bool]string{false: "extui", true: "extsi"}[isSigned(t)], value, width)
	}
	w.do("vector.print %s : i64", value)
}
