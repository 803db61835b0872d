package vector

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/runner"
)

func printVector(f *interp.Frame, op *ir.Op) {
	if literal := op.Attr("stringLiteral"); literal != nil {
		f.Print([]byte(literal.Text()))
		return
	}
	var text []byte
	if len(op.Operands()) > 0 {
		f.ExposeOperand(0, "print of")
		if t := op.Operand(0).Type(); t.IsVector() {
			text = appendVector(text, f.Array(0))
		} else {
			text = runner.AppendNumber(text, t, f.Operand(0))
		}
	}
	f.Print(append(text, runner.Punctuation(op.Enum("punctuation"))...))
}

func appendVector(text []byte, a *interp.Array) []byte {
	if len(a.Shape) == 0 {
		a = a.Broadcast([]int64{1})
	}
	text = append(text, runner.Punctuation("open")...)
	for i := range a.Shape[0] {
		if i > 0 {
			text = append(text, runner.Punctuation("comma")...)
		}
		if len(a.Shape) > 1 {
			text = appendVector(text, a.Sub(i))
		} else {
			text = runner.AppendNumber(text, a.Type(), a.Get(i))
		}
	}
	return append(text, runner.Punctuation("close")...)
}
