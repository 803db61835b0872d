package affinefusion

import (
	"fmt"
	"strings"
	"testing"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/rewrite"
)

// chains returns functions in which each nest feeds the next.
func chains(functions, nests int) string {
	var text strings.Builder
	for f := range functions {
		fmt.Fprintf(&text, "func.func @f%d(%%m0: memref<64x64xf32>) -> memref<64x64xf32> {\n", f)
		for i := range nests {
			fmt.Fprintf(&text, `%%m%[2]d = memref.alloc() : memref<64x64xf32>
				affine.for %%i = 0 to 64 { affine.for %%j = 0 to 64 {
					%%v = affine.load %%m%[1]d[%%i, %%j] : memref<64x64xf32>
					%%w = arith.addf %%v, %%v : f32
					affine.store %%w, %%m%[2]d[%%i, %%j] : memref<64x64xf32>
				} }
				`, i, i+1)
		}
		fmt.Fprintf(&text, "return %%m%d : memref<64x64xf32>\n}\n", nests)
	}
	return text.String()
}

// BenchmarkFusion fuses the same number of nests, in many functions and in one.
func BenchmarkFusion(b *testing.B) {
	const nests = 400
	for shape, functions := range map[string]int{"many": nests / 4, "long": 1} {
		src := diag.NewSource(shape, chains(functions, nests/functions))
		b.Run(shape, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				file, err := asm.Parse(src, asm.ParseOptions{})
				b.StartTimer()
				if err == nil {
					err = (&fusion{tolerance: 0.3, mode: "greedy"}).Run(rewrite.New(nil), file.Module)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
