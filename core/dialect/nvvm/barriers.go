package nvvm

import (
	"cmp"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

func defineBarriers(d *ir.Dialect) {
	rule(checkBarrier).set(d, "barrier")
	rule(checkMemoryBarrier).set(d, `mbarrier.arrive mbarrier.arrive_drop mbarrier.arrive_drop.expect_tx
		mbarrier.expect_tx mbarrier.complete_tx mbarrier.test.wait mbarrier.try_wait`)
	rule(checkArriveExpect).set(d, "mbarrier.arrive.expect_tx")
	rule(checkProxyFence).set(d, "fence.proxy")
	rule(checkTensorMapFence).set(d, "fence.proxy.acquire fence.proxy.release")
	rule(checkRestrictedFence).set(d, "fence.sync_restrict")
	rule(checkRestrictedProxyFence).set(d, "fence.proxy.sync_restrict")
}

func spaceOf(op *ir.Op, pointer string) int64 { return llvm.AddressSpace(op.Input(pointer).Type()) }

func checkBarrier(op *ir.Op) string {
	reduces := op.Attr("reductionOp") != nil
	return cmp.Or(when(has(op, "numberOfThreads") && !has(op, "barrierId"), "has a number of threads, so needs a barrier id"),
		when(has(op, "barrierId") && (reduces || has(op, "reductionPredicate")), "cannot have both a barrier id and a reduction"),
		when(reduces != has(op, "reductionPredicate"), "needs both a reduction and its predicate, or neither"))
}

func checkMemoryBarrier(op *ir.Op) string {
	return cmp.Or(needs(op, "scope", "cta cluster"),
		when(spaceOf(op, "addr") == SharedClusterSpace && len(op.Results()) > 0, "cannot give a result for a barrier in shared_cluster memory"))
}

func checkArriveExpect(op *ir.Op) string {
	plain := op.Enum("scope") == "cta" && spaceOf(op, "addr") != SharedClusterSpace && len(op.Results()) == 0 && !op.Attr("relaxed").Bool()
	return cmp.Or(when(has(op, "predicate") && !plain,
		"has a predicate, so needs the scope cta, and cannot be relaxed, give a result or be in shared_cluster memory"),
		checkMemoryBarrier(op))
}

func checkProxyFence(op *ir.Op) string {
	return cmp.Or(needs(op, "kind", "alias async async.global async.shared"),
		when((op.Enum("kind") == "async.shared") != (op.Attr("space") != nil), "has a space for the kind async.shared, and only for that"))
}

func checkTensorMapFence(op *ir.Op) string {
	return cmp.Or(needs(op, "fromProxy", "generic"), needs(op, "toProxy", "tensormap"))
}

func checkRestrictedFence(op *ir.Op) string { return needs(op, "order", "acquire release") }

func checkRestrictedProxyFence(op *ir.Op) string {
	return cmp.Or(checkRestrictedFence(op), needs(op, "fromProxy", "generic"), needs(op, "toProxy", "async"))
}
