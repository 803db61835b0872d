// Package repair owns the record of a change that was made to a user's input.
// The report reader and the upgrader make no change without one.
package repair

import "strings"

// Place says which part of the input a repair changed.
type Place string

// The parts of the input.
const (
	InIR      Place = "ir"
	InCommand Place = "command"
)

// Repair is one change to the input.
type Repair struct {
	Place Place `json:"place"`
	// Message says what was done, in lower case and without a full stop.
	Message string `json:"message"`
	// Line is the first line of the IR that changed, from 1, or 0.
	Line   int    `json:"line,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Excerpt shortens text for Before or After. One op may hold a whole model's weights.
func Excerpt(text string) string {
	const head, tail = 240, 120
	if len(text) <= head+tail {
		return text
	}
	return strings.ToValidUTF8(text[:head]+" ... "+text[len(text)-tail:], "")
}
