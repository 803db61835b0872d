package passes

import "strings"

// setting is `name=value`, or a bare name.
type setting struct {
	name, value string
	valued      bool
}

func (s setting) String() string {
	if s.valued {
		return s.name + "=" + s.value
	}
	return s.name
}

const spaces = " \t\r\n"

func splitSettings(text string) (list []setting) {
	for _, word := range splitOutside(text, spaces) {
		name, value, valued := strings.Cut(word, "=")
		list = append(list, setting{name, value, valued})
	}
	return list
}

// splitOutside cuts text at the separators that lie outside quotes and braces,
// and leaves out empty pieces.
func splitOutside(text, separators string) (pieces []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && strings.IndexByte(separators, text[i]) < 0 {
			i = max(i, groupEnd(text, i))
			continue
		}
		if i > start {
			pieces = append(pieces, text[start:i])
		}
		start = i + 1
	}
	return pieces
}

// groupEnd returns where the quote or brace at text[start] closes, or -1.
func groupEnd(text string, start int) int {
	switch open := text[start]; open {
	case '"', '\'':
		if length := strings.IndexByte(text[start+1:], open); length >= 0 {
			return start + 1 + length
		}
	case '{':
		depth := 0
		for i := start; i < len(text); i++ {
			switch text[i] {
			case '{':
				depth++
			case '}':
				if depth--; depth == 0 {
					return i
				}
			}
		}
	}
	return -1
}

// unwrap removes one pair of quotes or braces from around a value.
func unwrap(text string) string {
	if text = strings.Trim(text, spaces); text != "" && groupEnd(text, 0) == len(text)-1 {
		return strings.Trim(text[1:len(text)-1], spaces)
	}
	return text
}

// wrap protects a value that would not be read back as it is.
func wrap(text string) string {
	if strings.ContainsAny(text, spaces+`,"'{`) {
		return "{" + text + "}"
	}
	return text
}
