package triage_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"mlirplay/triage"
)

// withOneFault returns a function of about that many ops, some in loops and branches.
// All feed its result, and only one is given.
func withOneFault(seed uint64, ops int, fault string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("func.func @main() -> i32 {\n  %v0 = arith.constant 7 : i32\n  %zero = arith.subi %v0, %v0 : i32\n  %one = arith.constant 1 : i32\n")
	i := 0
	for written, faultAt := 0, ops/4+random.IntN(ops/2); written < ops; i++ {
		name := []string{"addi", "muli", "xori", "subi", "maxsi"}[random.IntN(5)]
		op, size := fmt.Sprintf("arith.%s %%v%d, %%v%d : i32", name, i, random.IntN(i+1)), 1
		if written >= faultAt {
			op, faultAt = fmt.Sprintf(fault, i), ops
		}
		switch random.IntN(12) {
		case 0:
			op, size = "scf.for %i = %zero to %v0 step %one iter_args(%s = %v0) -> i32 : i32 {\n    %r = "+op+"\n    scf.yield %r : i32\n  }", 3
		case 1:
			op, size = "scf.execute_region -> i32 {\n    %r = "+op+"\n    scf.yield %r : i32\n  }", 3
		}
		fmt.Fprintf(&text, "  %%v%d = %s\n", i+1, op)
		written += size
	}
	return text.String() + fmt.Sprintf("  return %%v%d : i32\n}\n", i)
}

const dividesByZero = "arith.divsi %%v%d, %%zero : i32"

// reduced checks that every step on the way has the verdict, and returns the last.
func reduced(t *testing.T, first *triage.Result) (last *triage.Result) {
	t.Helper()
	if !first.Reducible {
		t.Fatalf("cannot reduce %s", first.Summary)
	}
	first.Reduce(func(better triage.Reduced) {
		if last = engine.Triage(better.Input, triage.Options{}); last.Verdict != first.Verdict || last.Pass != first.Pass {
			t.Fatalf("%s\nbecame %s\nfor %+v", first.Summary, last.Summary, better.Input)
		}
	})
	return last
}

func TestOneFaultAmong500Ops(t *testing.T) {
	for seed := range uint64(3) {
		got := reduced(t, engine.Triage(triage.Input{IR: withOneFault(seed, 500, dividesByZero), Pipeline: "--cse"}, triage.Options{}))
		if got.Stages[0].Ops > 5 || len(got.Stages) > 1 {
			t.Errorf("seed %d left %s\n%s", seed, got.Command, got.IR)
		}
	}
}

func TestReduce(t *testing.T) {
	example := func(name string) string {
		text, err := os.ReadFile("../web/examples/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	const branches = `func.func private @inner(%d: i32) -> i32 {
  %no = arith.constant false
  cf.cond_br %no, ^a, ^b(%d : i32)
^a:
  return %d : i32
^b(%e: i32):
  %r = arith.remui %e, %e : i32
  return %r : i32
}
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %r = call @inner(%zero) : (i32) -> i32
  return %r : i32
}`
	for _, c := range []struct {
		name, ir, pipeline string
		ops, passes        int
		has                string
	}{
		{"calls and branches", branches, "", 5, 0, "arith.remui"},
		{"shapes and constants", strings.Replace(example("cnn.mlir"), "dense<33>", "dense<63>", 1), "", 9, 0, "tensor<1x1x1x1xi32>"},
		{"memory", example("buffer.mlir"), "--convert-scf-to-cf", 7, 0, "memref.store"},
		{"a wrong value", divides, "--cse --round --two-to-three --canonicalize", 4, 1, "constant 2"},
		{"made-up values", halves, "--cse --two-to-three", 4, 1, "constant 2"},
		{"added undefined behaviour", divides, "--two-to-zero --cse", 5, 1, "arith.divsi"},
		{"a refusal", halves + divides, "--cse --refuse", 3, 1, "@half"},
		{"invalid IR", strings.Replace(halves, "arith.addi", "arith.adi", 1) + divides, "--cse", 0, 0, "arith.adi"},
		{"an invalid pipeline", divides, "--cse --nope --round", 1, 0, "module"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := reduced(t, engine.Triage(triage.Input{IR: c.ir, Pipeline: c.pipeline}, triage.Options{}))
			if got.Stages[0].Ops > c.ops || len(got.Stages)-1 != c.passes || !strings.Contains(got.IR, c.has) {
				t.Errorf("left %d ops for %s\n%s", got.Stages[0].Ops, got.Command, got.IR)
			}
		})
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, ops := range []int{500, 5000, 50000} {
		input := triage.Input{IR: withOneFault(1, ops, dividesByZero)}
		b.Run(fmt.Sprint(ops), func(b *testing.B) {
			for b.Loop() {
				engine.Triage(input, triage.Options{}).Reduce(func(triage.Reduced) {})
			}
		})
	}
}
