package triage

import (
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
)

// lit returns a test that fails while the fault is there: it checks what the program
// prints after the pass or, if that was not run, that its functions come through.
func (c *testCase) lit() string {
	prefix := "CHECK"
	for strings.Contains(c.text, prefix) {
		prefix += "X"
	}
	run, checks := "mlir-opt %s "+strings.ReplaceAll(c.opt(), "%", "%%"), c.expectedLines()
	if len(checks) > 0 || c.Verdict == Undefined || c.Verdict == WrongResult {
		run += " | " + strings.ReplaceAll(c.run(), "%", "%%")
	} else if module := c.Stages[c.from].module; module != nil {
		for _, op := range functions(module) {
			if op.IsPublic() {
				checks = append(checks, ir.SymbolRef(op.SymbolName()).String())
			}
		}
	}
	if len(checks) > 0 {
		run += " | FileCheck %s"
	}
	if len(checks) > 0 && prefix != "CHECK" {
		run += " --check-prefix=" + prefix
	}
	checks = ir.Each(checks, func(line string) string { return "// " + prefix + "{LITERAL}: " + line + "\n" })
	return "// RUN: " + strings.ReplaceAll(run, "\n", " ") + "\n// END.\n\n" + c.text + "\n" + strings.Join(checks, "")
}

// expectedLines returns the start of what the command run prints for the case's input, without addresses.
func (c *testCase) expectedLines() (lines []string) {
	const most = 200
	call, module := c.shown(), c.Stages[c.from].module
	if call.Entry == "" || c.Verdict != WrongResult && c.Verdict != OK {
		return nil
	}
	var output strings.Builder
	call.Output, call.Result = &output, ""
	if _, err := c.engine.Runner.Run(module, call); err != nil {
		return nil
	}
	for line := range strings.Lines(diag.Printable(output.String())) {
		if line = strings.TrimSpace(line); line != "" && !strings.Contains(line, "base@") && len(lines) < most {
			lines = append(lines, line)
		}
	}
	return lines
}
