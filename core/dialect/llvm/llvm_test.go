package llvm_test

import (
	"slices"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/dialect/dlti"
	"mlirplay/core/dialect/llvm"
	"mlirplay/core/ir"
)

func parseModule(t *testing.T, text string) *ir.Op {
	t.Helper()
	file, err := asm.Parse(diag.NewSource("test.mlir", text), asm.ParseOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return file.Module
}

func TestSizesAndAlignments(t *testing.T) {
	narrow := dlti.LayoutAt(parseModule(t, `module attributes {dlti.dl_spec = #dlti.dl_spec<
		index = 16, !llvm.ptr = dense<32> : vector<3xi64>, !llvm.struct<()> = dense<128> : vector<1xi64>>} {}`))
	for _, c := range []struct {
		layout        dlti.Layout
		text          string
		stride, align int64
	}{
		{dlti.Layout{}, "!llvm.struct<(i8, i64)>", 12, 4},
		{dlti.Native(), "!llvm.struct<(i8, i64)>", 16, 8},
		{dlti.Native(), "!llvm.struct<packed (i8, i64)>", 9, 1},
		{dlti.Native(), "!llvm.array<3 x i24>", 12, 4},
		{dlti.Native(), "vector<3xf32>", 16, 16},
		{dlti.Native(), "complex<f64>", 16, 8},
		{dlti.Native(), "f80", 16, 16},
		{dlti.Native(), "i256", 32, 16},
		{dlti.Native(), "!llvm.array<4611686018427387904 x i64>", dlti.MaxSize, 8},
		{narrow, "index", 2, 2},
		{narrow, "!llvm.ptr<1>", 4, 4},
		{narrow, "!llvm.struct<(i8)>", 16, 16},
	} {
		typ, err := asm.ParseType(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.layout.Measure(typ); got.Stride() != c.stride || got.Align != c.align {
			t.Errorf("%s: got stride %d and alignment %d, want %d and %d", c.text, got.Stride(), got.Align, c.stride, c.align)
		}
	}
	if got := llvm.FieldOffsets(dlti.Native(), llvm.Struct(ir.I1, ir.I32, ir.I16, llvm.Ptr())); !slices.Equal(got, []int64{0, 4, 8, 16}) {
		t.Errorf("the fields are at %v", got)
	}
}

func TestBuildersMakeValidOps(t *testing.T) {
	module := parseModule(t, "")
	b := &ir.Builder{Point: ir.EndOf(module.Body())}
	pair := llvm.Struct(ir.I32, llvm.Array(2, ir.F32))
	global := llvm.Global(b, "g", ir.I32, ir.Integer(ir.I32, 7), llvm.Linkage("private"))
	log := llvm.Func(b, "log", llvm.FuncType(nil, ir.List(llvm.Ptr()), true))
	fn := llvm.Func(b, "f", llvm.FuncType(nil, ir.List(pair), false))
	b.Fill(fn.Region(0), ir.List(pair), func(args []*ir.Value) {
		first := llvm.ExtractValue(b, args[0], 0)
		llvm.InsertValue(b, args[0], llvm.IntConstant(b, ir.I32, 1), 0)
		slot := llvm.Alloca(b, llvm.Ptr(), pair, llvm.IndexConstant(b, ir.I64, 1), 16)
		llvm.Call(b, log, llvm.AddressOf(b, global), llvm.GEP(b, pair, slot, llvm.Index{}, llvm.Index{Const: 1}, llvm.Index{Value: first}))
		end := b.Fill(fn.Region(0), nil, func([]*ir.Value) { b.Do("llvm.return") })
		llvm.CondBr(b, llvm.ICmp(b, "slt", first, first), end, nil, end, nil)
	})
	if err := ir.Verify(module); err != nil {
		t.Fatal(err)
	}
	const want = `module {
  llvm.mlir.global private @g(7 : i32) {addr_space = 0 : i32} : i32
  llvm.func @log(!llvm.ptr, ...)
  llvm.func @f(%arg0: !llvm.struct<(i32, array<2 x f32>)>) {
    %0 = llvm.extractvalue %arg0[0] : !llvm.struct<(i32, array<2 x f32>)> 
    %1 = llvm.mlir.constant(1 : i32) : i32
    %2 = llvm.insertvalue %1, %arg0[0] : !llvm.struct<(i32, array<2 x f32>)> 
    %3 = llvm.mlir.constant(1 : index) : i64
    %4 = llvm.alloca %3 x !llvm.struct<(i32, array<2 x f32>)> {alignment = 16 : i64} : (i64) -> !llvm.ptr
    %5 = llvm.mlir.addressof @g : !llvm.ptr
    %6 = llvm.getelementptr %4[0, 1, %0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
    llvm.call @log(%5, %6) vararg(!llvm.func<void (ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> ()
    %7 = llvm.icmp "slt" %0, %0 : i32
    llvm.cond_br %7, ^bb1, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    llvm.return
  }
}
`
	if got := string(asm.Print(module, asm.PrintOptions{})); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestOnlyPlainLoadsCanBeRemoved(t *testing.T) {
	body := parseModule(t, `llvm.func @f(%p: !llvm.ptr) {
		%0 = llvm.load %p : !llvm.ptr -> i8
		%1 = llvm.load volatile %p : !llvm.ptr -> i8
		%2 = llvm.load %p atomic acquire {alignment = 1} : !llvm.ptr -> i8
		llvm.return }`).Body().First().Body()
	if got := ir.Each(slices.Collect(body.Ops()), (*ir.Op).IsDead); !slices.Equal(got, []bool{true, false, false, false}) {
		t.Errorf("dead: %v", got)
	}
}
