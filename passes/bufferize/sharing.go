package bufferize

import (
	"slices"

	"mlirplay/core/ir"
)

// sharing decides which values may share a buffer. No write spoils a read within
// a set of aliases, so joining two takes only a look at the pairs across them.
type sharing struct {
	*state
	// known has each set's accesses, by its first member.
	known map[*ir.Value]*accesses
}

// accesses are those of one set of aliases. Only writes in place count.
type accesses struct {
	reads, writes     []access
	readOnly, checked bool
}

// access is a read or a write, with what is asked of it again and again.
type access struct {
	*ir.Use
	threads *ir.Region
	// definitions, for a read, are the values whose writes it can see.
	definitions []*ir.Value
}

func (s *state) accessesOf(v *ir.Value) *accesses {
	set := &accesses{}
	for _, member := range s.aliasing.members(v) {
		set.readOnly = set.readOnly || !s.isWritable(member)
		for use := range member.Uses() {
			a := access{Use: use, threads: s.threadsAround(use.Op().Block())}
			if s.inPlace[use] && s.writes(use) {
				set.writes = append(set.writes, a)
			}
			if s.reads(use) || !s.writes(use) && s.anyAliasIsRead(use) {
				a.definitions = s.definitionsOf(member)
				set.reads = append(set.reads, a)
			}
		}
	}
	return set
}

func (s sharing) of(v *ir.Value) *accesses {
	first := s.aliasing.members(v)[0]
	if s.known[first] == nil {
		s.known[first] = s.accessesOf(v)
	}
	return s.known[first]
}

// spoil reports whether some write could come between a read and the definition that it must see.
func (s *state) spoil(writes, reads []access) bool {
	for _, write := range writes {
		for _, read := range reads {
			if s.races(read, write) || s.clobbers(write.Use, read) {
				return true
			}
		}
	}
	return false
}

// checkInput refuses what would go wrong whatever the analysis decides.
func (s sharing) checkInput(op *ir.Op) {
	if s.model(op) == nil {
		return
	}
	if op.Is("bufferization.to_tensor") && op.Attr("restrict") == nil && op.IsUsed() {
		panic(op.Errorf("needs 'restrict' to be analysed"))
	}
	for _, use := range tensorUses(op) {
		if !s.inPlace[use] || s.of(use.Value()).checked {
			continue
		}
		set := s.of(use.Value())
		if set.checked = true; s.spoil(set.writes, set.reads) {
			panic(op.Errorf("must use operand #%d in place, but that would overwrite what is read later", use.Index()))
		}
		if set.readOnly && len(set.writes) > 0 {
			panic(op.Errorf("must use operand #%d in place, but that would write to a read-only buffer", use.Index()))
		}
	}
}

// tryInPlace has use share its buffer with its aliases, unless that would spoil
// a read or write to what is read-only.
func (s sharing) tryInPlace(use *ir.Use) {
	sets := ir.List(s.of(use.Value()))
	for _, a := range s.aliases(use) {
		if set := s.of(a.value); !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
	}
	if s.writes(use) {
		sets = append(sets, &accesses{writes: []access{{Use: use, threads: s.threadsAround(use.Op().Block())}}})
	}
	for _, writer := range sets {
		for _, reader := range sets {
			if len(writer.writes) > 0 && reader.readOnly || reader != writer && s.spoil(writer.writes, reader.reads) {
				return
			}
		}
	}
	slices.SortFunc(sets, func(a, b *accesses) int { return len(b.reads) + len(b.writes) - len(a.reads) - len(a.writes) })
	joined := sets[0]
	for _, set := range sets[1:] {
		joined.reads, joined.writes = append(joined.reads, set.reads...), append(joined.writes, set.writes...)
		joined.readOnly = joined.readOnly || set.readOnly
	}
	s.useInPlace(use)
	s.known[s.aliasing.members(use.Value())[0]] = joined
}
