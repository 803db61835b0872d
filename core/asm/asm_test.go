package asm_test

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
)

//go:embed testdata/sample.mlir
var sample string

func parse(text string) (*asm.File, error) {
	return asm.Parse(diag.NewSource("test.mlir", text), asm.ParseOptions{AllowUnregistered: true})
}

func mustParse(t testing.TB, text string) *asm.File {
	t.Helper()
	file, err := parse(text)
	if err != nil {
		t.Fatal(diag.From(err).Render(diag.NewSource("test.mlir", text)))
	}
	return file
}

func show(file *asm.File, o asm.PrintOptions) string {
	o.External = file.External
	return string(asm.Print(file.Module, o))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	saved := "\uFEFF" + strings.ReplaceAll("// a comment\n"+sample, "\n", "\r\n")
	if got, want := show(mustParse(t, saved), asm.PrintOptions{}), show(mustParse(t, sample), asm.PrintOptions{}); got != want {
		t.Errorf("with a byte-order mark and CRLF:\n%s\nwant:\n%s", got, want)
	}
}

func TestKindsOfRefusal(t *testing.T) {
	var doubling, chain strings.Builder
	for i := range asm.MaxDepth {
		fmt.Fprintf(&doubling, "#a%d = [#a%d, #a%[2]d]\n", i+1, i)
		fmt.Fprintf(&chain, "#a%d = loc(callsite(#a%d at \"f\"))\n", i+1, i)
	}
	deep := func(text string) string { return strings.Repeat(text, 100*asm.MaxDepth) }
	for _, c := range []struct {
		text string
		kind diag.Kind
		says string
	}{
		{"ML\xEFR\x0d", diag.Unsupported, "bytecode"},
		{"torch.aten.relu %x", diag.Unsupported, "--mlir-print-op-generic"},
		{"arith.adddi %x", diag.Invalid, "did you mean 'arith.addi'"},
		{"arithh.addi %x", diag.Invalid, "did you mean 'arith.addi'"},
		{"!t = tensro<1xf32>", diag.Invalid, "did you mean 'tensor'"},
		{"#a = #llvm.linkge<weak>", diag.Invalid, "did you mean 'llvm.linkage'"},
		{deep("module {"), diag.Limit, "nesting"},
		{"#a = " + deep("["), diag.Limit, "nesting"},
		{"#a = dense<" + deep("[") + "> : tensor<1xi8>", diag.Limit, "nesting"},
		{"!a = " + deep("tuple<"), diag.Limit, "nesting"},
		{"!a = !llvm." + deep("array<1 x ") + deep(">"), diag.Limit, "nesting"},
		{"#a = affine_map<(i) -> (" + deep("("), diag.Limit, "nesting"},
		{"#a = affine_map<(i, j) -> (" + deep("i + j mod 2 + "), diag.Limit, "operators"},
		{"#a = 1 : i16000000", diag.Limit, "width"},
		{"#a0 = 1\n" + doubling.String(), diag.Limit, "alias"},
		{"#a0 = loc(unknown)\n" + chain.String(), diag.Limit, "nesting"},
	} {
		_, err := parse(c.text)
		if err == nil {
			t.Errorf("%.40q was accepted", c.text)
		} else if fault := diag.From(err); fault.Kind != c.kind || !strings.Contains(fault.Render(nil), c.says) {
			t.Errorf("%.40q: got kind %d, %s", c.text, fault.Kind, fault.Render(nil))
		}
	}
}

func TestASplatHoldsOneElement(t *testing.T) {
	const text = "dense<1.500000e+00> : tensor<1000000x1000000xf32>"
	attr, err := asm.ParseAttr(text)
	if err != nil || len(attr.Raw()) != 4 || attr.String() != text {
		t.Errorf("got %v, %v", attr, err)
	}
}

func TestTheReproducerIsRead(t *testing.T) {
	external := mustParse(t, sample).External
	if got := external.Get(asm.Reproducer, "pipeline").Text(); got != "cse" || external.Get(asm.Reproducer, "absent") != nil {
		t.Errorf("the pipeline is %q", got)
	}
}

func TestPartOfASourceKeepsItsPositions(t *testing.T) {
	src := diag.NewSource("test.mlir", "skipped\nmodule { ? }\nskipped")
	_, err := asm.Parse(src, asm.ParseOptions{Start: 8, End: 20})
	if line, column := src.LineCol(diag.From(err).Pos); line != 2 || column != 10 {
		t.Errorf("%v at %d:%d, want 2:10", err, line, column)
	}
}

func TestRangesCoverOpsAndValues(t *testing.T) {
	file := mustParse(t, `%x:2 = "demo.a"() {m = affine_map<() -> ()>} : () -> (i1, i1)  "demo.b"(%x#1) : (i1) -> ()`)
	var ranges asm.Ranges
	text := show(file, asm.PrintOptions{Ranges: &ranges})
	user := file.Module.Body().Last()
	if last := ranges.Ops[2]; len(ranges.Ops) != 3 || last.Op != user || text[last.Start:last.End] != `"demo.b"(%0#1) : (i1) -> ()` {
		t.Errorf("the ops are at %v in:\n%s", ranges.Ops, text)
	}
	names := ir.Each(ranges.Values, func(r asm.ValueRange) string { return text[r.Start:r.End] })
	if !slices.Equal(names, []string{"%0:2", "%0:2", "%0#1"}) || ranges.Values[2].Value != user.Operand(0) {
		t.Errorf("the values are %q", names)
	}
}

func TestAnInnerOpKeepsTheNamesOfItsFunction(t *testing.T) {
	file := mustParse(t, "func.func @f(%x: i32) { %y = arith.addi %x, %x : i32  %z = arith.muli %y, %x : i32  return }")
	inner := file.Module.Body().First().Body().First().Next()
	if got, want := string(asm.Print(inner, asm.PrintOptions{})), "%1 = arith.muli %0, %arg0 : i32\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
