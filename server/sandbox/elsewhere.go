//go:build !linux

package sandbox

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

func find() (s *Sandbox, reason string) { return nil, "it needs Linux, and this is " + runtime.GOOS }

func (*Sandbox) start(cmd *exec.Cmd, _ Job) error { return cmd.Start() }

// watch has no /proc to read, so only time and output are capped.
func watch(context.Context, int, Limits, context.CancelCauseFunc) {}

func (*Sandbox) ending(state *os.ProcessState) (code int, signal string) {
	const firstException = 0xC0000000 // how Windows tells a crash
	if code = state.ExitCode(); code < 0 || int64(code) >= firstException {
		return 0, strings.TrimPrefix(state.String(), "signal: ")
	}
	return code, ""
}
