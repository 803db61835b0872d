package ods

import (
	"slices"
	"strings"
	"sync/atomic"

	"mlirplay/core/asm"
	"mlirplay/core/ir"
)

// spec is what the engine knows of one op, type or attribute.
type spec struct {
	row     *term
	dialect *ir.Dialect
	fields  []*field
	roles   [successorRole + 1][]*field
	links   []link
	checks  []func(*ir.Op) error
	// lacks names what the dialect package would have to add for custom syntax.
	lacks []string
	// unverified is set if MLIR has a verifier for a type or attribute, and we have none.
	unverified bool
}

// link says that one field's type follows from another's.
type link struct {
	from, to *field
	// transform is nil if the types are the same.
	transform *term
	// followed remembers what transform made of some types, by their hash.
	followed *[8]atomic.Pointer[[2]*ir.Type]
}

var specHook = ir.NewHook[*spec]()

func (s *spec) add(clause *term, role role) *field {
	f := decodeField(clause, role, len(s.roles[role]))
	f.slot = len(s.fields)
	s.fields, s.roles[role] = append(s.fields, f), append(s.roles[role], f)
	return f
}

func (s *spec) field(name string) *field {
	for _, f := range s.fields {
		if f.name == name {
			return f
		}
	}
	return nil
}

func (s *spec) addParts(word string, role role) (parts []ir.Part) {
	for clause := range s.row.each(word) {
		f := s.add(clause, role)
		parts = append(parts, ir.Part{Name: f.name, Arity: f.arity})
	}
	return parts
}

func decodeOp(def *ir.OpDef, row *term) {
	s := &spec{row: row, dialect: def.Dialect}
	specHook.Set(s, def)
	def.Tags = row.find("tags").words()
	for _, tag := range def.Tags {
		def.Traits |= traitOf(tag)
	}
	def.Operands, def.Results = s.addParts("in", operandRole), s.addParts("out", resultRole)
	def.Regions, def.Successors = s.addParts("region", regionRole), s.addParts("successor", successorRole)
	def.Terminator, def.DefaultDialect = row.value("terminator").text(), row.value("default-dialect").text()
	if def.Terminator != "" {
		def.Traits |= ir.SingleBlock
	}
	for effect := range row.each("effect") {
		words := append(effect.words(), "")
		def.Effects = append(def.Effects, ir.EffectDef{Kind: effectOf(words[0]), Group: words[1]})
	}
	s.decodeProps(def)
	s.decodeLinks()
	s.addTraitChecks(def)
	ir.TableHook.Set(s.verify, def)
	for _, amend := range []func(*ir.OpDef){AmendHook.For(def.Dialect), AmendHook.For(def)} {
		if amend != nil {
			amend(def)
		}
	}
	for i, f := range s.roles[attrRole] {
		f.fallback = def.Props[i].Default
	}
	s.installSyntax(def)
}

func (s *spec) decodeProps(def *ir.OpDef) {
	clauses := slices.Collect(s.row.each("attr"))
	for name, trait := range map[string]ir.Trait{ir.OperandSegments: ir.SizedOperands, ir.ResultSegments: ir.SizedResults} {
		if def.Traits&trait != 0 {
			clauses = append(clauses, (&table{}).row("(attr "+name+" native (check (is _ array<i32>)))"))
		}
	}
	slices.SortFunc(clauses, func(a, b *term) int { return strings.Compare(a.args[0].word, b.args[0].word) })
	for _, clause := range clauses {
		f := s.add(clause, attrRole)
		prop := ir.PropDef{Name: f.name, Optional: f.arity == ir.Optional, Enum: f.enum, Storage: f.literal}
		if f.enum != nil && f.syntax == "attr" {
			prop.Wrapper = ir.LookupAttr(strings.TrimPrefix(f.class, "#"))
		}
		prop.Default = decodeDefault(clause, prop.Wrap)
		def.Props = append(def.Props, prop)
	}
}

func (s *spec) decodeLinks() {
	for _, clause := range s.row.args {
		switch names := clause.words(); {
		case clause.word == "same":
			for _, name := range names[1:] {
				s.links = append(s.links, link{from: s.field(names[0]), to: s.field(name)})
			}
		case clause.word == "derive" && names[2] == "_":
			s.links = append(s.links, link{from: s.field(names[0]), to: s.field(names[1])})
		case clause.word == "derive":
			s.links = append(s.links, link{s.field(names[0]), s.field(names[1]), clause.args[2], new([8]atomic.Pointer[[2]*ir.Type])})
		}
	}
	s.links = slices.DeleteFunc(s.links, func(l link) bool { return l.from == nil || l.to == nil })
}

func (s *spec) installSyntax(def *ir.OpDef) {
	if results := def.Results; len(results) > 1 && !def.HasTag("OpAsmOpInterface") && asm.ResultNamesHook.For(def) == nil {
		asm.ResultNamesHook.Set(NameResultGroups, def)
	}
	switch {
	case asm.ParseHook.For(def) != nil:
	case s.row.has("custom") && FormatHook.For(def) == "":
		s.lacks = append(s.lacks, "custom syntax")
	case s.row.has("custom") || s.row.find("format") != nil:
		if f := s.compileOp(def); len(s.lacks) == 0 {
			asm.ParseHook.Set(f.parseOp, def)
			asm.PrintHook.Set(f.printOp, def)
		}
	}
}

// NameResultGroups names each group of results as the definition does.
func NameResultGroups(op *ir.Op, name func(*ir.Value, string)) {
	for i, part := range op.Def.Results {
		if start, end := op.ResultSpan(i); start < end {
			name(op.Results()[start], part.Name)
		}
	}
}

func effectOf(word string) ir.EffectKind {
	return ir.Read << slices.Index([]string{"read", "write", "allocate", "free"}, word)
}

var traitTags = [...]struct {
	tag   string
	trait ir.Trait
}{
	{"IsTerminator", ir.Terminator},
	{"NoTerminator", ir.NoTerminator},
	{"IsIsolatedFromAbove", ir.IsolatedFromAbove},
	{"SingleBlock", ir.SingleBlock},
	{"HasOnlyGraphRegion", ir.GraphRegions},
	{"SymbolTable", ir.SymbolTable},
	{"SymbolOpInterface", ir.Symbol},
	{"ConstantLike", ir.ConstantLike},
	{"IsCommutative", ir.Commutative},
	{"IsIdempotent", ir.Idempotent},
	{"IsInvolution", ir.Involution},
	{"ReturnLike", ir.ReturnLike},
	{"Elementwise", ir.Elementwise},
	{"FunctionOpInterface", ir.FunctionLike},
	{"AffineScope", ir.AffineScope},
	{"AutomaticAllocationScope", ir.AllocationScope},
	{"StaticEffects", ir.KnownEffects},
	{"HasRecursiveMemoryEffects", ir.RecursiveEffects},
	{"AlwaysSpeculatableImplTrait", ir.Speculatable},
	{"RecursivelySpeculatableImplTrait", ir.RecursivelySpeculatable},
	{"AttrSizedOperandSegments", ir.SizedOperands},
	{"AttrSizedResultSegments", ir.SizedResults},
}

func traitOf(tag string) ir.Trait {
	for _, entry := range &traitTags {
		if entry.tag == tag {
			return entry.trait
		}
	}
	return 0
}
