package own_test

import (
	"fmt"
	"log"

	"mlirplay/triage"
	"mlirplay/triage/own"
)

// Take a report to its verdict.
func Example() {
	const report = "This crashes with `mlir-opt --cse`:\n```\n" + `func.func @main() {
  %c0 = arith.constant 0 : i32
  %q = arith.divui %c0, %c0 : i32
  return
}` + "\n```"
	input, _, err := own.Engine.Open(report, triage.Likeliest, triage.Likeliest)
	if err != nil {
		log.Fatal(err)
	}
	result := own.Engine.Triage(input, triage.Options{})
	fmt.Println(result.Verdict, "on line", result.Line)
	// Output: undefined-behaviour on line 3
}
