package all_test

import (
	"fmt"
	"log"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
	"mlirplay/passes"
	"mlirplay/passes/all"
)

// Parse a module, verify it, run a pipeline on it and print it.
func Example() {
	file, err := asm.Parse(diag.NewSource("twice.mlir", `func.func @f(%x: i32) -> i32 {
	  %zero = arith.constant 0 : i32
	  %same = arith.addi %x, %zero : i32
	  return %same : i32
	}`), asm.ParseOptions{})
	if err == nil {
		err = ir.Verify(file.Module)
	}
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := all.Passes.Parse("builtin.module(canonicalize)")
	if err == nil {
		err = pipeline.Run(file.Module, passes.RunOptions{})
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", asm.Print(file.Module, asm.PrintOptions{}))
	// Output:
	// module {
	//   func.func @f(%arg0: i32) -> i32 {
	//     return %arg0 : i32
	//   }
	// }
}
