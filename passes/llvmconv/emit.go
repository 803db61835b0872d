package llvmconv

import (
	"strconv"

	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

// Index builds a constant of the type that index becomes.
func (e Emitter) Index(value int64) *ir.Value {
	return llvm.IndexConstant(&e.Builder, e.IndexType, value)
}

// Int builds an integer constant.
func (e Emitter) Int(t *ir.Type, value int64) *ir.Value {
	return llvm.IntConstant(&e.Builder, t, value)
}

// Constant builds a scalar, or a splat of it if t is a vector.
func (e Emitter) Constant(t *ir.Type, scalar *ir.Attr) *ir.Value {
	return llvm.Constant(&e.Builder, t, ir.SplatOf(t, scalar))
}

// Poison builds a value to insert members into.
func (e Emitter) Poison(t *ir.Type) *ir.Value { return e.Value("llvm.mlir.poison", t) }

// Binary builds an op whose result has its operands' type.
func (e Emitter) Binary(name string, lhs, rhs *ir.Value, attrs ...ir.Named) *ir.Value {
	return e.ValueWith(name, lhs.Type(), ir.List(lhs, rhs), attrs...)
}

// ICmp builds an integer comparison.
func (e Emitter) ICmp(predicate string, lhs, rhs *ir.Value) *ir.Value {
	return llvm.ICmp(&e.Builder, predicate, lhs, rhs)
}

// Select builds a select.
func (e Emitter) Select(condition, then, otherwise *ir.Value) *ir.Value {
	return e.Value("llvm.select", then.Type(), condition, then, otherwise)
}

// Extract reads a member of a struct or an array.
func (e Emitter) Extract(container *ir.Value, position ...int64) *ir.Value {
	return llvm.ExtractValue(&e.Builder, container, position...)
}

// Put returns container with one member replaced.
func (e Emitter) Put(container, value *ir.Value, position ...int64) *ir.Value {
	return llvm.InsertValue(&e.Builder, container, value, position...)
}

// Members reads all n fields of a struct.
func (e Emitter) Members(container *ir.Value, n int) []*ir.Value {
	members := make([]*ir.Value, n)
	for i := range members {
		members[i] = e.Extract(container, int64(i))
	}
	return members
}

// Aggregate builds a struct of type t from its fields.
func (e Emitter) Aggregate(t *ir.Type, fields ...*ir.Value) *ir.Value {
	container := e.Poison(t)
	for i, field := range fields {
		container = e.Put(container, field, int64(i))
	}
	return container
}

// Load reads memory.
func (e Emitter) Load(t *ir.Type, address *ir.Value) *ir.Value {
	return e.Value("llvm.load", t, address)
}

// Store writes memory.
func (e Emitter) Store(value, address *ir.Value) { e.Do("llvm.store", value, address) }

// Advance moves a pointer on by count elements.
func (e Emitter) Advance(elem *ir.Type, base, count *ir.Value) *ir.Value {
	return llvm.GEP(&e.Builder, elem, base, llvm.Index{Value: count})
}

// GEP builds a getelementptr with constant indices.
func (e Emitter) GEP(elem *ir.Type, base *ir.Value, indices ...int64) *ir.Value {
	return llvm.GEP(&e.Builder, elem, base, ir.Each(indices, func(i int64) llvm.Index { return llvm.Index{Const: i} })...)
}

// Alloca builds stack space for count elements.
func (e Emitter) Alloca(elem *ir.Type, count *ir.Value) *ir.Value {
	return llvm.Alloca(&e.Builder, llvm.Ptr(), elem, count, 0)
}

// Spill stores a value in a new stack slot, and returns its address. one is the constant 1.
func (e Emitter) Spill(value, one *ir.Value) *ir.Value {
	slot := e.Alloca(value.Type(), one)
	e.Store(value, slot)
	return slot
}

// Memcpy copies bytes.
func (e Emitter) Memcpy(to, from, size *ir.Value) {
	e.Op("llvm.intr.memcpy", nil, ir.List(to, from, size), ir.With("isVolatile", ir.False))
}

// SizeOf builds the size of a type in bytes.
func (e Emitter) SizeOf(t *ir.Type) *ir.Value {
	return e.Value("llvm.ptrtoint", e.IndexType, e.GEP(e.Type(t), e.Value("llvm.mlir.zero", llvm.Ptr()), 1))
}

// Call calls a function that returns one value or none.
func (e Emitter) Call(fn *ir.Op, args ...*ir.Value) *ir.Value {
	if call := llvm.Call(&e.Builder, fn, args...); len(call.Results()) > 0 {
		return call.Result()
	}
	return nil
}

// AtTop runs build at the start of the symbol table around the insertion point,
// and records the symbol that it returns.
func (e Emitter) AtTop(build func(table *ir.Op) *ir.Op) (symbol *ir.Op) {
	table := e.Block.Parent()
	if !table.Has(ir.SymbolTable) {
		table = table.Enclosing(ir.SymbolTable)
	}
	e.Within(ir.StartOf(table.Body()), func() { symbol = build(table) })
	e.Symbols.Add(symbol)
	return symbol
}

// Declare returns a function of the C library or of MLIR's runtime, and declares
// it if the module does not. A nil result means void.
func (e Emitter) Declare(name string, result *ir.Type, params ...*ir.Type) *ir.Op {
	t := llvm.FuncType(result, params, false)
	return e.AtTop(func(table *ir.Op) *ir.Op {
		fn := e.Symbols.In(table, name)
		if fn == nil || e.IsReplaced(fn) {
			return llvm.Func(&e.Builder, name, t)
		}
		if !fn.Is("llvm.func") || llvm.TypeOfFunc(fn) != t {
			panic(fn.Errorf("defines @%s, but the lowered code calls an llvm.func of that name with the type %v", name, t))
		}
		return fn
	})
}

// Text puts text in a global with a name like the given one, as a C string, and builds its address.
func (e Emitter) Text(name, text string) *ir.Value {
	size := int64(len(text) + 1)
	t := llvm.Array(size, ir.I8)
	global := e.AtTop(func(table *ir.Op) *ir.Op {
		return llvm.Global(&e.Builder, e.freshName(table, name), t, ir.DenseRaw(ir.Tensor(ir.List(size), ir.I8), text+"\x00"),
			llvm.Linkage("private"), ir.With("constant", ir.Unit))
	})
	return e.GEP(t, llvm.AddressOf(&e.Builder, global), 0)
}

func (e Emitter) freshName(table *ir.Op, stem string) string {
	if e.Symbols.In(table, stem) == nil {
		return stem
	}
	if e.suffixes == nil {
		e.suffixes = map[string]int{}
	}
	for ; ; e.suffixes[stem]++ {
		if name := stem + "_" + strconv.Itoa(e.suffixes[stem]); e.Symbols.In(table, name) == nil {
			return name
		}
	}
}
