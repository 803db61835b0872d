package ir_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"weak"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
)

func parse(t *testing.T, text string) *ir.Op {
	t.Helper()
	file, err := asm.Parse(diag.NewSource("test", text), asm.ParseOptions{AllowUnregistered: true})
	if err != nil {
		t.Fatal(err)
	}
	return file.Module
}

const diamond = `func.func @f(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^join(%r: i32):
  %sum = arith.addi %r, %x : i32
  return %sum : i32
^left:
  %twice = arith.addi %x, %x : i32
  cf.br ^join(%twice : i32)
^right:
  cf.br ^join(%x : i32)
^dead:
  cf.br ^left
}`

func TestEqualTypesAndAttributesAreOnePointer(t *testing.T) {
	shape := []int64{2, ir.Dynamic}
	tensor := ir.Tensor(shape, ir.F32)
	shape[0] = 3
	if tensor != ir.Tensor([]int64{2, ir.Dynamic}, ir.F32) || tensor == ir.Tensor(shape, ir.F32) {
		t.Error("a tensor type does not go by the shape it was made with")
	}
	if ir.Integer(ir.I8, 255) != ir.Integer(ir.I8, -1) || ir.Integer(ir.I8, 1) == ir.Integer(ir.I16, 1) {
		t.Error("integers do not go by their bits and type")
	}
	seven, vector := ir.Integer(ir.I32, 7), ir.Vector([]int64{3}, ir.I32)
	if same := ir.Dense(vector, seven, seven, seven); same != ir.Dense(vector, seven) || !same.IsSplat() {
		t.Error("equal elements are not a splat")
	}
}

func TestInterningFromManyGoroutines(t *testing.T) {
	lists := make([][]*ir.Attr, 8)
	err := ir.Parallel([]int{0, 1, 2, 3, 4, 5, 6, 7}, func(worker int) error {
		for i := range 3000 {
			lists[worker] = append(lists[worker], ir.String("shared "+strconv.Itoa(i)))
		}
		return nil
	})
	if err != nil || slices.ContainsFunc(lists, func(list []*ir.Attr) bool { return !slices.Equal(list, lists[0]) }) {
		t.Errorf("workers got different attributes (error: %v)", err)
	}
}

func TestSweepFreesOnlyWhatIsUnused(t *testing.T) {
	kept, dropped := ir.String("kept"), weak.Make(ir.String("dropped"))
	ir.Sweep()
	if dropped.Value() != nil {
		t.Error("an unused attribute survived")
	}
	if ir.String("kept") != kept {
		t.Error("an attribute in use was made again")
	}
}

func TestProductSaturates(t *testing.T) {
	if got := ir.Product([]int64{1 << 40, 1 << 40, 3}); got != 1<<63-1 {
		t.Errorf("got %d", got)
	}
}

func TestUseListsFollowChanges(t *testing.T) {
	body := parse(t, diamond).Body().First().Region(0)
	x, twice := body.Entry().Arg(1), slices.Collect(body.Blocks())[2].First()
	uses := func() int { return len(slices.Collect(x.Uses())) }
	if uses() != 4 {
		t.Fatalf("%%x has %d uses, want 4", uses())
	}
	twice.Result().ReplaceUses(x)
	twice.Erase()
	if uses() != 3 || twice.IsUsed() {
		t.Errorf("%%x has %d uses, want 3", uses())
	}
}

func TestDominance(t *testing.T) {
	blocks := slices.Collect(parse(t, diamond).Body().First().Region(0).Blocks())
	entry, join, left, dead := blocks[0], blocks[1], blocks[2], blocks[4]
	var dominance ir.Dominance
	if !dominance.Dominates(entry, join) || dominance.Dominates(left, join) || dominance.Node(join).Parent.Block != entry {
		t.Error("only the entry dominates the join")
	}
	if dominance.IsReachable(dead) || dominance.Dominates(dead, left) {
		t.Error("a branch from an unreachable block counts")
	}
}

func TestOrderSurvivesManyInsertionsInOnePlace(t *testing.T) {
	block := parse(t, `"a.first"() : () -> ()  "a.last"() : () -> ()`).Body()
	for range 200 {
		op := block.First().Clone(nil)
		block.Insert(op, block.Last())
		if !op.Prev().IsBefore(op) || block.Last().IsBefore(op) {
			t.Fatal("a new op is out of order")
		}
	}
}

func TestCloneIsSeparateAndKeepsOrigins(t *testing.T) {
	module := parse(t, diamond)
	ir.MarkOrigins(module)
	want := string(asm.Print(module, asm.PrintOptions{}))
	clone := module.Clone(nil)
	module.Body().First().Erase()
	if err := ir.Verify(clone); err != nil {
		t.Fatal(err)
	}
	if got := string(asm.Print(clone, asm.PrintOptions{})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if origin := clone.Body().First().Loc.Origin; origin != 2 {
		t.Errorf("the function has origin %d, want 2", origin)
	}
}

func TestVerifyRefusesBrokenStructure(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(diamond, "%r, %x", "%r, %twice", 1):                      "may not be defined yet",
		strings.Replace(diamond, "^join(%x : i32)", "^join", 1):                  "passes 0 values",
		"func.func private @f()\nfunc.func private @f()":                         "a second time",
		"func.func @f() { %c = arith.constant 1 : i32 }":                         "not a terminator",
		"%c = arith.constant 1 : i32\nfunc.func @f() -> i32 { return %c : i32 }": "isolated from above",
		`"a.b"() ({ func.func @f() { call @g() : () -> () return } }) : () -> ()` + `
		 func.func private @g()`: "no func.func has that name",
	} {
		if err := ir.Verify(parse(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestEffects(t *testing.T) {
	ops := slices.Collect(parse(t, `func.func @f(%m: memref<i32>, %x: i32, %c: i1) {
  %a = memref.alloc() : memref<i32>
  %l = memref.load %m[] : memref<i32>
  %d = arith.divsi %x, %x : i32
  scf.if %c { memref.store %x, %m[] : memref<i32> }
  return
}`).Body().First().Children())
	alloc, load, divide, conditional := ops[0], ops[1], ops[2], ops[3]
	if !alloc.IsDead() || !load.IsDead() || !divide.IsDead() || conditional.IsDead() {
		t.Error("only the store must stay")
	}
	if load.IsPure() || divide.IsPure() || !conditional.MayHave(ir.Write) {
		t.Error("a load, a division and a store cannot be run early")
	}
}
