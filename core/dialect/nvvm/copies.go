package nvvm

import (
	"cmp"
	"fmt"
	"strings"

	"mlirplay/core/ir"
)

func defineCopies(d *ir.Dialect) {
	rule(checkAsyncCopy).set(d, "cp.async.shared.global")
	rule(checkBulkLoad).set(d, "cp.async.bulk.shared.cluster.global")
	rule(checkTensorLoad).set(d, "cp.async.bulk.tensor.shared.cluster.global")
	rule(checkTensorSource).set(d, "cp.async.bulk.tensor.prefetch")
	rule(checkTensorStore).set(d, "cp.async.bulk.tensor.global.shared.cta")
	rule(checkTensorReduce).set(d, "cp.async.bulk.tensor.reduce")
	rule(checkBulkStore).set(d, "st.bulk")
	rule(checkPrefetch).set(d, "prefetch")
}

func checkAsyncCopy(op *ir.Op) string {
	size := op.Attr("size").Int64()
	return cmp.Or(needs(op, "modifier", "ca cg"), when(size != 4 && size != 8 && size != 16, "can copy 4, 8 or 16 bytes"),
		when(op.Enum("modifier") == "cg" && size != 16, "has the modifier cg, so must copy 16 bytes"))
}

func checkBulkLoad(op *ir.Op) string {
	return when(spaceOf(op, "dstMem") == SharedSpace && has(op, "multicastMask"), "can multicast only into shared_cluster memory")
}

func checkCoordinates(op *ir.Op) string {
	mode, least := op.Enum("mode"), 1
	if strings.HasPrefix(mode, "im2col") {
		least = 3
	} else if mode != "tile" { // a gather or scatter of 4 rows
		least = 5
	}
	count := len(op.Group("coordinates"))
	return when(count < least || count > 5, fmt.Sprintf("needs at least %d and at most 5 coordinates in mode %s, but has %d", least, mode, count))
}

func checkTensorSource(op *ir.Op) string {
	mode, needed := op.Enum("mode"), 0
	if mode == "im2col" {
		needed = len(op.Group("coordinates")) - 2
	} else if strings.HasPrefix(mode, "im2col") {
		needed = 2
	}
	given := len(op.Group("im2colOffsets"))
	return cmp.Or(checkCoordinates(op), when(given != needed, fmt.Sprintf("needs %d im2col offsets in mode %s, but has %d", needed, mode, given)))
}

func checkTensorLoad(op *ir.Op) string {
	var fault string
	switch local := op.Attr("isCTAOnly").Bool(); {
	case has(op, "predicate"):
		fault = cmp.Or(when(local, "cannot have both a predicate and isCTAOnly"), needs(op, "mode", "tile im2col"))
	case local:
		fault = when(spaceOf(op, "dstMem") != SharedSpace || has(op, "multicastMask") || op.Attr("group") != nil,
			"is isCTAOnly, so needs a destination in address space 3, and no multicast mask or group")
	default:
		fault = when(spaceOf(op, "dstMem") != SharedClusterSpace, "needs a destination in address space 7, unless it is isCTAOnly")
	}
	return cmp.Or(fault, checkTensorSource(op))
}

func checkTensorStore(op *ir.Op) string {
	return cmp.Or(when(has(op, "predicate") && (op.Enum("mode") != "tile" || has(op, "l2CacheHint")),
		"has a predicate, so needs the mode tile and no cache hint"), checkCoordinates(op))
}

func checkTensorReduce(op *ir.Op) string {
	return cmp.Or(needs(op, "mode", "tile im2col"), checkCoordinates(op))
}

func checkBulkStore(op *ir.Op) string {
	return when(op.Attr("initVal").Int64() != 0, "can store only 0")
}

func checkPrefetch(op *ir.Op) string {
	space, level, evicts := spaceOf(op, "addr"), op.Enum("cacheLevel"), op.Attr("evictPriority") != nil
	switch {
	case (level == "") == (op.Attr("tensormap") == nil):
		return "needs either a cache level or tensormap"
	case level == "":
		return cmp.Or(when(space != GenericSpace && space != ConstantSpace, "needs a generic or constant pointer to a tensor map"),
			when(evicts, "cannot have an eviction priority for a tensor map"),
			when(op.Attr("in_param_space") != nil && space != GenericSpace, "has in_param_space, so needs a generic pointer"))
	case space == ConstantSpace:
		return "needs a generic, global or local pointer for a cache level"
	case op.Attr("uniform") != nil && (level != "L1" || space != GenericSpace):
		return "is uniform, so needs the level L1 and a generic pointer"
	case has(op, "predicate"):
		return "can have a predicate only for a tensor map"
	case evicts:
		return cmp.Or(when(level != "L2" || space != GlobalSpace, "has an eviction priority, so needs the level L2 and a global pointer"),
			needs(op, "evictPriority", "evict_normal evict_last"))
	}
	return ""
}
