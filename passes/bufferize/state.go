package bufferize

import (
	"slices"

	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

// state is one run of the pass.
type state struct {
	*options
	*rewrite.Rewriter
	module    *ir.Op
	models    map[*ir.OpDef]*model
	symbols   ir.Symbols
	dominance ir.Dominance

	// What the analysis has decided so far.
	inPlace               map[*ir.Use]bool
	aliasing, equivalence partition
	definitions           map[*ir.Value][]*ir.Value
	summaries, assumed    map[*ir.Op]*summary
	// recursive lists the functions that are called before they are rewritten.
	recursive []*ir.Op
	called    map[*ir.Op]bool
	// joinTypes holds the buffer types that have been predicted for the arguments of blocks.
	joinTypes map[*ir.Value]*ir.Type
	// guessing is set while copies are placed without an analysis.
	guessing bool

	pending []*ir.Value // the loop arguments whose buffer types are being predicted
	// globals holds the constant globals of the table globalsOf, by value.
	globals   map[*ir.Attr]*ir.Op
	globalsOf *ir.Op
	renamed   int // counts the globals that needed a suffix
}

func newState(o *options, rw *rewrite.Rewriter, module *ir.Op) *state {
	return &state{
		options: o, Rewriter: rw, module: module, models: map[*ir.OpDef]*model{}, inPlace: map[*ir.Use]bool{},
		aliasing: partition{}, equivalence: partition{}, definitions: map[*ir.Value][]*ir.Value{}, summaries: map[*ir.Op]*summary{},
		assumed: map[*ir.Op]*summary{}, called: map[*ir.Op]bool{}, joinTypes: map[*ir.Value]*ir.Type{},
	}
}

// partition groups values; one that it has not met is alone.
type partition map[*ir.Value]*[]*ir.Value

func (p partition) members(v *ir.Value) []*ir.Value {
	if group := p[v]; group != nil {
		return *group
	}
	return ir.List(v)
}

func (p partition) together(a, b *ir.Value) bool { return a == b || p[a] != nil && p[a] == p[b] }

func (p partition) join(a, b *ir.Value) {
	if p.together(a, b) {
		return
	}
	if len(p.members(a)) < len(p.members(b)) {
		a, b = b, a
	}
	if p[a] == nil {
		p[a] = &[]*ir.Value{a}
	}
	for _, v := range p.members(b) {
		*p[a], p[v] = append(*p[a], v), p[a]
	}
}

// An op without a model is taken to do anything to its operands.

func (s *state) reads(use *ir.Use) bool {
	m := s.model(use.Op())
	return m == nil || m.reads != nil && m.reads(s, use)
}

func (s *state) writes(use *ir.Use) bool {
	m := s.model(use.Op())
	return m == nil || m.writes != nil && m.writes(s, use)
}

func (s *state) aliases(use *ir.Use) (aliases []alias) {
	if m := s.model(use.Op()); m != nil && m.aliases != nil {
		return m.aliases(s, use)
	} else if m != nil {
		return nil
	}
	for _, result := range use.Op().Results() {
		if isTensor(result) {
			aliases = append(aliases, alias{value: result})
		}
	}
	return aliases
}

func (s *state) sources(v *ir.Value) (sources []source) {
	if isJoin(v) {
		return branchedTo(v)
	}
	if m := s.model(owner(v)); m != nil && m.sources != nil {
		return m.sources(s, v)
	}
	for _, use := range tensorUses(owner(v)) {
		for _, a := range s.aliases(use) {
			if a.value == v {
				sources = append(sources, source{use, a.equivalent})
			}
		}
	}
	return sources
}

func (s *state) isWritable(v *ir.Value) bool {
	m := s.model(owner(v))
	return m != nil && (m.readOnly == nil || isJoin(v) || !m.readOnly(s, v))
}

func (s *state) isInPlace(use *ir.Use) bool {
	if s.guessing {
		m := s.model(use.Op())
		return !s.writes(use) || use.Op().Is("bufferization.to_buffer") || m != nil && m.inPlace != nil && m.inPlace(s, use)
	}
	return s.inPlace[use]
}

// traceBack follows aliases from v towards its definitions. It returns the
// values at which stop holds, and those at which the trail ends without that.
func (s *state) traceBack(v *ir.Value, equivalentOnly bool, stop func(*ir.Value) bool) (found, ends []*ir.Value) {
	seen := map[*ir.Value]bool{}
	for work := ir.List(v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if seen[v] {
			continue
		}
		if seen[v] = true; stop(v) {
			found = append(found, v)
			continue
		}
		var sources []source
		if s.model(owner(v)) != nil {
			sources = s.sources(v)
		}
		sources = slices.DeleteFunc(sources, func(from source) bool { return equivalentOnly && !from.equivalent })
		if len(sources) == 0 {
			ends = append(ends, v)
		}
		for _, from := range sources {
			work = append(work, from.use.Value())
		}
	}
	return found, ends
}

// isWritten reports whether v gets its contents where it is defined.
func (s *state) isWritten(v *ir.Value) bool {
	op := v.Op()
	if op == nil || s.model(op) == nil {
		return true
	}
	if blank := s.model(op).blank; blank != nil {
		return !blank(v)
	}
	sources := s.sources(v)
	return len(sources) == 0 || slices.ContainsFunc(sources, func(from source) bool {
		if s.writes(from.use) || len(op.Regions()) == 0 {
			return s.writes(from.use)
		}
		inside, _ := s.traceBack(from.use.Value(), false, func(v *ir.Value) bool { return op.Contains(owner(v)) && s.isWritten(v) })
		return len(inside) > 0
	})
}

// definitionsOf returns the values whose writes a read of v can see.
func (s *state) definitionsOf(v *ir.Value) []*ir.Value {
	definitions, known := s.definitions[v]
	if !known {
		definitions, _ = s.traceBack(v, false, s.isWritten)
		s.definitions[v] = definitions
	}
	return definitions
}

// isRead reports whether v is read, by itself or through views of it.
func (s *state) isRead(v *ir.Value) bool {
	seen := map[*ir.Value]bool{v: true}
	for work := ir.List(v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		for use := range v.Uses() {
			if s.reads(use) {
				return true
			}
			for _, a := range s.aliases(use) {
				if !s.writes(use) && !seen[a.value] {
					seen[a.value], work = true, append(work, a.value)
				}
			}
		}
	}
	return false
}

func (s *state) anyAliasIsRead(use *ir.Use) bool {
	return slices.ContainsFunc(s.aliases(use), func(a alias) bool { return s.isRead(a.value) })
}
