// Package offloadtest has the programs that every GPU engine must run as the interpreter does.
package offloadtest

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/all"
	"mlirplay/server/offload"
)

const tosaToGPU = "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor), one-shot-bufferize{bufferize-function-boundaries}," +
	"convert-linalg-to-parallel-loops, func.func(gpu-map-parallel-loops), convert-parallel-loops-to-gpu"

// Each runs a subtest for each of the page's GPU examples, and for each program in this package's testdata.
// The test must be in a package beside offload.
func Each(t *testing.T, test func(t *testing.T, module *ir.Op)) {
	examples, _ := filepath.Glob("../../web/examples/gpu_*.mlir")
	others, _ := filepath.Glob("../offload/offloadtest/testdata/*.mlir")
	if len(examples) == 0 || len(others) == 0 {
		t.Fatal("the programs are missing")
	}
	for _, path := range append(examples, others...) {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, Read(t, path)) })
	}
}

// Read returns a file's module, with TOSA lowered to kernels.
func Read(t *testing.T, path string) *ir.Op {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	module := Parse(t, string(text))
	if strings.Contains(string(text), "tosa.") {
		if err := offload.Lower(module, tosaToGPU); err != nil {
			t.Fatal(err)
		}
	}
	return module
}

// Parse returns a module that has been verified.
func Parse(t *testing.T, text string) *ir.Op {
	t.Helper()
	file, err := asm.Parse(diag.NewSource("test", text), asm.ParseOptions{})
	if err == nil {
		err = ir.Verify(file.Module)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Module
}

// Agree requires run to print what the interpreter does, but for the last digits of floats.
func Agree(t *testing.T, module *ir.Op, run func(*ir.Op, interp.Options) (interp.Result, error)) {
	t.Helper()
	var want, got strings.Builder
	if _, err := all.Run(module, interp.Options{Output: &want, MakeUpArgs: true}); err != nil || want.Len() == 0 {
		t.Fatalf("the interpreter printed %q: %v", &want, err)
	}
	if _, err := run(module, interp.Options{Output: &got, MakeUpArgs: true}); err != nil {
		t.Fatal(err)
	}
	separates := func(r rune) bool { return strings.ContainsRune(" ,<>[]\n", r) }
	wanted, given := strings.FieldsFunc(want.String(), separates), strings.FieldsFunc(got.String(), separates)
	same := len(wanted) == len(given)
	for i := 0; same && i < len(wanted); i++ {
		x, _ := strconv.ParseFloat(wanted[i], 64)
		y, _ := strconv.ParseFloat(given[i], 64)
		same = wanted[i] == given[i] || strings.Contains(wanted[i], ".") && math.Abs(x-y) < 2e-6*math.Abs(x)
	}
	if !same {
		t.Errorf("got\n%swant\n%s", &got, &want)
	}
}
