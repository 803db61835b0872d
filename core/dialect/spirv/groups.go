package spirv

import (
	"cmp"
	"math/bits"
	"strings"

	"mlirplay/core/ir"
)

func defineGroups(d *ir.Dialect) {
	for name := range d.OpNames() {
		switch name = name[len("spirv."):]; {
		case strings.HasPrefix(name, "Atomic") && !strings.Contains(name, "Exchange") || name == "EXT.AtomicFAdd":
			ir.VerifyHook.Set(verifyAtomic, d.Op(name))
		case strings.HasPrefix(name, "Group") || strings.HasPrefix(name, "KHR.Group"):
			ir.VerifyHook.Set(verifyGroup, d.Op(name))
		}
	}
	ir.VerifyHook.Set(verifySubgroup, d.Ops("GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual GroupNonUniformBallotBitCount GroupNonUniformQuadSwap")...)
	ir.VerifyHook.Set(verifyShuffleLane, d.Ops("GroupNonUniformShuffle GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformShuffleXor")...)
	ir.VerifyHook.Set(verifyBroadcast, d.Ops("GroupBroadcast GroupNonUniformBroadcast")...)
	ir.VerifyHook.Set(func(op *ir.Op) error { return verifyOrdering(op, "memory_semantics") }, d.Ops("ControlBarrier MemoryBarrier")...)
}

func verifyOrdering(op *ir.Op, name string) error {
	orders := Case("memory_semantics", "Acquire|Release|AcquireRelease|SequentiallyConsistent").EnumValue()
	if bits.OnesCount64(uint64(op.Attr(name).EnumValue()&orders)) > 1 {
		return op.Errorf("can have only one of Acquire, Release, AcquireRelease and SequentiallyConsistent")
	}
	return nil
}

func verifyAtomic(op *ir.Op) error { return verifyOrdering(op, "semantics") }

func verifySubgroup(op *ir.Op) error {
	if scope := op.Enum("execution_scope"); scope != "Subgroup" {
		return op.Errorf("needs the scope Subgroup, but has %s", scope)
	}
	return nil
}

func verifyGroup(op *ir.Op) error {
	if scope := op.Enum("execution_scope"); scope != "Subgroup" && scope != "Workgroup" {
		return op.Errorf("needs the scope Workgroup or Subgroup, but has %s", scope)
	}
	if ir.PartIndex(op.Def.Operands, "cluster_size") < 0 {
		return nil
	}
	size := op.Input("cluster_size")
	if size == nil && op.Def.PropIndex("group_operation") >= 0 && op.Enum("group_operation") == "ClusteredReduce" {
		return op.Errorf("needs a cluster size to reduce clusters")
	}
	if size != nil && (size.From("spirv.Constant") == nil || bits.OnesCount64(uint64(size.Constant().Int64())) != 1) {
		return op.Errorf("needs its cluster size to be a 'spirv.Constant' that is a power of 2")
	}
	return nil
}

func verifyShuffleLane(op *ir.Op) (err error) {
	if t := op.Operand(1).Type(); t.Sign() == ir.Signed {
		err = op.Errorf("needs a second operand without a sign, but has %v", t)
	}
	return cmp.Or(verifyGroup(op), err)
}

func verifyBroadcast(op *ir.Op) (err error) {
	id := op.Operand(1)
	switch constant := id.Op().Is("spirv.Constant") || id.Op().Is("spirv.mlir.referenceof"); {
	case Lanes(id.Type()) > 3:
		err = op.Errorf("needs an id of at most 3 elements, but has %v", id.Type())
	case op.Is("spirv.GroupNonUniformBroadcast") && !constant && !TargetOf(TargetEnv(op)).Has("v1.5"):
		err = op.Errorf("needs a constant id before SPIR-V 1.5")
	}
	return cmp.Or(verifyGroup(op), err)
}
