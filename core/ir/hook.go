package ir

// A Hook is behaviour that a definition may supply: a folder, a custom
// syntax, an interface. The package that calls a hook declares it, and each
// dialect sets it while that dialect is being defined. Generic code asks a
// hook, and never switches on op names.
type Hook[T any] struct{ slot int }

// Hooked is a definition that has hooks: an *OpDef, *DataDef or *Dialect.
type Hooked interface{ hookTable() *hooks }

type hooks struct{ slots []any }

func (h *hooks) hookTable() *hooks { return h }

var hookCount int

// NewHook declares a hook. Call it only to initialise a package variable.
func NewHook[T any]() Hook[T] {
	hookCount++
	return Hook[T]{hookCount - 1}
}

// Set gives impl to each definition.
func (h Hook[T]) Set(impl T, defs ...Hooked) {
	for _, def := range defs {
		table := def.hookTable()
		if missing := h.slot + 1 - len(table.slots); missing > 0 {
			table.slots = append(table.slots, make([]any, missing)...)
		}
		table.slots[h.slot] = &impl
	}
}

// Of returns what op's definition supplies, or the zero T.
func (h Hook[T]) Of(op *Op) T { return h.in(&op.Def.hooks) }

// For returns what def supplies, or the zero T.
func (h Hook[T]) For(def Hooked) T { return h.in(def.hookTable()) }

func (h Hook[T]) in(table *hooks) (impl T) {
	if h.slot < len(table.slots) && table.slots[h.slot] != nil {
		return *table.slots[h.slot].(*T)
	}
	return impl
}
