package ods

import "strings"

// spacing decides which elements are printed after a space. As in MLIR, that
// depends on the format alone, and not on which optional groups are present.
type spacing struct {
	wanted           bool
	afterPunctuation bool
	inData           bool // in a type or attribute
}

func (s *spacing) sequence(elements []*element) {
	for _, e := range elements {
		s.element(e)
	}
}

func (s *spacing) element(e *element) {
	switch e.kind {
	case literalElement:
		e.space = s.wanted && s.suits(e.text)
		s.wanted = !isOneOf(e.text, "<({[")
		s.afterPunctuation = !isWordStart(e.text[0])
	case spaceElement:
		if e.text == "\n" && !s.inData {
			return
		}
		s.wanted, s.afterPunctuation = false, e.text != " " || s.inData && s.afterPunctuation
	case attrDictElement, propDictElement:
		s.afterPunctuation = false
	case groupElement, anyOrderElement, clauseElement:
		before := *s
		s.sequence(e.children)
		if s.inData && len(e.others) > 0 {
			*s = before
		}
		s.sequence(e.others)
	default:
		if !e.implied {
			e.space = s.wanted || !s.afterPunctuation
			s.wanted, s.afterPunctuation = true, false
		}
	}
}

// suits reports whether a literal takes a space in front.
func (s *spacing) suits(literal string) bool {
	if s.afterPunctuation {
		return !isOneOf(literal, ">)}],")
	}
	return !isOneOf(literal, "<>(){}[],")
}

func isOneOf(text, characters string) bool {
	return len(text) == 1 && strings.Contains(characters, text)
}

func isWordStart(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }
