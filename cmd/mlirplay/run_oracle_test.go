//go:build oracle

package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"mlirplay/passes/all"
)

var programs = flag.Int("programs", 200, "how many generated programs to compare with mlir-runner")

// lowering is ours, with a pass of MLIR's for the ops that LLVM lacks.
var lowering = "builtin.module(" + strings.Replace(strings.Join(all.ToLLVM(), ","), "convert-vector-to-llvm", "convert-math-to-funcs,convert-vector-to-llvm", 1) + ")"

func pipe(input, name string, args ...string) (string, error) {
	var errs strings.Builder
	tool := exec.Command(name, args...)
	tool.Stdin, tool.Stderr = strings.NewReader(input), &errs
	output, err := tool.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s", name, err, errs.String())
	}
	return string(output), nil
}

// checkAgainstRunner compares mlir-runner's output with ours, on a program and on MLIR's lowering of it.
func checkAgainstRunner(program string) error {
	runner, err := exec.LookPath("mlir-runner-22")
	if err == nil {
		runner, err = filepath.EvalSymlinks(runner)
	}
	if err != nil {
		return err
	}
	libraries := filepath.Join(runner, "../../lib")
	lowered, err := pipe(program, "mlir-opt-22", "--pass-pipeline="+lowering)
	if err != nil {
		return err
	}
	want, err := pipe(lowered, runner, "-e=main", "--entry-point-result=void",
		"--shared-libs="+libraries+"/libmlir_runner_utils.so.22.1,"+libraries+"/libmlir_c_runner_utils.so.22.1")
	if err != nil {
		return err
	}
	if err := checkExport(lowered, want, libraries); err != nil {
		return err
	}
	for i, text := range []string{program, lowered} {
		got, complaint, code := invoke(text, "run")
		if code != 0 || !sameButForRounding(got, want) {
			return fmt.Errorf("%s, exit code %d: %s%s", []string{"as written", "lowered"}[i], code, complaint, firstDifference(got, want))
		}
	}
	return nil
}

// checkExport has LLVM run what we make of a lowered program.
func checkExport(lowered, want, libraries string) error {
	exported, complaint, code := invoke(lowered, "translate", "--mlir-to-llvmir")
	if code != 0 {
		return fmt.Errorf("translate, exit code %d: %s", code, complaint)
	}
	exported = strings.ReplaceAll(exported, "@main(", "@program(") + "define i32 @main() {\ncall void @program()\nret i32 0\n}"
	got, err := pipe(exported, "lli-22", "-O0", "--dlopen="+libraries+"/libmlir_runner_utils.so.22.1", "--dlopen="+libraries+"/libmlir_c_runner_utils.so.22.1")
	if err == nil && !sameButForRounding(got, want) {
		err = fmt.Errorf("as LLVM IR: %s", firstDifference(got, want))
	}
	return err
}

// TestOracleRun replays the golden programs that take no arguments, and need no GPU.
func TestOracleRun(t *testing.T) {
	eachGolden(t, func(t *testing.T, _ string, _ *txtar.Archive, cases []goldenCase) {
		for i, c := range cases {
			unfit := strings.Contains(c.stdin, "@main() ->") || strings.Contains(c.stdin, "gpu.launch")
			if _, _, code := c.run(); c.command != "run" || c.remark != "" || code != 0 || unfit {
				continue
			}
			if err := checkAgainstRunner(c.stdin); err != nil {
				t.Errorf("case %d: %v", i+1, err)
			}
		}
	})
}

// TestOracleGenerated goes round all the recipes. Programs are run in batches, since the tools are slow to start.
func TestOracleGenerated(t *testing.T) {
	const batch = 25
	recipes := append(tosaRecipes(), linalgRecipes()...)
	for first := 0; first < *programs; first += batch {
		var bodies []string
		for seed := first; seed < min(first+batch, *programs); seed++ {
			bodies = append(bodies, generate(recipes[seed%len(recipes)], seed))
		}
		whole := checkAgainstRunner(withMain(bodies...))
		for i := 0; whole != nil && i < len(bodies); i++ {
			if err := checkAgainstRunner(withMain(bodies[i])); err != nil {
				t.Errorf("seed %d: %v\n%s", first+i, err, bodies[i])
			}
		}
		if whole != nil && !t.Failed() {
			t.Errorf("seeds from %d: %v", first, whole)
		}
	}
}
