package ir

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"

	"mlirplay/core/diag"
)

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

// Parallel calls work for each item, on all processors, and returns the error
// of the earliest item that fails. Work on different ops that are isolated
// from above cannot collide.
func Parallel[T any](items []T, work func(T) error) error {
	errs := make([]error, len(items))
	var next atomic.Int64
	var failed atomic.Bool
	run := func(item T) (err error) {
		defer diag.Catch(&err)
		return work(item)
	}
	drain := func() {
		for !failed.Load() {
			i := next.Add(1) - 1
			if i >= int64(len(items)) {
				return
			}
			if errs[i] = run(items[i]); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
