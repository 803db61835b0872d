package ir

import (
	"hash/maphash"
	"runtime"
	"sync"
	"sync/atomic"
	"weak"
)

var (
	types    interner[Type, *Type]
	attrs    interner[Attr, *Attr]
	hashSeed = maphash.MakeSeed()
)

type hashed[T any] interface {
	*T
	hashCode() uint64
}

// interner is an open-addressed set. Reading takes no lock, since passes on
// different functions run in parallel and mostly find what they look for.
type interner[T any, P hashed[T]] struct {
	slots atomic.Pointer[[]atomic.Pointer[T]]
	mu    sync.Mutex
	count int
}

func (in *interner[T, P]) find(hash uint64, same func(*T) bool) *T {
	table := in.slots.Load()
	if table == nil {
		return nil
	}
	slots := *table
	for i := hash; ; i++ {
		if entry := slots[i&uint64(len(slots)-1)].Load(); entry == nil || same(entry) {
			return entry
		}
	}
}

// add returns entry, or its equal if another goroutine added that first.
func (in *interner[T, P]) add(entry *T, same func(*T) bool) *T {
	in.mu.Lock()
	defer in.mu.Unlock()
	if found := in.find(P(entry).hashCode(), same); found != nil {
		return found
	}
	if table := in.slots.Load(); table == nil || 2*in.count >= len(*table) {
		in.rebuild(in.entries())
	}
	in.place(*in.slots.Load(), entry)
	in.count++
	return entry
}

func (*interner[T, P]) place(slots []atomic.Pointer[T], entry *T) {
	i, mask := P(entry).hashCode(), uint64(len(slots)-1)
	for slots[i&mask].Load() != nil {
		i++
	}
	slots[i&mask].Store(entry)
}

func (in *interner[T, P]) entries() []*T {
	entries := make([]*T, 0, in.count)
	if table := in.slots.Load(); table != nil {
		for i := range *table {
			if entry := (*table)[i].Load(); entry != nil {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func (in *interner[T, P]) rebuild(entries []*T) {
	size := 1024
	for size < 4*len(entries) {
		size *= 2
	}
	slots := make([]atomic.Pointer[T], size)
	for _, entry := range entries {
		in.place(slots, entry)
	}
	in.count = len(entries)
	in.slots.Store(&slots)
}

// loosen holds the entries only weakly until restore is called.
func (in *interner[T, P]) loosen() (restore func()) {
	in.mu.Lock()
	held := make([]weak.Pointer[T], 0, in.count)
	for _, entry := range in.entries() {
		held = append(held, weak.Make(entry))
	}
	in.slots.Store(nil)
	return func() {
		defer in.mu.Unlock()
		var live []*T
		for _, pointer := range held {
			if entry := pointer.Value(); entry != nil {
				live = append(live, entry)
			}
		}
		in.rebuild(live)
	}
}

// Sweep frees the types and attributes that nothing refers to any more. It is
// safe at any time, and costs a garbage collection: a long-lived process calls
// it now and then between jobs.
func Sweep() {
	defer types.loosen()()
	defer attrs.loosen()()
	runtime.GC()
}

func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func mixText(hash uint64, text string) uint64 {
	if text == "" {
		return hash
	}
	return mix(hash, maphash.String(hashSeed, text))
}

func mixParts(hash uint64, ints []int64, parts []*Attr) uint64 {
	for _, n := range ints {
		hash = mix(hash, uint64(n))
	}
	for _, part := range parts {
		hash = mix(hash, part.hashCode())
	}
	return hash
}
