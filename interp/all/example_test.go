package all_test

import (
	"fmt"
	"log"
	"os"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/interp/all"
)

// Run a function on two arguments, and again on two for which it is undefined.
func ExampleRun() {
	file, err := asm.Parse(diag.NewSource("divide.mlir", `func.func @divide(%x: i32, %y: i32) -> i32 {
	  %q = arith.divsi %x, %y : i32
	  return %q : i32
	}`), asm.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, divisor := range []int64{4, 0} {
		args := []*ir.Attr{ir.Integer(ir.I32, 12), ir.Integer(ir.I32, divisor)}
		if _, err := all.Run(file.Module, interp.Options{Entry: "divide", Args: args, Output: os.Stdout}); err != nil {
			fmt.Println("undefined:", diag.From(err).Kind == diag.Undefined)
		}
	}
	// Output:
	// 3 : i32
	// undefined: true
}
