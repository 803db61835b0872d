package asm_test

import (
	"fmt"
	"strings"
	"testing"

	"mlirplay/core/asm"
)

// manyOps returns 100,000 ops in 1,000 functions.
func manyOps() string {
	var text strings.Builder
	for f := range 1000 {
		fmt.Fprintf(&text, "func.func @f%d(%%0: i32, %%t: tensor<4x?xf32>) -> i32 {\n", f)
		for i := 1; i < 100; i += 4 {
			fmt.Fprintf(&text, "  %%c%d = arith.constant %[1]d : i32\n", i)
			fmt.Fprintf(&text, "  %%%d = arith.addi %%%d, %%c%[1]d : i32\n", i, i-1)
			fmt.Fprintf(&text, "  %%%d = arith.mulf %%t, %%t : tensor<4x?xf32>\n", i+1)
			fmt.Fprintf(&text, "  %%%d = llvm.mul %%%d, %%0 : i32\n", i+3, i)
		}
		text.WriteString("  return %100 : i32\n}\n")
	}
	return text.String()
}

// weights returns a million numbers, as a list or in hexadecimal.
func weights(hex bool) string {
	literal := "[" + strings.Repeat("1.234560e-01, -2.5, ", 499_999) + "1.0, 2.0]"
	if hex {
		literal = `"0x` + strings.Repeat("0000803F00000040", 500_000) + `"`
	}
	return "%0 = arith.constant dense<" + literal + "> : tensor<1000000xf32>"
}

func eachInput(b *testing.B, run func(b *testing.B, text string, o asm.PrintOptions)) {
	custom, generic := asm.PrintOptions{}, asm.PrintOptions{Generic: true}
	b.Run("custom", func(b *testing.B) { run(b, manyOps(), custom) })
	b.Run("generic", func(b *testing.B) { run(b, show(mustParse(b, manyOps()), generic), generic) })
	b.Run("list", func(b *testing.B) { run(b, weights(false), custom) })
	b.Run("hex", func(b *testing.B) { run(b, weights(true), custom) })
}

func BenchmarkParse(b *testing.B) {
	eachInput(b, func(b *testing.B, text string, _ asm.PrintOptions) {
		b.SetBytes(int64(len(text)))
		b.ReportAllocs()
		for b.Loop() {
			mustParse(b, text)
		}
	})
}

func BenchmarkPrint(b *testing.B) {
	eachInput(b, func(b *testing.B, text string, o asm.PrintOptions) {
		module := mustParse(b, text).Module
		b.ReportAllocs()
		for b.Loop() {
			asm.Print(module, o)
		}
	})
}
