// Package builtin gives a meaning to the casts that hold half-converted IR together.
package builtin

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
)

// Rules returns the dialect's rules.
func Rules() interp.Rules { return interp.Rules{"unrealized_conversion_cast": interp.Does(cast)} }

func cast(f *interp.Frame, op *ir.Op) {
	from, to := ir.TypesOf(op.Operands()), ir.TypesOf(op.Results())
	values := f.Read(f.Site.In)
	switch {
	case len(from) == len(to):
		for i, v := range values {
			values[i] = f.Convert(v.Keep(), from[i], to[i])
		}
		f.Give(values...)
	case len(to) == 1 && to[0].IsMemRef() && len(from) == interp.ListLength(to[0]):
		f.Give(f.FromList(values, to[0]))
	case len(from) == 1 && from[0].IsMemRef() && len(to) == interp.ListLength(from[0]):
		f.Give(f.ToList(f.Array(0), from[0])...)
	default:
		panic(interp.Unsupported("a conversion from %d values to %d", len(from), len(to)))
	}
}
