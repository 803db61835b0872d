package triage_test

import (
	"strings"
	"testing"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage"
	"mlirplay/triage/own"
)

// faulty is our compiler with some more passes, which are wrong on purpose.
type faulty struct{}

func (faulty) Plan(opts [][]string) (passes []triage.Pass, pipeline string, err error) {
	for _, flags := range opts {
		for _, flag := range flags {
			name := strings.Trim(strings.TrimPrefix(flag, "--pass-pipeline=builtin.module("), "-)")
			more := []triage.Pass{{Name: name, Pipeline: "builtin.module(" + name + ")", Run: faultyPasses["--"+name]}}
			if more[0].Run == nil {
				if more, _, err = (own.Compiler{}).Plan([][]string{{flag}}); err != nil {
					return nil, "", err
				}
			}
			passes = append(passes, more...)
		}
	}
	return passes, "", nil
}

var faultyPasses = map[string]func(*ir.Op) (*ir.Op, error){
	"--two-to-three": replaceConstant(ir.Integer(ir.I32, 2), ir.Integer(ir.I32, 3)),
	"--two-to-zero":  replaceConstant(ir.Integer(ir.I32, 2), ir.Integer(ir.I32, 0)),
	"--zero-to-two":  replaceConstant(ir.Integer(ir.I32, 0), ir.Integer(ir.I32, 2)),
	"--round":        replaceConstant(ir.Float(ir.F32, 1), ir.Float(ir.F32, 1.00001)),
	"--refuse":       func(module *ir.Op) (*ir.Op, error) { return nil, module.Body().First().Errorf("is unwelcome") },
	"--panic":        func(*ir.Op) (*ir.Op, error) { panic("oh") },
	"--missing":      func(*ir.Op) (*ir.Op, error) { return nil, diag.New(diag.Unsupported, 0, "we lack it") },
}

func replaceConstant(from, to *ir.Attr) func(*ir.Op) (*ir.Op, error) {
	return func(module *ir.Op) (*ir.Op, error) {
		for op := range module.PreOrder() {
			if op.Attr("value") == from {
				op.SetAttr("value", to)
			}
		}
		return module, nil
	}
}

var engine = triage.Engine{Compiler: faulty{}, Runner: own.Interpreter{}}

const (
	divides = `func.func @main() -> i32 {
  %a = arith.constant 12 : i32
  %b = arith.constant 2 : i32
  %c = arith.divsi %a, %b : i32
  return %c : i32
}
`
	halves = `func.func @half(%a: i32) -> i32 {
  %big = arith.constant 100 : i32
  %b = arith.constant 2 : i32
  %sum = arith.addi %a, %big : i32
  %c = arith.divsi %sum, %b : i32
  return %c : i32
}
`
	clocked = `func.func private @rtclock() -> f64
func.func @main() -> (f64, i32) {
  %now = call @rtclock() : () -> f64
  %b = arith.constant 2 : i32
  return %now, %b : f64, i32
}
`
	atomic = `func.func @main() -> i32 {
  %m = memref.alloca() : memref<i32>
  %old = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%x: i32):
    %new = arith.constant 5 : i32
    memref.atomic_yield %new : i32
  }
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}
`
	one = "func.func @main() -> f32 {\n  %a = arith.constant 1.0 : f32\n  return %a : f32\n}\n"
)

