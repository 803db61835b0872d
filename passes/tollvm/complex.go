package tollvm

import (
	"math"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
	"mlirplay/passes/llvmconv"
)

// parts is a complex number.
type parts struct{ re, im *ir.Value }

// floatOps builds arithmetic with one op's fastmath flags.
type floatOps struct {
	emitter
	flags ir.Named
}

func (f floatOps) add(x, y *ir.Value) *ir.Value { return f.Binary("llvm.fadd", x, y, f.flags) }
func (f floatOps) sub(x, y *ir.Value) *ir.Value { return f.Binary("llvm.fsub", x, y, f.flags) }
func (f floatOps) mul(x, y *ir.Value) *ir.Value { return f.Binary("llvm.fmul", x, y, f.flags) }
func (f floatOps) div(x, y *ir.Value) *ir.Value { return f.Binary("llvm.fdiv", x, y, f.flags) }

func (f floatOps) split(z *ir.Value) parts { return parts{f.Extract(z, 0), f.Extract(z, 1)} }

func (f floatOps) norm(z parts) *ir.Value { return f.add(f.mul(z.re, z.re), f.mul(z.im, z.im)) }

func complexRules(carefulDivision bool) []rule {
	divide := divideDirectly
	if carefulDivision {
		divide = divideCarefully
	}
	return append(llvmconv.OneToOne("complex", "llvm.", "constant:mlir.constant"),
		rule{Root: "complex.create", Lower: func(e emitter, op *ir.Op, in operands) bool {
			return e.Replace(op, e.Aggregate(e.Type(op.Type()), in.All()...))
		}},
		rule{Root: "complex.re", Lower: func(e emitter, op *ir.Op, in operands) bool { return e.Replace(op, e.Extract(in.At(0), 0)) }},
		rule{Root: "complex.im", Lower: func(e emitter, op *ir.Op, in operands) bool { return e.Replace(op, e.Extract(in.At(0), 1)) }},
		rule{Root: "complex.abs", Lower: func(e emitter, op *ir.Op, in operands) bool {
			f := floatOps{e, llvmconv.FastMath(op)}
			return e.Replace(op, e.Value("llvm.intr.sqrt", e.Type(op.Type()), f.norm(f.split(in.At(0)))))
		}},
		complexBinary("complex.add", func(f floatOps, x, y parts) parts { return parts{f.add(x.re, y.re), f.add(x.im, y.im)} }),
		complexBinary("complex.sub", func(f floatOps, x, y parts) parts { return parts{f.sub(x.re, y.re), f.sub(x.im, y.im)} }),
		complexBinary("complex.mul", func(f floatOps, x, y parts) parts {
			return parts{f.sub(f.mul(y.re, x.re), f.mul(y.im, x.im)), f.add(f.mul(x.im, y.re), f.mul(x.re, y.im))}
		}),
		complexBinary("complex.div", divide))
}

func complexBinary(root string, compute func(f floatOps, x, y parts) parts) rule {
	return rule{Root: root, Lower: func(e emitter, op *ir.Op, in operands) bool {
		f := floatOps{e, llvmconv.FastMath(op)}
		x, y := f.split(in.At(0)), f.split(in.At(1))
		result := e.Poison(e.Type(op.Type()))
		z := compute(f, x, y)
		return e.Replace(op, e.Put(e.Put(result, z.re, 0), z.im, 1))
	}}
}

func divideDirectly(f floatOps, x, y parts) parts {
	norm := f.norm(y)
	re, im := f.add(f.mul(x.re, y.re), f.mul(x.im, y.im)), f.sub(f.mul(x.im, y.re), f.mul(x.re, y.im))
	return parts{f.div(re, norm), f.div(im, norm)}
}

// divideCarefully uses Smith's method, which scales by the larger part of y. Where
// that gives two NaNs, it recovers the infinities and zeros that C's annex G asks for.
func divideCarefully(f floatOps, x, y parts) parts {
	t := x.re.Type()
	is := func(predicate string, a, b *ir.Value) *ir.Value { return llvm.FCmp(&f.Builder, predicate, a, b) }
	and := func(a, b *ir.Value) *ir.Value { return f.Binary("llvm.and", a, b) }
	or := func(a, b *ir.Value) *ir.Value { return f.Binary("llvm.or", a, b) }
	abs := func(a *ir.Value) *ir.Value { return f.ValueWith("llvm.intr.fabs", t, ir.List(a), f.flags) }
	signed := func(a, sign *ir.Value) *ir.Value { return f.Binary("llvm.intr.copysign", a, sign) }
	choose := func(when *ir.Value, a, b parts) parts {
		return parts{f.Select(when, a.re, b.re), f.Select(when, a.im, b.im)}
	}

	ratio := f.div(y.re, y.im)
	scale := f.add(y.im, f.mul(ratio, y.re))
	byIm := parts{f.div(f.add(f.mul(x.re, ratio), x.im), scale), f.div(f.sub(f.mul(x.im, ratio), x.re), scale)}
	ratio = f.div(y.im, y.re)
	scale = f.add(y.re, f.mul(ratio, y.im))
	byRe := parts{f.div(f.add(x.re, f.mul(x.im, ratio)), scale), f.div(f.sub(x.im, f.mul(x.re, ratio)), scale)}

	zero := f.Constant(t, ir.Float(t, 0))
	classify := func(z parts, against *ir.Value) (size, equal parts) {
		size.re = abs(z.re)
		equal.re = is("oeq", size.re, against)
		size.im = abs(z.im)
		equal.im = is("oeq", size.im, against)
		return size, equal
	}
	ySize, yZero := classify(y, zero)
	byZero := and(or(is("ord", x.re, zero), is("ord", x.im, zero)), and(yZero.re, yZero.im))
	inf := f.Constant(t, ir.Float(t, math.Inf(1)))
	signedInf := signed(inf, y.re)
	overZero := parts{f.mul(signedInf, x.re), f.mul(signedInf, x.im)}

	isFinite := func(size parts) *ir.Value { return and(is("one", size.re, inf), is("one", size.im, inf)) }
	yFinite := isFinite(ySize)
	xSize, xInf := classify(x, inf)
	infByFinite := and(or(xInf.re, xInf.im), yFinite)
	one := f.Constant(t, ir.Float(t, 1))
	direction := func(z, isInf parts) parts {
		return parts{signed(f.Select(isInf.re, one, zero), z.re), signed(f.Select(isInf.im, one, zero), z.im)}
	}
	unit := direction(x, xInf)
	infinite := parts{re: f.mul(inf, f.add(f.mul(unit.re, y.re), f.mul(unit.im, y.im)))}
	cross := f.mul(unit.re, y.im)
	infinite.im = f.mul(inf, f.sub(f.mul(unit.im, y.re), cross))

	xFinite := isFinite(xSize)
	yInf := parts{is("oeq", ySize.re, inf), is("oeq", ySize.im, inf)}
	finiteByInf := and(xFinite, or(yInf.re, yInf.im))
	unit = direction(y, yInf)
	vanishing := parts{
		f.mul(zero, f.add(f.mul(x.re, unit.re), f.mul(x.im, unit.im))),
		f.mul(zero, f.sub(f.mul(x.im, unit.re), f.mul(x.re, unit.im))),
	}

	usual := choose(is("olt", ySize.re, ySize.im), byIm, byRe)
	special := choose(byZero, overZero, choose(infByFinite, infinite, choose(finiteByInf, vanishing, usual)))
	return choose(and(is("uno", usual.re, zero), is("uno", usual.im, zero)), special, usual)
}
