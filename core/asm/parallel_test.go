package asm_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"mlirplay/core/asm"
)

// longModule has enough functions to be read and written in parts, and odd in two places among them.
func longModule(odd string) string {
	var text strings.Builder
	text.WriteString("#early = affine_map<(i) -> (i + 1)>\n")
	for i := range 3000 {
		if i%1100 == 1099 {
			text.WriteString(strings.ReplaceAll(odd, "N", fmt.Sprint(i)) + "\n")
		}
		fmt.Fprintf(&text, "func.func @f%d(%%a: i32) -> i32 {\n%%c = arith.constant %[1]d : i32\n%%r = arith.addi %%a, %%c : i32\nreturn %%r : i32\n}\n", i)
	}
	return text.String() + "#late = loc(\"late\")\n"
}

func TestPartsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	outcome := func(text string, processors int, o asm.PrintOptions) string {
		runtime.GOMAXPROCS(processors)
		file, err := parse(text)
		if err != nil {
			return fmt.Sprintf("%#v", err)
		}
		return show(file, o)
	}
	for name, odd := range map[string]string{
		"aliases":         "#mN = affine_map<(i) -> (i * N)>\nfunc.func private @gN() attributes {a = #mN, b = #early}",
		"distinct":        "func.func private @gN() attributes {a = distinct[N]<unit>, b = distinct[0]<unit>}",
		"resource":        "func.func private @gN() attributes {a = dense_resource<rN> : tensor<1xi8>}",
		"later location":  "func.func private @gN() loc(#late)",
		"outer value":     "%r = arith.constant N : i32",
		"value used soon": "func.func @gN() -> i32 { return %vN : i32 }\n%vN = arith.constant 1 : i32",
		"inner module":    "module {\n" + strings.Repeat("func.func private @h()\n", 4000) + "}",
		"error":           "func.func @gN() { oops }",
	} {
		// Ranges keep the printer in one piece, and one processor the parser.
		text := longModule(odd)
		if outcome(text, 4, asm.PrintOptions{}) != outcome(text, 1, asm.PrintOptions{Ranges: &asm.Ranges{}}) {
			t.Errorf("%s: the text differs when it is read and written in parts", name)
		}
	}
}
