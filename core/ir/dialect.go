package ir

import (
	"hash/maphash"
	"iter"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
)

// Dialect is a namespace of op, type and attribute definitions.
type Dialect struct {
	hooks
	Name string
	// OpenOps is set if the dialect accepts ops that it does not define.
	OpenOps bool

	ops   map[string]*OpDef
	types map[string]*DataDef
	attrs map[string]*DataDef
}

// NewDialect returns a dialect without definitions.
func NewDialect(name string) *Dialect {
	return &Dialect{Name: name, ops: map[string]*OpDef{}, types: map[string]*DataDef{}, attrs: map[string]*DataDef{}}
}

var loaders = map[string]func() *Dialect{}

// Register makes a dialect known; load runs when it is first used, and must
// not look that dialect up. Call Register only while packages initialise.
func Register(name string, load func() *Dialect) { loaders[name] = sync.OnceValue(load) }

// LookupDialect returns the named dialect, or nil.
func LookupDialect(name string) *Dialect {
	if load := loaders[name]; load != nil {
		return load()
	}
	return nil
}

// DialectNames lists the registered dialects, in no order.
func DialectNames() iter.Seq[string] { return maps.Keys(loaders) }

// lazy is the part of a definition that is decoded on first use.
type lazy struct {
	once   sync.Once
	decode func()
}

func (l *lazy) force() {
	if l.decode != nil {
		l.once.Do(l.decode)
	}
}

var lastOpID atomic.Int32

// DeclareOp adds an op by its full name. decode, if not nil, fills in the
// definition when it is first looked up.
func (d *Dialect) DeclareOp(name string, decode func(*OpDef)) *OpDef {
	def := &OpDef{Name: name, Dialect: d, ID: int(lastOpID.Add(1))}
	if decode != nil {
		def.decode = func() { decode(def) }
	}
	d.ops[name] = def
	return def
}

// DeclareType adds a type by its full name, as DeclareOp adds an op.
func (d *Dialect) DeclareType(name string, decode func(*DataDef)) *DataDef {
	return d.declareData(d.types, name, decode)
}

// DeclareAttr adds an attribute by its full name, as DeclareOp adds an op.
func (d *Dialect) DeclareAttr(name string, decode func(*DataDef)) *DataDef {
	return d.declareData(d.attrs, name, decode)
}

func (d *Dialect) declareData(table map[string]*DataDef, name string, decode func(*DataDef)) *DataDef {
	def := &DataDef{Name: name, Dialect: d, hash: maphash.String(hashSeed, name)}
	if decode != nil {
		def.decode = func() { decode(def) }
	}
	table[name] = def
	return def
}

// Op returns an op's definition by its name within the dialect, to set hooks
// on: it may not be decoded yet. It panics if there is none.
func (d *Dialect) Op(name string) *OpDef { return declared(d, d.ops, name) }

// Ops returns Op of each name in a list separated by spaces.
func (d *Dialect) Ops(names string) []Hooked {
	return Each(strings.Fields(names), func(name string) Hooked { return d.Op(name) })
}

// Type is Op for a type.
func (d *Dialect) Type(name string) *DataDef { return declared(d, d.types, name) }

// Attr is Op for an attribute.
func (d *Dialect) Attr(name string) *DataDef { return declared(d, d.attrs, name) }

func declared[T any](d *Dialect, table map[string]*T, name string) *T {
	def := table[d.Name+"."+name]
	if def == nil {
		panic("dialect " + d.Name + " does not declare " + name)
	}
	return def
}

// OpNames lists the full names of the dialect's ops, in no order.
func (d *Dialect) OpNames() iter.Seq[string] { return maps.Keys(d.ops) }

// TypeNames lists the full names of the dialect's types, in no order.
func (d *Dialect) TypeNames() iter.Seq[string] { return maps.Keys(d.types) }

// AttrNames lists the full names of the dialect's attributes, in no order.
func (d *Dialect) AttrNames() iter.Seq[string] { return maps.Keys(d.attrs) }

// DialectOf returns the part of a full name before its first dot.
func DialectOf(name string) string {
	dialect, _, _ := strings.Cut(name, ".")
	return dialect
}

// LookupOp returns the definition of an op by its full name, or nil.
func LookupOp(name string) *OpDef {
	if d := LookupDialect(DialectOf(name)); d != nil {
		if def := d.ops[name]; def != nil {
			def.force()
			return def
		}
	}
	return nil
}

// LookupType returns the definition of a type such as "llvm.ptr", or nil.
func LookupType(name string) *DataDef {
	if d := LookupDialect(DialectOf(name)); d != nil {
		return d.types[name].decoded()
	}
	return nil
}

// LookupAttr returns the definition of an attribute such as "nvvm.target", or nil.
func LookupAttr(name string) *DataDef {
	if d := LookupDialect(DialectOf(name)); d != nil {
		return d.attrs[name].decoded()
	}
	return nil
}
