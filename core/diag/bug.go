package diag

import (
	"runtime"
	"strings"
)

// bug describes a panic, with the innermost frames of our own code as notes.
func bug(cause any) *Error {
	const shown = 8
	err := New(Internal, 0, "this is a bug in mlirplay: %v", cause)
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more && len(err.Notes) < shown; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if name, ours := strings.CutPrefix(frame.Function, "mlirplay/"); ours {
			err.Notef(0, "in %s, line %d", name, frame.Line)
		}
	}
	return err
}