func byZero(program string) string { return strings.Replace(program, "constant 2", "constant 0", 1) }

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		name, ir, pipeline string
		verdict            triage.Verdict
		line               int
		pass, says         string
	}{
		{"empty", "\n", "", triage.NoProgram, 0, "", "empty"},
		{"prose", "It crashes, see the attached file.", "--cse", triage.NoProgram, 0, "", "attachment"},
		{"empty module", "module {}", "", triage.OK, 0, "", "no entry function"},
		{"input before pipeline", divides + "arith.adi", "--nope", triage.InvalidInput, 7, "", "line 7"},
		{"pipeline before behaviour", byZero(divides), "--canonicalise", triage.InvalidPipeline, 0, "", "did you mean 'canonicalize'?"},
		{"refusal", divides, "--refuse", triage.InvalidPipeline, 1, "refuse", "refuses this input"},
		{"behaviour before support", byZero(divides), "--missing", triage.Undefined, 4, "", "no pass is to blame"},
		{"anything may follow", byZero(divides), "--zero-to-two --two-to-three", triage.Undefined, 4, "", "by zero"},
		{"wrong value", divides, "--round --two-to-three --canonicalize", triage.WrongResult, 3, "two-to-three", "prints 4 where it used to print 6"},
		{"added behaviour", divides, "--two-to-zero --missing", triage.WrongResult, 4, "two-to-zero", "did not have before"},
		{"made-up values", halves, "--two-to-three", triage.WrongResult, 3, "two-to-three", "made-up values"},
		{"made-up values never convict", byZero(halves), "--zero-to-two", triage.OK, 0, "", "no entry function"},
		{"made-up values agree", halves, "--convert-arith-to-llvm --convert-func-to-llvm", triage.OK, 0, "", "1 function gave the same results"},
		{"rounding", one, "--round", triage.OK, 0, "", "but for rounding"},
		{"a clock proves nothing", clocked, "--two-to-three", triage.OK, 0, "", "no later stage could be checked"},
		{"our bug", divides, "--panic", triage.InternalError, 0, "panic", "a bug in mlirplay"},
		{"missing pass", divides, "--missing --cse", triage.Unsupported, 0, "missing", "we lack it"},
		{"unknown op", "func.func @main() {\n  \"my.op\"() : () -> ()\n  return\n}", "", triage.Unsupported, 2, "", "running @main"},
		{"an atomic update of uninitialised memory", atomic, "--finalize-memref-to-llvm", triage.OK, 0, "", "at every stage"},
		{"fine", divides, "--canonicalize", triage.OK, 0, "", "at every stage; upstream's passes were not run."},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := engine.Triage(triage.Input{IR: c.ir, Pipeline: c.pipeline}, triage.Options{})
			if got.Verdict != c.verdict || got.Line != c.line || got.Pass != c.pass || !strings.Contains(got.Summary, c.says) {
				t.Errorf("got %s at line %d in %q: %s", got.Verdict, got.Line, got.Pass, got.Summary)
			}
		})
	}
}

func TestStagesAreKeptUpToAFailure(t *testing.T) {
	got := engine.Triage(triage.Input{IR: divides, Pipeline: "--round --convert-arith-to-llvm --missing --round"}, triage.Options{})
	var statuses []string
	for i, stage := range got.Stages {
		if statuses = append(statuses, string(stage.Status)); stage.IR != "" {
			t.Errorf("stage %d was printed before anyone looked", i)
		}
	}
	if all := strings.Join(statuses, " "); all != "done unchanged done unsupported not-reached" {
		t.Errorf("got %s", all)
	}
	if !strings.Contains(got.Print(1), "arith.divsi") || !strings.Contains(got.Print(2), "llvm.mlir.constant") || got.Print(3) != "" {
		t.Errorf("got\n%s\n%s", got.Print(1), got.Print(2))
	}
	if !got.Executed || got.Output != "6\n" || got.Stages[2].Run.Status != triage.Same {
		t.Errorf("got %+v", got)
	}
}

func TestOpenPicksTheFaultyPartOfASplitFile(t *testing.T) {
	input, _, err := engine.Open(divides+"// -----\n"+strings.Replace(divides, "%a, %b", "%a, %x", 1), triage.Likeliest, triage.Likeliest)
	if err != nil {
		t.Fatal(err)
	}
	if got := engine.Triage(input, triage.Options{}); got.Verdict != triage.InvalidInput || got.Line != 11 || len(got.Programs) != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestACrashIsNeverCalledFixed(t *testing.T) {
	input, _, _ := engine.Open("This crashes `mlir-opt --canonicalize`:\n```\n"+divides+"```", triage.Likeliest, triage.Likeliest)
	if got := engine.Triage(input, triage.Options{}); got.Verdict != triage.OK || !strings.Contains(got.Summary, "crash may remain") {
		t.Errorf("got %s", got.Summary)
	}
}
