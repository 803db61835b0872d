package tollvm

import (
	"mlirplay/core/ir"
	"mlirplay/passes/llvmconv"
)

func indexRules() []rule {
	return append(llvmconv.OneToOne("index", "llvm.", `add and divs:sdiv divu:udiv maxs:intr.smax maxu:intr.umax mins:intr.smin
		minu:intr.umin mul or rems:srem remu:urem shl shrs:ashr shru:lshr sub xor bool.constant:mlir.constant`),
		rule{Root: "index.casts", Lower: resize("llvm.sext")},
		rule{Root: "index.castu", Lower: resize("llvm.zext")},
		rule{Root: "index.ceildivs", Lower: lowerCeilDivS},
		rule{Root: "index.ceildivu", Lower: lowerCeilDivU},
		rule{Root: "index.floordivs", Lower: lowerFloorDivS},
		rule{Root: "index.cmp", Lower: func(e emitter, op *ir.Op, in operands) bool {
			return e.Replace(op, e.ICmp(op.Enum("pred"), in.At(0), in.At(1)))
		}},
		rule{Root: "index.constant", Lower: func(e emitter, op *ir.Op, _ operands) bool {
			return e.Replace(op, e.Int(e.IndexType, op.Attr("value").Int64()))
		}},
		rule{Root: "index.sizeof", Lower: func(e emitter, op *ir.Op, _ operands) bool {
			return e.Replace(op, e.Int(e.IndexType, int64(e.IndexType.Width())))
		}})
}

// lowerCeilDivU builds n == 0 ? 0 : (n-1)/m + 1.
func lowerCeilDivU(e emitter, op *ir.Op, in operands) bool {
	n, m := in.At(0), in.At(1)
	zero, one := e.Int(n.Type(), 0), e.Int(n.Type(), 1)
	rounded := e.Binary("llvm.add", e.Binary("llvm.udiv", e.Binary("llvm.sub", n, one), m), one)
	return e.Replace(op, e.Select(e.ICmp("eq", n, zero), zero, rounded))
}

// lowerCeilDivS builds (n - sign(m))/m + 1 for a positive quotient, and otherwise -(-n/m).
func lowerCeilDivS(e emitter, op *ir.Op, in operands) bool {
	n, m := in.At(0), in.At(1)
	zero, one, minusOne := e.Int(n.Type(), 0), e.Int(n.Type(), 1), e.Int(n.Type(), -1)
	mPositive := e.ICmp("sgt", m, zero)
	nearer := e.Binary("llvm.add", n, e.Select(mPositive, minusOne, one))
	positive := e.Binary("llvm.add", e.Binary("llvm.sdiv", nearer, m), one)
	negative := e.Binary("llvm.sub", zero, e.Binary("llvm.sdiv", e.Binary("llvm.sub", zero, n), m))
	sameSign := e.ICmp("eq", e.ICmp("sgt", n, zero), mPositive)
	return e.Replace(op, e.Select(e.Binary("llvm.and", sameSign, e.ICmp("ne", n, zero)), positive, negative))
}

// lowerFloorDivS builds -1 - (-sign(m) - n)/m for a negative quotient, and otherwise n/m.
func lowerFloorDivS(e emitter, op *ir.Op, in operands) bool {
	n, m := in.At(0), in.At(1)
	zero, one, minusOne := e.Int(n.Type(), 0), e.Int(n.Type(), 1), e.Int(n.Type(), -1)
	mNegative := e.ICmp("slt", m, zero)
	nearer := e.Binary("llvm.sub", e.Select(mNegative, one, minusOne), n)
	negative := e.Binary("llvm.sub", minusOne, e.Binary("llvm.sdiv", nearer, m))
	positive := e.Binary("llvm.sdiv", n, m)
	otherSign := e.ICmp("ne", e.ICmp("slt", n, zero), mNegative)
	return e.Replace(op, e.Select(e.Binary("llvm.and", otherSign, e.ICmp("ne", n, zero)), negative, positive))
}
