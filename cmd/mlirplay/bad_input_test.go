package main

import (
	"strings"
	"testing"
)

// TestBadInput gives each command what strangers might. Every answer has its own exit code, and names the cause.
func TestBadInput(t *testing.T) {
	const limit = 5
	program := func(body string) string { return "func.func @main() {\n" + body + "\nreturn\n}" }
	nested := func(opening, inner, closing string) string {
		return strings.Repeat(opening, 100_000) + inner + strings.Repeat(closing, 100_000)
	}
	for _, c := range []struct {
		name, input string
		// code and says are for run, and verdict for triage.
		code          int
		says, verdict string
	}{
		{"empty", "", 1, "no function @main", "no-program"},
		{"binary", "\x7fELF\x02\x01\x00\xff\xfe", 1, "<stdin>:1:1: error", "no-program"},
		{"bytecode", "ML\xefR\x0d\x00", 3, "mlir-opt", "unsupported"},
		{"cut short", "func.func @main() {\n  %0 = arith.constant dense<[1,", 1, "<stdin>:2:", "invalid-input"},
		{"deep regions", nested("module {", "", "}"), limit, "depth of nesting", "limit"},
		{"deep types", "func.func private @f(" + nested("tuple<", "i1", ">") + ")", limit, "depth of nesting", "limit"},
		{"deep attributes", "module attributes {a.b = " + nested("[", "", "]") + "} {}", limit, "depth of nesting", "limit"},
		{"endless recursion", program("call @main() : () -> ()"), limit, "nested calls", "limit"},
		{"enormous buffer", program("%m = memref.alloc() : memref<1000000000000xf64>"), limit, "bytes", "limit"},
		{"enormous tensor", program("%t = tensor.generate { ^bb0(%i: index): tensor.yield %i : index } : tensor<4000000000xindex>"), limit, "bytes", "limit"},
		{"terminal escapes", "func.func @main() {\n  \x1b[2Jwiped\n}", 1, "<stdin>:2:3", "invalid-input"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, said, code := invoke(c.input, "run"); code != c.code || !strings.Contains(said, c.says) || strings.Contains(said, "\x1b") || len(said) > 2000 {
				t.Errorf("run gives exit code %d: %.2100q", code, said)
			}
			if answer, _, code := invoke(c.input, "triage", "--json"); code != 0 || !strings.Contains(answer, `"verdict": "`+c.verdict+`"`) {
				t.Errorf("triage gives exit code %d: %.300s", code, answer)
			}
			if _, said, code := invoke(c.input, "reduce"); code != 0 {
				t.Errorf("reduce gives exit code %d: %.300s", code, said)
			}
		})
	}
}
