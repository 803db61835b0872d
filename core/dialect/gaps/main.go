// Command gaps lists what the named dialects still lack of MLIR 22's syntax
// and verifiers.
//
//	go run ./core/dialect/gaps scf memref
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	_ "mlirplay/core/dialect"
	"mlirplay/core/ir"
	"mlirplay/core/ods"
)

func main() {
	for _, name := range os.Args[1:] {
		d := ir.LookupDialect(name)
		if d == nil {
			log.Fatalf("no dialect is called %s", name)
		}
		for _, gap := range ods.Gaps(d) {
			fmt.Printf("%s: %s\n", gap.Name, strings.Join(slices.Concat(gap.Syntax, gap.Checks), ", "))
		}
	}
}
