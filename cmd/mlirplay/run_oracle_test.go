//go:build oracle

package main

import (
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var programs = flag.Int("programs", 200, "how many generated programs to compare with mlir-runner")

// lowering takes every dialect that runs on a CPU down to llvm.
const lowering = `builtin.module(
	func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor),
	convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},
	convert-linalg-to-loops,scf-forall-to-for,func.func(lower-vector-mask,lower-vector-multi-reduction),convert-vector-to-scf,
	expand-realloc,expand-strided-metadata,affine-expand-index-ops,lower-affine,convert-scf-to-cf,convert-complex-to-standard,arith-expand,
	convert-math-to-funcs,convert-vector-to-llvm,convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)`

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
	lowered, err := pipe(program, "mlir-opt-22", "--pass-pipeline="+strings.NewReplacer("\n", "", "\t", "").Replace(lowering))
	if err != nil {
		return err
	}
	want, err := pipe(lowered, runner, "-e=main", "--entry-point-result=void",
		"--shared-libs="+libraries+"/libmlir_runner_utils.so.22.1,"+libraries+"/libmlir_c_runner_utils.so.22.1")
	if err != nil {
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

var printedNumber = regexp.MustCompile(`0x[0-9a-f]+|-?(nan|[0-9.]+(e[-+][0-9]+)?)`)

// sameButForRounding ignores addresses too. Two whole numbers must be equal.
func sameButForRounding(got, want string) bool {
	ours, theirs := printedNumber.FindAllString(got, -1), printedNumber.FindAllString(want, -1)
	if printedNumber.ReplaceAllString(got, "#") != printedNumber.ReplaceAllString(want, "#") {
		return false
	}
	for i, text := range ours {
		x, _ := strconv.ParseFloat(text, 64)
		y, _ := strconv.ParseFloat(theirs[i], 64)
		near := strings.Contains(text+theirs[i], ".") && math.Abs(x-y) <= 2e-5*max(math.Abs(y), 1)
		if x != y && !near && !strings.HasPrefix(text, "0x") && (!strings.HasSuffix(text, "nan") || !strings.HasSuffix(theirs[i], "nan")) {
			return false
		}
	}
	return true
}

// TestOracleRun replays the golden programs that take no arguments.
func TestOracleRun(t *testing.T) {
	eachGolden(t, func(t *testing.T, _ string, _ *txtar.Archive, cases []goldenCase) {
		for i, c := range cases {
			if _, _, code := c.run(); c.command != "run" || c.remark != "" || code != 0 || strings.Contains(c.stdin, "@main() ->") {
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

func withMain(bodies ...string) string {
	var functions, calls strings.Builder
	for i, body := range bodies {
		fmt.Fprintf(&functions, "func.func @program%d() {\n%s  return\n}\n", i, body)
		fmt.Fprintf(&calls, "  call @program%d() : () -> ()\n", i)
	}
	return functions.String() + "func.func @main() {\n" + calls.String() + "  return\n}\n"
}
