package runner

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/core/num"
	"mlirplay/interp"
)

// Punctuation returns what vector.print writes for "newline", "comma", "open" or "close".
func Punctuation(name string) string {
	switch name {
	case "newline":
		return "\n"
	case "comma":
		return ", "
	case "open":
		return "( "
	case "close":
		return " )"
	}
	return ""
}

// AppendNumber appends a scalar as the runner prints it.
func AppendNumber(text []byte, t *ir.Type, v interp.Value) []byte {
	switch {
	case t.IsFloat():
		return appendFloat(text, v.Float64(t), 'g', defaultPrecision)
	case t.IsComplex():
		width := t.Part().Width()
		bits := v.Number(2 * width)
		text = AppendNumber(append(text, '('), t.Part(), interp.Number(bits.Trunc(width)))
		return append(AppendNumber(append(text, ','), t.Part(), interp.Number(bits.LShr(width).Trunc(width))), ')')
	case t.IsIntOrIndex():
		return v.Number(t.Width()).AppendText(text, t.Width() > 1 && t != ir.Index && t.Sign() != ir.Unsigned)
	}
	panic(interp.Unsupported("printing %v", t))
}

const defaultPrecision = 6

// appendFloat appends v as C's printf does.
func appendFloat(text []byte, v float64, verb byte, precision int) []byte {
	if !math.IsNaN(v) && !math.IsInf(v, 0) {
		return strconv.AppendFloat(text, v, verb, precision, 64)
	}
	if math.Signbit(v) {
		text = append(text, '-')
	}
	if math.IsNaN(v) {
		return append(text, "nan"...)
	}
	return append(text, "inf"...)
}

// numberType returns the type that a function's name ends in, or nil.
func numberType(suffix string) *ir.Type {
	switch suffix {
	case "I8", "I16", "I32", "I64":
		width, _ := strconv.Atoi(suffix[1:])
		return ir.Int(width)
	case "Ind", "U64":
		return ir.Index
	case "C32":
		return ir.Complex(ir.F32)
	case "C64":
		return ir.Complex(ir.F64)
	case "F16", "BF16", "F32", "F64":
		format, _ := num.FormatByName(strings.ToLower(suffix))
		return ir.FloatOf(format)
	}
	return nil
}

func printing(name string) function {
	switch kind := strings.TrimPrefix(name, "print"); name {
	case "printNewline", "printComma", "printOpen", "printClose":
		text := []byte(Punctuation(strings.ToLower(kind)))
		return does(func(c *call) { c.Print(text) })
	case "printI64", "printU64":
		t := numberType(kind)
		return does(func(c *call) { c.Print(AppendNumber(nil, t, interp.Int(c.integer("print of")))) })
	case "printF16", "printBF16", "printF32", "printF64":
		t := numberType(kind)
		return does(func(c *call) { c.Print(AppendNumber(nil, t, c.Defined(c.float(t), "print of"))) })
	case "printFlops":
		return does(func(c *call) {
			flops := c.Defined(c.float(ir.F64), "print of").Float64(ir.F64)
			c.Log(string(appendFloat(nil, flops/1e9, 'f', defaultPrecision)) + " GFLOPS\n")
		})
	case "printString":
		return does(func(c *call) { c.Print(c.text(-1)) })
	case "puts":
		return func(c *call) interp.Value { return c.emit(append(c.text(-1), '\n')) }
	case "putchar":
		return func(c *call) interp.Value {
			character := byte(c.integer("print of"))
			c.Print([]byte{character})
			return interp.Int(int64(character))
		}
	case "printf":
		return printf
	case "fflush":
		return does(func(c *call) { c.Flush() })
	}
	return nil
}

// emit prints text, and returns its length.
func (c *call) emit(text []byte) interp.Value {
	c.Print(text)
	return interp.Int(int64(len(text)))
}

// directive is one conversion in a printf format.
type directive struct {
	flags            string
	width, precision int // precision is negative if absent
	bits             int // of an integer argument
	verb             byte
}

func printf(c *call) interp.Value { return c.printf(string(c.text(-1))) }

func (c *call) printf(format string) interp.Value {
	var text []byte
	for more := true; more; {
		var plain string
		plain, format, more = strings.Cut(format, "%")
		if text = append(text, plain...); more {
			text = append(text, c.convert(c.directive(&format))...)
		}
	}
	return c.emit(text)
}

// directive reads one off the front of format.
func (c *call) directive(format *string) directive {
	const widest = 1 << 16
	span := func(set string) string {
		rest := strings.TrimLeft(*format, set)
		taken := (*format)[:len(*format)-len(rest)]
		*format = rest
		return taken
	}
	number := func() int {
		n, _ := strconv.Atoi(span("0123456789"))
		if span("*") != "" {
			n = int(c.word(32))
		}
		return min(max(n, -widest), widest)
	}
	d := directive{flags: span("-+ #0"), width: number(), precision: -1, bits: 64}
	if d.width < 0 {
		d.flags, d.width = d.flags+"-", -d.width
	}
	if span(".") != "" {
		d.precision = number()
	}
	if size := span("hljzt"); size == "" || size[0] == 'h' {
		d.bits = 32 >> min(len(size), 2)
	}
	if *format == "" {
		panic(c.Undefined("invalid format", "it ends within a conversion"))
	}
	d.verb, *format = (*format)[0], (*format)[1:]
	return d
}

// convert formats the next argument. Go's verbs agree with C's but for the cases here.
func (c *call) convert(d directive) string {
	layout := "%" + d.flags + "*"
	padded := func(text []byte) string {
		padding := strings.Repeat(" ", max(d.width-len(text), 0))
		if strings.Contains(d.flags, "-") {
			return string(text) + padding
		}
		return padding + string(text)
	}
	switch d.verb {
	case '%':
		return "%"
	case 'c':
		return padded([]byte{byte(c.word(32))})
	case 's':
		return padded(c.text(d.precision))
	case 'p':
		return padded(fmt.Appendf(nil, "%#x", uint64(c.word(64))))
	case 'd', 'i', 'u', 'o', 'x', 'X':
		n := num.NewInt(d.bits, c.word(d.bits))
		if d.precision >= 0 {
			layout += "." + strconv.Itoa(d.precision)
		}
		if d.verb == 'd' || d.verb == 'i' {
			return fmt.Sprintf(layout+"d", d.width, n.Int64())
		}
		return fmt.Sprintf(layout+strings.ReplaceAll(string(d.verb), "u", "d"), d.width, n.Uint64())
	case 'e', 'E', 'f', 'F', 'g', 'G':
		v := c.double()
		if d.precision < 0 {
			d.precision = defaultPrecision
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return padded(appendFloat(nil, v, 'g', 0))
		}
		return fmt.Sprintf(layout+".*"+string(d.verb), d.width, d.precision, v)
	}
	panic(interp.Unsupported("the printf conversion %%%c", d.verb))
}
