package ir

import (
	"runtime"
	"sync"
	"sync/atomic"

	"mlirplay/core/diag"
)

// Parallel calls work for each item, on all processors, and returns the error
// of the earliest item that fails. Work on different ops that are isolated
// from above cannot collide.
func Parallel[T any](items []T, work func(T) error) error {
	return parallel(len(items), func(i int) error { return work(items[i]) })
}

func parallel(count int, work func(int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	run := func(i int) (err error) {
		defer diag.Catch(&err)
		return work(i)
	}
	drain := func() {
		for !failed.Load() {
			i := int(next.Add(1) - 1)
			if i >= count {
				return
			}
			if errs[i] = run(i); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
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

// Parts returns the ops in a symbol table if no value or block joins them, as in
// a module of functions and globals. Otherwise it returns nil. Work that takes
// them one at a time can be done in parallel, and stays in the processor's cache.
func (op *Op) Parts() (parts []*Op) {
	if !op.Has(SymbolTable) || len(op.operands)+len(op.results) > 0 || len(op.Regions()) != 1 ||
		!op.Region(0).HasOneBlock() || len(op.Body().args) > 0 {
		return nil
	}
	for part := op.Body().first; part != nil; part = part.next {
		if len(part.operands)+len(part.results) > 0 || part.Has(Terminator) {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}
