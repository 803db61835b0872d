package ir

import "iter"

// PreOrder visits op and then all the ops within it. The loop may erase the
// op it is at, whose contents are then skipped.
func (op *Op) PreOrder() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { op.walk(yield, true) }
}

// PostOrder visits all the ops within op and then op. The loop may erase the
// op it is at.
func (op *Op) PostOrder() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { op.walk(yield, false) }
}

func (op *Op) walk(yield func(*Op) bool, pre bool) bool {
	attached := op.block != nil
	if pre && !yield(op) {
		return false
	}
	if attached && op.block == nil {
		return true
	}
	for _, region := range op.Regions() {
		for block := range region.Blocks() {
			for inner := range block.Ops() {
				if !inner.walk(yield, pre) {
					return false
				}
			}
		}
	}
	return pre || yield(op)
}

// Children visits the ops directly in op's regions.
func (op *Op) Children() iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for _, region := range op.Regions() {
			for block := range region.Blocks() {
				for inner := range block.Ops() {
					if !yield(inner) {
						return
					}
				}
			}
		}
	}
}

// Number gives every value and block within root, root's results included,
// an ID from 0 up, and returns how many there are of each.
func Number(root *Op) (values, blocks int) {
	number := func(list []*Value) {
		for _, v := range list {
			v.ID = int32(values)
			values++
		}
	}
	for op := range root.PreOrder() {
		number(op.results)
		for _, region := range op.Regions() {
			for block := range region.Blocks() {
				block.ID = int32(blocks)
				blocks++
				number(block.args)
			}
		}
	}
	return values, blocks
}
