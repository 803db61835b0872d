package llvm

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/reduce"
	"mlirplay/interp/scalar"
	"mlirplay/interp/vector"
)

const (
	namedAsInC = `acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma log log10 log2
		nearbyint pow rint round roundeven sin sinh sqrt tan tanh trunc`
	withoutEffect = `dbg.declare dbg.label dbg.value experimental.noalias.scope.decl invariant.end invariant.start
		lifetime.end lifetime.start prefetch var.annotation`
	passingOn = `annotation expect expect.with.probability launder.invariant.group ptr.annotation ssa.copy
		strip.invariant.group threadlocal.address`
	reductions = `add and fadd fmax fmaximum fmin fminimum fmul mul or smax smin umax umin xor`
)

// intrinsics returns the rules of the ops whose names begin with "llvm.intr.".
func intrinsics() interp.Rules {
	moving := func(mayOverlap bool) interp.Rule {
		return interp.Does(func(f *interp.Frame, _ *ir.Op) { f.MoveBytes(0, length(f), mayOverlap) })
	}
	setting := interp.Does(func(f *interp.Frame, _ *ir.Op) { f.SetBytes(0, length(f)) })
	rules := interp.Rules{
		"memcpy": moving(false), "memcpy.inline": moving(false), "memmove": moving(true), "memset": setting, "memset.inline": setting,
		"stacksave":    interp.Gives(func(f *interp.Frame, _ *ir.Op) interp.Value { return interp.Int(int64(f.StackMark())) }),
		"stackrestore": interp.Does(func(f *interp.Frame, _ *ir.Op) { f.Unwind(int(uint32(f.Defined(0, "address from").Bits))) }),
		"assume":       interp.Does(assume), "trap": interp.Does(trap), "debugtrap": interp.Does(trap), "ubsantrap": interp.Does(trap),
		"is.constant": interp.Constant(func(*interp.Machine, *ir.Op) interp.Value { return interp.Bool(false) }),

		"masked.load": maskedLoad(contiguous), "masked.expandload": maskedLoad(compressed), "masked.gather": maskedLoad(indirect),
		"masked.store": maskedStore(contiguous), "masked.compressstore": maskedStore(compressed), "masked.scatter": maskedStore(indirect),
		"vscale": vector.VScale, "stepvector": vector.Step, "get.active.lane.mask": interp.Makes(activeLanes),
		"vector.extract": vector.ExtractPart, "vector.insert": vector.InsertPart(1, 0),
		"vector.interleave2": vector.Interleave, "vector.deinterleave2": interp.Gives(deinterleave),

		"matrix.transpose": interp.Makes(transposeMatrix), "matrix.multiply": interp.Makes(multiplyMatrices),
		"matrix.column.major.load": interp.Makes(loadMatrix), "matrix.column.major.store": interp.Does(storeMatrix),
	}
	addScalarIntrinsics(rules)
	for name := range strings.FieldsSeq(namedAsInC) {
		rules[name] = scalar.Rule(scalar.MathOp(name))
	}
	for name := range strings.FieldsSeq(withoutEffect) {
		rules[name] = interp.Nothing
	}
	for name := range strings.FieldsSeq(passingOn) {
		rules[name] = interp.Forward
	}
	for kind := range strings.FieldsSeq(reductions) {
		rules["vector.reduce."+kind] = reduction(kind)
		if !strings.HasSuffix(kind, "imum") {
			rules["vp.reduce."+kind] = reduction(kind)
		}
	}
	return rules
}

func assume(f *interp.Frame, _ *ir.Op) {
	if !f.Condition(0) {
		panic(f.Blame(0, f.Undefined("false assumption", "the condition does not hold")))
	}
}

func trap(_ *interp.Frame, op *ir.Op) { panic(diag.Errorf(op.Loc.Pos, "the program has trapped")) }

// reduction takes a vector; or a start and a vector; or those two, a mask and a length.
func reduction(kind string) interp.Rule {
	return interp.Gives(func(f *interp.Frame, op *ir.Op) interp.Value {
		combine, start := scalar.Combiner(kind, op.Type())
		source := f.Array(min(len(op.Operands())-1, 1))
		if len(op.Operands()) > 1 {
			start = f.Operand(0)
		}
		var mask *interp.Array
		if len(op.Operands()) > 2 {
			length := []int64{f.Int(3)}
			f.CheckSlice(source, []int64{0}, length, nil)
			source, mask = source.Slice(nil, length, nil), f.Array(2).Slice(nil, length, nil)
		}
		job := reduce.Over(f.Splat(op.Type(), nil, start), source, 0)
		job.Combine, job.Mask = combine, mask
		job.Run(f.Machine)
		return job.Result.Get()
	})
}

func activeLanes(f *interp.Frame, op *ir.Op) *interp.Array {
	width := op.Operand(0).Type().Width()
	base, end := f.Defined(0, "index from").Number(width), f.Defined(1, "index from").Number(width)
	active := int64(end.Sub(base.Min(end, unsigned)).Clamped(int(op.Type().NumElements())))
	return f.Generate(ir.I1, op.Type().Shape(), func(lane []int64) interp.Value { return interp.Bool(lane[0] < active) })
}

func deinterleave(f *interp.Frame, _ *ir.Op) interp.Value {
	halves := vector.Halves(f.Array(0))
	return interp.Value{Ref: interp.Fields{halves[0].Value(), halves[1].Value()}}
}

// matrix returns a column-major vector operand as [columns, rows], with its sizes in two attributes.
func matrix(f *interp.Frame, operand int, columns, rows string) *interp.Array {
	return f.Reshape(f.Array(operand), []int64{f.Site.Op.Attr(columns).Int64(), f.Site.Op.Attr(rows).Int64()})
}

func transposeMatrix(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Reshape(matrix(f, 0, "columns", "rows").Pick(1, 0), op.Type().Shape())
}

func multiplyMatrices(f *interp.Frame, op *ir.Op) *interp.Array {
	x, y := matrix(f, 0, "lhs_columns", "lhs_rows"), matrix(f, 1, "rhs_columns", "lhs_columns")
	space := []int64{y.Shape[0], x.Shape[1], x.Shape[0]}
	product := f.NewArray(x.Type(), space[:2])
	reduce.Job{Result: product, Acc: product.Spread(space, 0, 1), X: x.Spread(space, 2, 1), Y: y.Spread(space, 0, 2)}.Run(f.Machine)
	return f.Reshape(product, op.Type().Shape())
}

func loadMatrix(f *interp.Frame, op *ir.Op) *interp.Array {
	return f.Reshape(f.Clone(columns(f, 0, op.Type().Elem(), interp.Reading)), op.Type().Shape())
}

func storeMatrix(f *interp.Frame, _ *ir.Op) {
	source := matrix(f, 0, "columns", "rows")
	f.Copy(columns(f, 1, source.Type(), interp.Writing), source)
}
