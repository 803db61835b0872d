package own

import (
	"io"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/all"
	"mlirplay/triage"
)

// trialLimits keep a run on made-up values short, since nobody asked for it.
var trialLimits = interp.Limits{Steps: 2_000_000, Memory: 16 << 20}

// entryLimits end an endless loop within seconds. The command run allows more.
var entryLimits = interp.Limits{Steps: 1_000_000_000}

// mostSpelt is the longest splat that is written out element by element.
const mostSpelt = 1 << 16

// Interpreter runs programs in the reference interpreter.
type Interpreter struct{}

// Run implements triage.Runner.
func (Interpreter) Run(module *ir.Op, call triage.Call, output io.Writer) (err error) {
	defer diag.Catch(&err)
	options := interp.Options{Entry: call.Function, Signature: call.Signature, Result: "void", Output: output, Limits: entryLimits}
	if call.Seed != 0 {
		options.Seed, options.MakeUpArgs, options.Limits = call.Seed, true, trialLimits
	}
	result, err := all.Run(module, options)
	if err != nil {
		// The advice names a flag of the command run.
		stop := *diag.From(err)
		stop.Message, _, _ = strings.Cut(stop.Message, "; raise the limit")
		return &stop
	}
	shown := result.Values
	for _, arg := range result.Args {
		if arg.Type.IsMemRef() {
			shown = append(shown, arg)
		}
	}
	for _, datum := range shown {
		literal := datum.Literal()
		if literal == nil {
			return diag.New(diag.Unsupported, 0, "a result of type %v cannot be compared", datum.Type)
		}
		if _, err := output.Write(append(appendNumbers(nil, literal), '\n')); err != nil {
			return err
		}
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
