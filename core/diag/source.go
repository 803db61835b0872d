// Package diag owns positions in source text, and the located errors that
// every other package reports.
package diag

import (
	"slices"
	"strings"
	"sync"
)

// Pos is a place in a Source: one more than the byte offset, so that the zero
// value means "nowhere".
type Pos int32

// At returns the position of a byte offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Offset returns the byte offset of a known position.
func (p Pos) Offset() int { return int(p) - 1 }

// Source is a named text that positions point into.
type Source struct {
	Name string
	Text string

	once   sync.Once
	starts []int32
}

// NewSource returns the source called name.
func NewSource(name, text string) *Source { return &Source{Name: name, Text: text} }

// lineStarts is built on demand: a run without errors never needs it.
func (s *Source) lineStarts() []int32 {
	s.once.Do(func() {
		s.starts = make([]int32, 1, strings.Count(s.Text, "\n")+1)
		offset := 0
		for line := range strings.Lines(s.Text) {
			offset += len(line)
			if strings.HasSuffix(line, "\n") {
				s.starts = append(s.starts, int32(offset))
			}
		}
	})
	return s.starts
}

// LineCol returns the line and byte column of p, both from 1, or zeros if p
// is nowhere.
func (s *Source) LineCol(p Pos) (line, col int) {
	if p <= 0 || s == nil {
		return 0, 0
	}
	starts := s.lineStarts()
	line, _ = slices.BinarySearch(starts, int32(p))
	return line, int(p) - int(starts[line-1])
}

// Line returns the text of a line, counted from 1, without its ending.
func (s *Source) Line(line int) string {
	text, _, _ := strings.Cut(s.Text[s.lineStarts()[line-1]:], "\n")
	return strings.TrimSuffix(text, "\r")
}
