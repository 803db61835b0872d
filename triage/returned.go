package triage

import (
	"fmt"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
)

const (
	// mostSpelt is the longest splat that is written out element by element.
	mostSpelt = 1 << 16
	// mostShown bounds Run.Results.
	mostShown = 16
)

// takeResults writes what a function returned and what it left in its arguments, a line each.
func (o *outcome) takeResults(result interp.Result, output *strings.Builder, show bool) (err error) {
	defer diag.Catch(&err)
	for i, datum := range append(result.Values, result.Args...) {
		name := fmt.Sprint("result ", i+1)
		if arg := i - len(result.Values); arg >= 0 && !datum.Type.IsMemRef() {
			continue
		} else if arg >= 0 {
			name = fmt.Sprint("argument ", arg+1, ", afterwards")
		}
		if show && len(o.results) < mostShown {
			held := heldIn(datum)
			held.Name, o.results = name, append(o.results, held)
		}
		literal := datum.Literal()
		if literal == nil {
			return diag.New(diag.Unsupported, 0, "a result of type %v cannot be compared", datum.Type)
		}
		output.Write(append(appendNumbers(nil, literal), '\n'))
	}
	return nil
}

// appendNumbers spells every element in decimal, so that floats can be compared by size.
func appendNumbers(text []byte, literal *ir.Attr) []byte {
	parts := literal.Elems()
	switch {
	case literal.Kind() == ir.FloatAttr:
		return append(text, strings.ToLower(strconv.FormatFloat(literal.Float().Float64(), 'e', 6, 64))...)
	case literal.Kind() == ir.IntegerAttr:
		return literal.Int().AppendText(text, literal.Type().Sign() != ir.Unsigned && literal.Type() != ir.I1)
	case literal.IsSplat() && literal.Type().NumElements() > mostSpelt:
		return appendNumbers(append(text, "all "...), literal.At(0))
	case literal.IsElements():
		parts = make([]*ir.Attr, literal.Type().NumElements())
		for i := range parts {
			parts[i] = literal.At(i)
		}
	}
	text = append(text, '[')
	for i, part := range parts {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = appendNumbers(text, part)
	}
	return append(text, ']')
}
