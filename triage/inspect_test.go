package triage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mlirplay/triage"
)

const scopes = `func.func @twice(%x: i32) -> (i32, i32) {
  %y = arith.addi %x, %x : i32
  return %x, %y : i32, i32
}
func.func @unused(%x: i32) {
  return
}
func.func @main() {
  %x = arith.constant 4 : i32
  %y:2 = call @twice(%x) : (i32) -> (i32, i32)
  %p, %q = call @twice(%y#1) : (i32) -> (i32, i32)
  %f = arith.constant 1.0 : f32
  %old = arith.maxf %f, %f : f32
  %t = tensor.empty() : tensor<2xi32>
  %i = arith.constant 1 : index
  %u = tensor.insert %q into %t[%i] : tensor<2xi32>
  %big = arith.constant dense<3> : tensor<1000000000xi8>
  return
}
`

// placeOf returns where the last '%' of marker is.
func placeOf(stage int, text, marker string) triage.Place {
	before := text[:strings.Index(text, marker)+strings.LastIndexByte(marker, '%')]
	return triage.Place{Stage: stage, Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n')}
}

func TestInspect(t *testing.T) {
	result := engine.Triage(triage.Input{IR: scopes, Pipeline: "--convert-arith-to-llvm"}, triage.Options{})
	for marker, want := range map[string]string{
		"%x = ":      "%x 4 [] []",
		"addi %x":    "%x 8 [] [the last of 2: 4, 8]",
		"unused(%x":  "%x  [] [the run did not reach it]",
		"twice(%x)":  "%x 4 [] []",
		"%y#1":       "%y#1 8 [] []",
		"%p, %q":     "%q 16 [] []",
		"%old":       "%old 1 [] []",
		"maxf %f, %": "%f 1 [] []",
		"%u":         "%u  [uninit 16] []",
		"%big":       "%big 3 [] [in every element]",
	} {
		held := result.Inspect(placeOf(triage.AsGiven, scopes, marker))
		if got := fmt.Sprint(held.Name, " ", held.Text, " ", held.Cells, " ", held.Notes); got != want {
			t.Errorf("%s: got %s, want %s", marker, got, want)
		}
	}
	if held := result.Inspect(placeOf(1, result.Print(1), "%0 = llvm.add")); held.Text != "16" {
		t.Errorf("got %+v", held)
	}
	for _, nowhere := range []triage.Place{{Stage: triage.AsGiven, Line: 1, Column: 1}, {Stage: 0, Line: 99, Column: 1}, {Stage: 9}} {
		if held := result.Inspect(nowhere); held != nil {
			t.Errorf("%v: got %+v", nowhere, held)
		}
	}
}

func TestAHeatMapIsBoundedAndMissesNoPoison(t *testing.T) {
	const text = `func.func @main() {
  %t = arith.constant dense<1> : tensor<500x500xi8>
  %bad = ub.poison : i8
  %i = arith.constant 499 : index
  %u = tensor.insert %bad into %t[%i, %i] : tensor<500x500xi8>
  return
}`
	held := engine.Triage(triage.Input{IR: text}, triage.Options{}).Inspect(placeOf(triage.AsGiven, text, "%u"))
	if len(held.Heat) > 64*64 || slices.Index(held.Heat, -3) != len(held.Heat)-1 || !slices.Contains(held.Notes, "1 poison") {
		t.Errorf("got %d cells and %v", len(held.Heat), held.Notes)
	}
}

func TestChosenArguments(t *testing.T) {
	const ratio = "func.func @ratio(%a: i32, %b: i32) -> i32 {\n  %c = arith.divsi %a, %b : i32\n  return %c : i32\n}\n"
	for _, c := range []struct {
		a, b    string
		verdict triage.Verdict
		says    string
	}{
		{"9", "3", triage.OK, "runs without undefined behaviour"},
		{"9", "0", triage.Undefined, "division by zero"},
		{"", "0", triage.OK, "proves nothing"},
		{"9", "0.5", triage.InvalidInput, "argument 2 should be i32"},
	} {
		got := engine.Triage(triage.Input{IR: ratio, Function: "ratio", Args: []triage.Argument{{Literal: c.a}, {Literal: c.b}}}, triage.Options{})
		if got.Verdict != c.verdict || !strings.Contains(got.Summary, c.says) {
			t.Errorf("%q, %q: got %s: %s", c.a, c.b, got.Verdict, got.Summary)
		}
	}
}
