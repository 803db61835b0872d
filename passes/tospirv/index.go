package tospirv

import (
	"mlirplay/core/ir"
)

var indexRules = []rule{{"index", computed(indexFunction)}}

const indexOps = `add:IAdd sub:ISub mul:IMul divs:SDiv divu:UDiv rems:SRem remu:UMod maxs:GL.SMax maxu:GL.UMax mins:GL.SMin ` +
	`minu:GL.UMin shl:ShiftLeftLogical shrs:ShiftRightArithmetic shru:ShiftRightLogical and:BitwiseAnd or:BitwiseOr xor:BitwiseXor`

func indexFunction(e emitter, op *ir.Op, t *ir.Type, in []*ir.Value) *ir.Value {
	switch name := shortName(op); name {
	case "constant", "bool.constant":
		return e.number(t, op.Attr("value").Int64())
	case "sizeof":
		return e.number(t, int64(t.Width()))
	case "cmp":
		predicate := op.Enum("pred")
		return e.eval(entry(":I s:S u:U", predicate[:len(predicate)-2])+relation(predicate), in...)
	case "casts", "castu":
		return e.resize(in[0], t, entry("casts:S castu:U", name))
	case "ceildivu":
		return e.eval("zero = 0 one = 1 q = IAdd(UDiv(ISub(x, one), y), one) Select(IEqual(x, zero), zero, q)", in...)
	case "ceildivs":
		return e.eval(`zero = 0 one = 1 less = -1 up = SGreaterThan(y, zero) above = IAdd(SDiv(IAdd(x, Select(up, less, one)), y), one)
			below = ISub(zero, SDiv(ISub(zero, x), y)) Select(LogicalAnd(LogicalEqual(SGreaterThan(x, zero), up), INotEqual(x, zero)), above, below)`, in...)
	case "floordivs":
		return e.eval(`zero = 0 one = 1 less = -1 down = SLessThan(y, zero) below = ISub(less, SDiv(ISub(Select(down, one, less), x), y))
			above = SDiv(x, y) Select(LogicalAnd(LogicalNotEqual(SLessThan(x, zero), down), INotEqual(x, zero)), below, above)`, in...)
	default:
		return e.eval(entry(indexOps, name), in...)
	}
}

// resize gives an integer another width. sign is "S" or "U".
func (e emitter) resize(v *ir.Value, t *ir.Type, sign string) *ir.Value {
	switch {
	case v.Type() == t:
		return v
	case t == ir.I1 || v.Type() == ir.I1:
		return nil
	}
	return e.call(sign+"Convert", t, ir.List(v))
}
