//go:build oracle

package upgrade

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	lowerTosa = "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=1},tosa-to-tensor))"
	toLoops   = "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --expand-strided-metadata --lower-affine " +
		"--convert-vector-to-scf --convert-scf-to-cf --convert-vector-to-llvm --convert-math-to-llvm --arith-expand "
	toLLVM    = " --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts"
	libraries = "--shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so,/usr/lib/llvm-22/lib/libmlir_runner_utils.so"
)

func pipe(t *testing.T, input, tool string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), tool, args...)
	var errors strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(input), &errors
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.1000s", command, err, &errors)
	}
	return string(output)
}

// lowerAndRun returns what a program prints when one version's tools compile it.
func lowerAndRun(t *testing.T, version, program string) string {
	t.Helper()
	flags, runner := toLoops+"--finalize-memref-to-llvm"+toLLVM, "mlir-cpu-runner-"
	switch version {
	case "16":
		flags = "--empty-tensor-to-alloc-tensor " + toLoops + "--convert-memref-to-llvm" + toLLVM
	case "22":
		flags, runner = flags+" --convert-ub-to-llvm", "mlir-runner-"
	}
	program = pipe(t, program, "mlir-opt-"+version, lowerTosa)
	program = pipe(t, program, "mlir-opt-"+version, strings.Fields(flags)...)
	output := pipe(t, program, runner+version, "-e", "main", "--entry-point-result=void", libraries)
	return regexp.MustCompile(`0x\w+`).ReplaceAllString(output, "")
}

func TestUpgradesKeepTheirMeaning(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(filepath.Base(s.path), func(t *testing.T) {
			pipe(t, s.new(), "mlir-opt-22")
			switch how, version, _ := strings.Cut(strings.TrimSpace(string(s.archive.Comment)), " "); how {
			case "read":
				pipe(t, s.old(), "mlir-opt-"+version)
			case "run":
				if then, now := lowerAndRun(t, version, s.old()), lowerAndRun(t, "22", s.new()); then != now || now == "" {
					t.Errorf("MLIR %s printed\n%s\nbut MLIR 22 printed\n%s", version, then, now)
				}
			}
		})
	}
}

func TestUpstreamAcceptsUpgradedPasses(t *testing.T) {
	for _, s := range passSamples {
		for _, flags := range splitOpts(s.new) {
			pipe(t, "func.func @f() { return }", "mlir-opt-22", flags...)
		}
	}
}
