package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
	"mlirplay/core/rewrite"
)

func parse(t testing.TB, text string) *ir.Op {
	t.Helper()
	file, err := asm.Parse(diag.NewSource("test", text), asm.ParseOptions{AllowUnregistered: true})
	if err != nil {
		t.Fatal(err)
	}
	return file.Module
}

func expect(t *testing.T, got *ir.Op, want string) {
	t.Helper()
	if err := ir.Verify(got); err != nil {
		t.Error(err)
	}
	if got, want := string(asm.Print(got, asm.PrintOptions{})), string(asm.Print(parse(t, want), asm.PrintOptions{})); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func build(rw *rewrite.Rewriter, name string, types []*ir.Type, operands ...*ir.Value) *ir.Op {
	return rw.Build(&ir.State{Def: ir.UndefinedOp(name), Types: types, Operands: operands})
}

func rename(from, to string) rewrite.Pattern {
	return rewrite.On(from, "to "+to, func(rw *rewrite.Rewriter, op *ir.Op) bool {
		return rw.ReplaceOp(op, build(rw, to, ir.TypesOf(op.Results()), op.Operands()...))
	})
}

func TestGreedyReportsEachStepAndKeepsOrigins(t *testing.T) {
	module := parse(t, `%0 = "a.old"() : () -> i32  "a.use"(%0) : (i32) -> ()`)
	ir.MarkOrigins(module)
	var log []string
	rw := rewrite.New(func(e rewrite.Event) {
		kind := strings.Fields("inserted moved modified replaced erased applied")[e.Kind]
		log = append(log, strings.TrimSpace(kind+" "+e.Op.Name()+" "+e.Pattern))
	})
	if !rw.Apply(module, rename("a.old", "a.worse"), rename("a.old", "a.new").WithBenefit(1)) {
		t.Error("did not converge")
	}
	want := []string{"inserted a.new", "replaced a.old", "modified a.use", "erased a.old", "applied a.old to a.new"}
	if !slices.Equal(log, want) {
		t.Errorf("got events %q, want %q", log, want)
	}
	if origin := module.Body().First().Loc.Origin; origin != 2 {
		t.Errorf("the new op has origin %d, want 2", origin)
	}
}

func TestGreedyStopsAtItsLimits(t *testing.T) {
	module := parse(t, `"a.ping"() : () -> ()`)
	cycle := rewrite.NewPatterns(rename("a.ping", "a.pong"), rename("a.pong", "a.ping"))
	if rewrite.New(nil).Greedy(module, rewrite.Greedy{Patterns: cycle, MaxRewrites: 3, MaxIterations: 1}) {
		t.Error("a cycle converged")
	}
	expect(t, module, `"a.pong"() : () -> ()`)
}

// flatten turns a tuple into its members.
func flatten() *rewrite.Conversion {
	return &rewrite.Conversion{
		Types: &rewrite.TypeConverter{Spread: func(t *ir.Type) ([]*ir.Type, bool) { return t.Members(), t.Kind() == ir.TupleType }},
		Patterns: rewrite.NewPatterns(rewrite.Lower("old", func(rw *rewrite.Rewriter, op *ir.Op, in rewrite.Operands) bool {
			if op.Is("old.stubborn") {
				build(rw, "new.litter", nil)
				return rw.Decline("it is stubborn")
			}
			types, _ := rw.ConvertTypes(ir.TypesOf(op.Results()))
			lowered := build(rw, "new"+op.Name()[len("old"):], types, in.All()...)
			return rw.ReplaceSpread(op, ir.List(lowered.Results())[:len(op.Results())])
		})),
		Legal: "new",
	}
}

const pairs = `
	%0 = "old.make"() : () -> tuple<i8, i16>
	"old.use"(%0) : (tuple<i8, i16>) -> ()
	"old.stubborn"(%0) : (tuple<i8, i16>) -> ()`

func TestConversionCastsOnlyForWhatRemains(t *testing.T) {
	module, conversion := parse(t, pairs), flatten()
	conversion.Types.KeepCasts = true
	if err := rewrite.New(nil).Convert(module, conversion); err != nil {
		t.Fatal(err)
	}
	expect(t, module, `
		%0:2 = "new.make"() : () -> (i8, i16)
		%1 = builtin.unrealized_conversion_cast %0#0, %0#1 : i8, i16 to tuple<i8, i16>
		"new.use"(%0#0, %0#1) : (i8, i16) -> ()
		"old.stubborn"(%1) : (tuple<i8, i16>) -> ()`)
}

func TestConversionFailsAtTheOpThatRemains(t *testing.T) {
	for illegal, want := range map[string]string{"old": "it is stubborn", "": "needs a value of type tuple<i8, i16>"} {
		conversion := flatten()
		conversion.Illegal = illegal
		err := rewrite.New(nil).Convert(parse(t, pairs), conversion)
		if err == nil {
			t.Fatalf("illegal %q: no error", illegal)
		}
		if text := diag.From(err).Render(diag.NewSource("test", pairs)); !strings.HasPrefix(text, "test:4:") || !strings.Contains(text, want) {
			t.Errorf("illegal %q: %s", illegal, text)
		}
	}
}

func TestUnrolledRefusesAHugeShape(t *testing.T) {
	module := parse(t, "")
	var visited []int64
	for position := range rewrite.Unrolled(module, []int64{2, 2}) {
		visited = append(visited, position...)
	}
	if want := []int64{0, 0, 0, 1, 1, 0, 1, 1}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v", visited, want)
	}
	err := func() (err error) {
		defer diag.Catch(&err)
		rewrite.Unrolled(module, []int64{1 << 40, 1 << 40})
		return nil
	}()
	if err == nil || diag.From(err).Kind != diag.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}
