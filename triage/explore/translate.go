package explore

import (
	"fmt"
	"strings"

	"mlirplay/core/ir"
	"mlirplay/export/llvmir"
	"mlirplay/export/spirv"
	"mlirplay/triage"
)

// Translation is a part of a stage that is ready to leave MLIR.
type Translation struct {
	Name string
	// From is the stage that holds it.
	From int
	root *ir.Op
}

// Translations lists the kernels of the last stage that has any ready, and then the
// end of the pipeline if that is all in the llvm dialect.
func Translations(r *triage.Result) (found []Translation) {
	const mostKernels = 8
	last := r.LastStage()
	if last < 0 {
		return nil
	}
	for stage := last; stage >= 0 && len(found) == 0; stage-- {
		for op := range r.Module(stage).Children() {
			switch {
			case len(found) == mostKernels:
			case op.Is("gpu.module") && holdsOnly(op, "llvm", "nvvm"):
				found = append(found, Translation{"LLVM IR of @" + op.SymbolName(), stage, op})
			case op.Is("spirv.module") && op.Attr("vce_triple") != nil:
				found = append(found, Translation{strings.TrimSuffix("SPIR-V of @"+op.SymbolName(), " of @"), stage, op})
			}
		}
	}
	if module := r.Module(last); holdsOnly(module, "llvm") {
		found = append(found, Translation{"LLVM IR", last, module})
	}
	return found
}

func holdsOnly(root *ir.Op, dialects ...string) bool {
	return root.Body() != nil && root.Body().First() != nil && triage.FirstOutside(root, dialects...) == nil
}

// Text returns the translation, or a comment that says why there is none.
func (t Translation) Text() string {
	write := llvmir.Export
	if t.root.Is("spirv.module") {
		write = hexWords
	}
	text, err := write(t.root)
	if err != nil {
		return "; This cannot be translated: " + err.Error()
	}
	return text
}

// hexWords writes a SPIR-V binary with one instruction to a line.
func hexWords(module *ir.Op) (string, error) {
	words, err := spirv.Serialize(module)
	var text strings.Builder
	fmt.Fprintf(&text, "; %d bytes. After the header, each instruction starts with its length and its opcode.", 4*len(words))
	next := 5
	for i, word := range words {
		gap := " "
		if i == 0 || i == next {
			gap = "\n"
		}
		if i == next {
			next += int(word >> 16)
		}
		fmt.Fprintf(&text, "%s0x%08x", gap, word)
	}
	return text.String(), err
}
