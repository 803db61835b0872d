package upstream

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/triage"
)

// Outcome is how a tool took a case.
type Outcome string

// The outcomes.
const (
	Passes  Outcome = "passes"
	Rejects Outcome = "rejects"
	Crashes Outcome = "crashes"
	Stopped Outcome = "stopped" // by a cap of the sandbox
)

// Ending is what became of one run.
type Ending struct {
	Outcome Outcome `json:"outcome"`
	// Message is the first error, or what a crash is known by.
	Message string `json:"message,omitempty"`
	Signal  string `json:"signal,omitempty"`
	// Trace has the innermost frames below the signal's handler.
	Trace []string `json:"trace,omitempty"`

	output string
	// line is the one of the input that the error is about, or 0.
	line int
}

// run gives a text to the tool.
func (t *Tool) run(text string, steps []step, printing ...string) Ending {
	result, err := t.start(text, slices.Concat([]string{"--allow-unregistered-dialect"}, printing, arguments(steps))...)
	switch {
	case err != nil:
		return Ending{Outcome: Stopped, Message: err.Error()}
	case result.Signal != "":
		return crashIn(string(result.Stderr), result.Signal)
	case result.Code == 0:
		return Ending{Outcome: Passes, output: string(result.Stdout)}
	}
	for line := range strings.Lines(string(result.Stderr)) {
		if place, message, found := strings.Cut(line, "error: "); found && strings.TrimSpace(message) != "" {
			return Ending{Outcome: Rejects, Message: clipped(message), line: lineIn(place)}
		}
	}
	return Ending{Outcome: Rejects, Message: clipped(result.Complaint())}
}

func clipped(text string) string {
	const longest = 300
	if text = strings.TrimSpace(text); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// lineIn returns the line of the first place in a message or a location, or 0.
func lineIn(text string) int {
	_, rest, _ := strings.Cut(text, "<stdin>")
	digits, _, _ := strings.Cut(strings.TrimLeft(rest, `":`), ":")
	line, _ := strconv.Atoi(digits)
	return line
}

// crashIn names a crash by its assertion, or else by its innermost function. Neither holds an address.
func crashIn(stderr, signal string) Ending {
	const mostFrames = 12
	end, stated, innermost := Ending{Outcome: Crashes, Signal: signal}, "", ""
	for line := range strings.Lines(stderr) {
		for _, mark := range []string{"Assertion `", "Assertion failed", "LLVM ERROR: ", "UNREACHABLE executed"} {
			if at := strings.Index(line, mark); at >= 0 && stated == "" {
				stated = ": " + strings.TrimSuffix(clipped(line[at:]), ".")
			}
		}
		function, isFrame := frameIn(line)
		if !isFrame || len(end.Trace) == mostFrames || len(end.Trace) == 0 && isHandler(line, function) {
			continue
		}
		end.Trace = append(end.Trace, cmp.Or(function, "(no symbol)"))
		// The pass manager is not where a pass without symbols went wrong.
		if innermost == "" && function != "" && len(end.Trace) <= 3 && !strings.Contains(function, "OpToOpPassAdaptor") {
			innermost = " in " + function
		}
	}
	end.Trace, end.Message = slices.Compact(end.Trace), signal+cmp.Or(stated, innermost)
	return end
}

// frameIn reads `#3 0x... f(x) (lib+0x...)` and `3  lib 0x... f(x) + 12`. It drops the parameters.
func frameIn(line string) (function string, isFrame bool) {
	words := strings.Fields(line)
	address := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "0x") })
	if address != 1 && address != 2 {
		return "", false
	}
	if _, err := strconv.Atoi(strings.TrimPrefix(words[0], "#")); err != nil {
		return "", false
	}
	function = strings.ReplaceAll(strings.Join(words[address+1:], " "), "(anonymous namespace)::", "")
	for _, end := range []string{"(", " + ", " /", " ./"} {
		function, _, _ = strings.Cut(function, end)
	}
	return clipped(function), true
}

// isHandler knows the frames that every crash starts with.
func isHandler(line, function string) bool {
	return function == "" && strings.Contains(line, "libLLVM") ||
		slices.ContainsFunc([]string{"libc.so", "llvm::sys::", "SignalHandler", "__restore_rt", "pthread_kill", "/stdlib/", "/signal/", "/assert/"},
			func(mark string) bool { return strings.Contains(line, mark) })
}

func (e Ending) crash(pass string) *triage.Crash {
	cause := diag.Errorf(0, "%s", e.Message)
	if len(e.Trace) > 0 {
		cause.Notef(0, "from the innermost: %s", strings.Join(e.Trace[:min(len(e.Trace), 4)], ", "))
	}
	return &triage.Crash{Pass: pass, Cause: cause}
}
