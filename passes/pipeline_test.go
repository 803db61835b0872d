package passes_test

import (
	"slices"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
	"mlirplay/passes"
)

type record struct {
	text  string
	words []string
	sizes []int64
	twice bool
}

func (r *record) Options(o *passes.Options) {
	o.String(&r.text, "text", "")
	o.Strings(&r.words, "words")
	o.Ints(&r.sizes, "sizes")
	o.Bool(&r.twice, "twice", false)
}

func (*record) Run(*rewrite.Rewriter, *ir.Op) error { return nil }

func (r *record) Pipeline() string {
	if r.twice {
		return "record,record"
	}
	return "record"
}

func eraseReturn(rw *rewrite.Rewriter, op *ir.Op) error {
	rw.Erase(op.Body().Last())
	return nil
}

var registry = passes.Registry{
	{Name: "record", Anchor: "func.func", New: func() passes.Pass { return &record{} }},
	{Name: "recipe", Recipe: func() passes.Recipe { return &record{} }},
	{Name: "panics", Anchor: "func.func", Run: func(*rewrite.Rewriter, *ir.Op) error { panic("oops") }},
	{Name: "breaks", Anchor: "func.func", Run: eraseReturn},
	{Name: "fragile", Anchor: "func.func", Fragile: true, Run: eraseReturn},
	{Name: "affine-loop-normalize", Anchor: "func.func", Run: func(*rewrite.Rewriter, *ir.Op) error { return nil }},
}

func TestArgumentsBecomeStepsThatReadBack(t *testing.T) {
	command, err := registry.ParseArgs([]string{
		"in.mlir", `-record=text="a, b" words={x,{y z}} sizes=1,0x10 twice=0`, "-o", "out", "--recipe=twice", "--inline=max-iterations=2",
	})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(command.Files, []string{"in.mlir"}) || !slices.Equal(command.Flags, []passes.Flag{{Name: "o", Value: "out"}}) {
		t.Errorf("files %v, flags %v", command.Files, command.Flags)
	}
	want := []string{
		"builtin.module(func.func(record{text={a, b} words={x,{y z}} sizes={1,16}}))",
		"builtin.module(func.func(record))",
		"builtin.module(func.func(record))",
		"builtin.module(inline{max-iterations=2})",
	}
	if got := ir.Each(command.Pipeline.Steps(), func(s passes.Step) string { return s.Alone.String() }); !slices.Equal(got, want) {
		t.Errorf("got steps %q, want %q", got, want)
	}
	text := command.Pipeline.String()
	if again, err := registry.Parse(text); err != nil || again.String() != text {
		t.Errorf("%s reads back as %v, %v", text, again, err)
	}
}

func TestRunSaysWhoseFaultAFailureIs(t *testing.T) {
	for flag, want := range map[string]diag.Kind{
		"panics":  diag.Internal,
		"breaks":  diag.Internal,
		"fragile": diag.Invalid,
		"inline":  diag.Unsupported,
		"affine-loop-normalize=promote-single-iter":   diag.Unsupported,
		"affine-loop-normalize=promote-single-iter=0": 0,
	} {
		file, err := asm.Parse(diag.NewSource("test", "func.func @f() { return }"), asm.ParseOptions{})
		if err != nil {
			t.Fatal(err)
		}
		command, err := registry.ParseArgs([]string{"--" + flag})
		if err != nil {
			t.Fatal(err)
		}
		var got diag.Kind
		if err = command.Pipeline.Run(file.Module, passes.RunOptions{}); err != nil {
			got = diag.From(err).Kind
		}
		if got != want {
			t.Errorf("%s: got kind %d (%v), want %d", flag, got, err, want)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := registry.Parse(strings.Repeat("any(", 1e5)); err == nil || diag.From(err).Kind != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}
