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
	if len(op.Operands()) > 0 {
		f.ExposeOperand(0, "print of")
		if t := op.Operand(0).Type(); t.IsVector() {
			printRows(f, f.Array(0))
		} else {
			f.Print(runner.AppendNumber(nil, t, f.Operand(0)))
		}
	}
	punctuate(f, op.Enum("punctuation"))
}

func punctuate(f *interp.Frame, name string) { f.Print([]byte(runner.Punctuation(name))) }

func printRows(f *interp.Frame, a *interp.Array) {
	if len(a.Shape) == 0 {
		a = a.Broadcast([]int64{1})
	}
	punctuate(f, "open")
	for i := range a.Shape[0] {
		if i > 0 {
			punctuate(f, "comma")
		}
		if len(a.Shape) > 1 {
			printRows(f, a.Sub(i))
		} else {
			f.Print(runner.AppendNumber(nil, a.Type(), a.Get(i)))
		}
	}
	punctuate(f, "close")
}
