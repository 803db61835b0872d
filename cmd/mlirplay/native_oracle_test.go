//go:build oracle

package main

import (
	"encoding/json"
	"strings"
	"testing"

	"mlirplay/server/upstream"
	"mlirplay/triage"
)

// hoisted is well defined, since its loop does not run.
const hoisted = `func.func @sum(%n: index, %a: i32, %b: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %a) -> i32 {
    %rest = arith.remsi %a, %b : i32
    %next = arith.addi %sum, %rest : i32
    scf.yield %next : i32
  }
  return %total : i32
}
func.func @main() {
  %n = arith.constant 0 : index
  %a = arith.constant 7 : i32
  %b = arith.constant 0 : i32
  %total = func.call @sum(%n, %a, %b) : (index, i32, i32) -> i32
  vector.print %total : i32
  return
}
`

type upstreamResult struct {
	triage.Result
	Upstream []upstream.Row
}

func triageUpstream(t *testing.T, text string, args ...string) (result upstreamResult) {
	t.Helper()
	said, complaint, _ := invoke(text, append([]string{"triage", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(said), &result); err != nil {
		t.Fatal(err, complaint)
	}
	return result
}

func TestUpstreamVerdicts(t *testing.T) {
	const unreadable = "func.func @f() {\n  test.format_literal_op keyword_$. -> : , = <> () []() ? + * {\n  }\n  return\n}\n"
	for _, c := range []struct {
		text, pipeline string
		verdict        triage.Verdict
		pass           string
		line           int
		outcome        upstream.Outcome
	}{
		{hoisted, "--cse --loop-invariant-code-motion --symbol-dce", triage.WrongResult, "loop-invariant-code-motion", 5, upstream.Passes},
		{hoisted, "builtin.module(func.func(cse,test-single-fold))", triage.OK, "", 0, upstream.Passes},
		{hoisted, "--cse --test-pass-crash", triage.UpstreamCrash, "test-pass-crash", 0, upstream.Crashes},
		{unreadable, "--cse --test-pass-crash --symbol-dce", triage.UpstreamCrash, "test-pass-crash", 0, upstream.Crashes},
		{hoisted, "--test-pass-failure", triage.InvalidPipeline, "test-pass-failure", 0, upstream.Rejects},
		{hoisted, "--load-pass-plugin=absent.so", triage.InvalidPipeline, "", 0, upstream.Rejects},
	} {
		got := triageUpstream(t, c.text, "--mlir-opt=mlir-opt-22", "--pipeline", c.pipeline)
		if got.Verdict != c.verdict || got.Pass != c.pass || got.Line != c.line || got.Upstream[0].Outcome != c.outcome {
			t.Errorf("%s: %s in '%s' at line %d: %s %+v", c.pipeline, got.Verdict, got.Pass, got.Line, got.Summary, got.Upstream)
		}
	}
}

func TestEachVersionGetsTheFormThatItReads(t *testing.T) {
	const old = "func.func @f(%a: f32) -> f32 {\n  %0 = arith.maxf %a, %a : f32\n  return %0 : f32\n}\n"
	rows := triageUpstream(t, old, "--upstream", "--pipeline=--test-pass-crash").Upstream
	if len(rows) < 3 || !strings.HasPrefix(rows[0].Version, "22.") {
		t.Fatalf("got %+v", rows)
	}
	for _, row := range rows {
		if row.Signal != "SIGABRT" || len(row.Trace) == 0 || row.Upgraded == strings.HasPrefix(row.Version, "16.") {
			t.Errorf("got %+v", row)
		}
	}
}

func TestReduceOnUpstream(t *testing.T) {
	for pass, verdict := range map[string]triage.Verdict{"loop-invariant-code-motion": triage.WrongResult, "test-pass-crash": triage.UpstreamCrash} {
		small, _, _ := invoke(hoisted, "reduce", "--mlir-opt=mlir-opt-22", "--pipeline=--cse --"+pass)
		got := triageUpstream(t, small, "--mlir-opt=mlir-opt-22")
		if got.Verdict != verdict || got.Pass != pass || len(got.Stages) != 2 || strings.Contains(small, "arith.addi") {
			t.Errorf("%s: %s\n%s", pass, got.Summary, small)
		}
	}
}

func TestNoSandboxIsRefusedUnlessAskedFor(t *testing.T) {
	path, err := upstream.Resolve("mlir-opt-22")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	for _, args := range [][]string{{"triage", "--mlir-opt", path}, {"run", "--engine=llvm"}} {
		if _, said, code := invoke(hoisted, args...); code != 3 || !strings.Contains(said, "bubblewrap") || !strings.Contains(said, "--no-sandbox") {
			t.Errorf("%v: exit %d: %s", args, code, said)
		}
	}
	if got := triageUpstream(t, hoisted, "--mlir-opt", path, "--no-sandbox"); got.Verdict != triage.OK {
		t.Error(got.Summary)
	}
}

func TestLLVMEngine(t *testing.T) {
	const values = `func.func @f(%t: tensor<?x2xf32>, %m: memref<3xi8>, %b: i1, %u: tensor<2xui8>, %h: f16) -> (tensor<?x2xf32>, i1, tensor<2xui8>, f16, i8) {
  %twice = tosa.add %t, %t : (tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x2xf32>
  %i = arith.constant 1 : index
  %x = memref.load %m[%i] : memref<3xi8>
  vector.print %x : i8
  return %twice, %b, %u, %h, %x : tensor<?x2xf32>, i1, tensor<2xui8>, f16, i8
}`
	lowered, _, _ := invoke("func.func @main() -> i32 {\n%0 = arith.constant -4 : i32\nreturn %0 : i32\n}", "opt", "--convert-to-llvm")
	for text, flags := range map[string][]string{
		hoisted: {},
		values:  {"-e=f", "--seed=3", "--arg=", "--arg=[1, -2, 3]", "--arg=true", "--arg=[200, 1]"},
		lowered: {"--entry-point-result=i32"},
	} {
		want, _, _ := invoke(text, append([]string{"run"}, flags...)...)
		if got, said, code := invoke(text, append([]string{"run", "--engine=llvm"}, flags...)...); got != want || want == "" || code != 0 {
			t.Errorf("%v: got %q, want %q; exit %d: %s", flags, got, want, code, said)
		}
	}
	for body, want := range map[string]int{
		"%no = arith.constant false\ncf.assert %no, \"no\"":                              1,
		"func.call @absent() : () -> ()":                                                 3,
		"%p = llvm.mlir.zero : !llvm.ptr\n%x = llvm.load volatile %p : !llvm.ptr -> i32": 4,
	} {
		if _, said, code := invoke("func.func private @absent()\nfunc.func @main() {\n"+body+"\nreturn\n}", "run", "--engine=llvm"); code != want {
			t.Errorf("%s: exit %d: %s", body, code, said)
		}
	}
	if _, said, code := invoke("func.func @main() {\ncf.br ^loop\n^loop:\nvector.print str \"\"\ncf.br ^loop\n}", "run", "--engine=llvm", "--max-time=300ms"); code != 5 {
		t.Errorf("an endless loop: exit %d: %s", code, said)
	}
}
