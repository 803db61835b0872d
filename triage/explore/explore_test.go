package explore_test

import (
	"slices"
	"strings"
	"testing"

	"mlirplay/triage"
	"mlirplay/triage/explore"
	"mlirplay/triage/own"
)

const program = `#id = affine_map<(i) -> (i)>
func.func @f(%x: i32, %t: tensor<4xi32>) -> (i32, tensor<4xi32>) {
  %zero = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %zero : i32
  %d = arith.divsi %c, %b : i32
  %u = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%t : tensor<4xi32>) {
  ^bb0(%e: i32):
    linalg.yield %d : i32
  } -> tensor<4xi32>
  cf.br ^end
^end:
  return %d, %u : i32, tensor<4xi32>
}
`

func run(pipeline string) *triage.Result {
	return own.Engine.Triage(triage.Input{IR: program, Pipeline: pipeline}, triage.Options{SkipRun: true})
}

// placeOf returns where a word first follows a marker.
func placeOf(stage int, text, marker, word string) triage.Place {
	before := text[:strings.Index(text, marker)+strings.Index(marker, word)]
	return triage.Place{Stage: stage, Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n')}
}

func TestFollow(t *testing.T) {
	r := run("--cse --symbol-dce --convert-arith-to-llvm")
	back := r.Follow(placeOf(3, r.Print(3), "llvm.sdiv", "sdiv"), []int{triage.AsGiven})
	if back.Op != "llvm.sdiv" || !slices.Equal(back.Lines[0], []int{7}) || !slices.Equal(back.Counts, []int{1, 1, 1, 1}) {
		t.Errorf("llvm.sdiv: got %+v", back)
	}
	if gone := r.Follow(placeOf(triage.AsGiven, program, "%c, %b", "%b"), nil); !slices.Equal(gone.Counts, []int{1, 0, 0, 0}) {
		t.Errorf("the op that cse erases: got %+v", gone)
	}
	for _, at := range []triage.Place{{Stage: 9, Line: 1, Column: 1}, {Stage: 1, Line: 99, Column: 1}, {Stage: triage.AsGiven, Line: 1, Column: 1}} {
		if got := r.Follow(at, nil); got != nil {
			t.Errorf("%v: got %+v", at, got)
		}
	}
}

func TestDefinition(t *testing.T) {
	r := run("")
	for marker, want := range map[string]int{"yield %d": 7, "outs(%t": 2, "br ^end": 13, "[#id": 1, "func @f": 2} {
		name := marker[strings.IndexAny(marker, "%^#@"):]
		if got := r.Definition(placeOf(triage.AsGiven, program, marker, name), name); got != want {
			t.Errorf("%s: got line %d, want %d", marker, got, want)
		}
	}
}

func TestRewritesLeadFromStageToStage(t *testing.T) {
	advice, err := run("--cse --canonicalize").Lower()
	if err != nil || advice.Obstacle != "" {
		t.Fatal(err, advice.Obstacle)
	}
	r := run(advice.Pipeline)
	for stage := 1; stage < len(r.Stages); stage++ {
		text, name := r.Print(stage-1), r.Stages[stage].Name
		for index, count := 0, 1; index < count; index++ {
			step, err := explore.RewriteOf(r, stage, index)
			if err != nil || step.Before.Text != text || strings.HasPrefix(step.After.Text, "//") {
				t.Fatalf("%s, step %d: got %+v (%v) after\n%s", name, index, step, err, text)
			}
			if name == "cse" && index == 0 && (step.Pattern != "erase" || len(step.Before.Touched) == 0) {
				t.Errorf("cse starts with %+v", step)
			}
			if name == "convert-to-llvm" && index == 1 && len(step.After.Retired) == 0 {
				t.Errorf("no replaced op is marked in\n%s", step.After.Text)
			}
			text, count = step.After.Text, step.Count
		}
		if text != r.Print(stage) {
			t.Errorf("the steps of %s end in\n%s", name, text)
		}
	}
	if found := explore.Translations(r); len(found) != 1 || !strings.Contains(found[0].Text(), "sdiv i32") {
		t.Errorf("got the translations %v", found)
	}
}

func TestAdviceDropsNoPassInSilence(t *testing.T) {
	if _, err := run("--cse --misspelt").Lower(); err == nil {
		t.Error("an invalid pipeline was replaced")
	}
	if advice, _ := run("--cse --async-to-async-runtime --inline").Lower(); advice.Dropped != "async-to-async-runtime" {
		t.Errorf("got %+v", advice)
	}
}

func TestProposalsRunAndChangeTheIR(t *testing.T) {
	for _, pipeline := range []string{"", "builtin.module(func.func(cse))", "--cse --gpu-module-to-binary --async-to-async-runtime --inline"} {
		advice, err := run(pipeline).Next()
		if err != nil || len(advice.Passes) < 3 {
			t.Fatalf("%q: got %+v, %v", pipeline, advice, err)
		}
		if first := advice.Passes[0]; first.Name != "canonicalize" || len(first.Removes) == 0 {
			t.Errorf("%q: the first proposal is %+v", pipeline, first)
		}
		seen := map[string]bool{}
		for _, pass := range advice.Passes {
			r := run(pass.Pipeline)
			if last := r.Stages[len(r.Stages)-1]; last.Name != pass.Name || last.Status != triage.Done {
				t.Errorf("%s: %s", pass.Pipeline, r.Summary)
			}
			text := r.Print(r.LastStage())
			if seen[text] {
				t.Errorf("%s repeats an earlier proposal", pass.Name)
			}
			seen[text] = true
		}
	}
}
