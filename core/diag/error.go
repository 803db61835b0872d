package diag

import (
	"errors"
	"fmt"
)

// Kind says whose fault an error is. Its value is the command's exit code.
type Kind uint8

// The kinds of error.
const (
	Invalid     Kind = 1 // bad input or usage, or a pass that refuses its input
	Internal    Kind = 2 // a bug in mlirplay
	Unsupported Kind = 3 // valid MLIR that mlirplay lacks
	Undefined   Kind = 4 // the program has undefined behaviour
	Limit       Kind = 5 // a stated limit was reached
)

// Error is a located message, with notes that point at related places.
type Error struct {
	Kind    Kind
	Pos     Pos
	Message string
	Notes   []Note
}

// Note adds detail to an Error. One without a position is advice.
type Note struct {
	Pos     Pos
	Message string
}

// New returns an error of the given kind. Messages start in lower case, have
// no full stop, and say what was expected and what was found.
func New(kind Kind, pos Pos, format string, args ...any) *Error {
	return &Error{Kind: kind, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Errorf returns an error for invalid input.
func Errorf(pos Pos, format string, args ...any) *Error {
	return New(Invalid, pos, format, args...)
}

func (e *Error) Error() string { return e.Message }

// Notef adds a note and returns e.
func (e *Error) Notef(pos Pos, format string, args ...any) *Error {
	e.Notes = append(e.Notes, Note{pos, fmt.Sprintf(format, args...)})
	return e
}

// From returns the *Error in err's chain. Any other error becomes invalid
// input without a position.
func From(err error) *Error {
	if located, ok := errors.AsType[*Error](err); ok {
		return located
	}
	return &Error{Kind: Invalid, Message: err.Error()}
}

// Catch stores a panic in *err, if it is deferred. Code that recurses deeply,
// such as the parser, stops by panicking with an *Error; any other panic is a
// bug of ours, and is reported as one.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		*err = bug(cause)
	}
}
