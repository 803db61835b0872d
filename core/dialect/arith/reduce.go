package arith

import (
	"math"

	"mlirplay/core/ir"
	"mlirplay/core/num"
)

// Reducer returns the op that combines two values for a kind of reduction or
// atomic update, such as "maxs".
func Reducer(kind string) string {
	switch kind {
	case "maxs", "maxu", "mins", "minu":
		kind += "i"
	}
	return "arith." + kind
}

// Identity returns the scalar of type t that a kind of reduction starts from, or nil.
func Identity(kind string, t *ir.Type) *ir.Attr {
	switch kind {
	case "addf":
		return ir.Float(t, 0)
	case "mulf":
		return ir.Float(t, 1)
	case "maximumf":
		return ir.Float(t, math.Inf(-1))
	case "minimumf":
		return ir.Float(t, math.Inf(1))
	case "maxnumf":
		return ir.FloatAttrOf(t, num.NewFloat(t.Format(), math.NaN()).Neg())
	case "minnumf":
		return ir.Float(t, math.NaN())
	case "addi", "ori", "xori", "maxu":
		return ir.Integer(t, 0)
	case "muli":
		return ir.Integer(t, 1)
	case "andi", "minu":
		return ir.Integer(t, -1)
	case "maxs":
		return ir.IntegerOf(t, num.MinSigned(t.Width()))
	case "mins":
		return ir.IntegerOf(t, num.MaxSigned(t.Width()))
	}
	return nil
}
