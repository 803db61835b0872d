//go:build oracle

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mlirOptSays returns all that mlir-opt-22 writes, as a terminal would show it.
func mlirOptSays(t *testing.T, text string, args ...string) string {
	t.Helper()
	command := exec.Command("mlir-opt-22", args...)
	command.Stdin = strings.NewReader(text)
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestOracleLogOfAMiscompilation(t *testing.T) {
	report, err := os.ReadFile(filepath.Join("..", "..", "web", "examples", "miscompile.md"))
	if err != nil {
		t.Fatal(err)
	}
	input := strings.TrimPrefix(strings.Split(string(report), "```")[1], "mlir")
	const pipeline = "-p=builtin.module(func.func(cse,canonicalize,loop-invariant-code-motion),symbol-dce,convert-scf-to-cf,convert-arith-to-llvm)"
	for _, flags := range []string{
		"--mlir-print-ir-after-all",
		"--mlir-print-ir-before-all",
		"--mlir-print-ir-after-all --mlir-print-ir-before-all",
		"--mlir-print-ir-after-all --mlir-print-ir-after-change",
		"--mlir-print-ir-after-all --mlir-print-ir-module-scope --mlir-disable-threading",
		"--mlir-print-ir-after-all --mlir-print-op-generic",
		"--mlir-print-ir-after-all --mlir-print-debuginfo",
	} {
		log := mlirOptSays(t, input, append(strings.Fields(flags), pipeline)...)
		for _, text := range []string{log, input + log} {
			if said, _, _ := invoke(text, "triage"); !strings.HasPrefix(said, "wrong-result: The pass 'loop-invariant-code-motion'") {
				t.Errorf("%s: %s", flags, said)
			}
		}
		reproducer, _, _ := invoke(log, "triage", "--export=reproducer")
		if out := mlirOptSays(t, reproducer, "--run-reproducer"); strings.Index(out, "arith.remsi") > strings.Index(out, "scf.for") {
			t.Errorf("%s: the reproducer gives\n%s", flags, out)
		}
	}
}
