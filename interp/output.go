package interp

import (
	"io"

	"mlirplay/core/diag"
)

// StdioBuffer is how much C's library holds back when it writes to a pipe.
// mlir-runner prints the entry's result past that buffer, so ahead of it.
const StdioBuffer = 4096

// Print writes to the program's output.
func (m *Machine) Print(text []byte) {
	allowed := m.allowance(text)
	if m.holdsBack {
		m.pending = append(m.pending, allowed...)
		full := max(len(m.pending)-1, 0) / StdioBuffer * StdioBuffer
		allowed, m.pending = m.pending[:full], m.pending[full:]
	}
	m.write(m.output, allowed)
}

// Flush does C's fflush.
func (m *Machine) Flush() {
	pending := m.pending
	m.pending = nil
	m.write(m.output, pending)
}

// Log writes to the program's standard error.
func (m *Machine) Log(text string) { m.write(m.log, m.allowance([]byte(text))) }

// allowance counts text against the limit, and returns the part that is within it.
func (m *Machine) allowance(text []byte) []byte {
	room := m.limits.Output - m.printed
	m.printed += int64(len(text))
	return text[:min(int64(len(text)), room)]
}

func (m *Machine) write(to io.Writer, text []byte) {
	if len(text) > 0 {
		if _, err := to.Write(text); err != nil {
			panic(diag.From(err))
		}
	}
	if m.printed > m.limits.Output {
		panic(exceeded(m.limits.Output, "bytes of output", "max-output"))
	}
}
