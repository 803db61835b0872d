package main

import (
	"flag"
	"io"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/export/llvmir"
)

var translateCommand = command{
	name:    "translate",
	summary: "write lowered MLIR as LLVM IR, as mlir-translate does",
	run:     runTranslate,
	help: `Usage: mlirplay translate --mlir-to-llvmir [FILE]

Writes a module in the llvm dialect as LLVM IR, for LLVM 19 or later.
If it holds a gpu.module, that is written instead, for NVPTX.

Example:
  mlirplay opt --test-lower-to-llvm input.mlir | mlirplay translate --mlir-to-llvmir | lli
`,
}

func runTranslate(c *console, args []string) int {
	flags := flag.NewFlagSet("translate", flag.ContinueOnError)
	toLLVM := flags.Bool("mlir-to-llvmir", false, "")
	files, err := parseFlags(flags, args)
	if err == nil && !*toLLVM {
		err = diag.Errorf(0, "say what to write: --mlir-to-llvmir")
	}
	if err != nil {
		return c.report(err, nil)
	}
	src, err := c.read(files)
	if err != nil {
		return c.report(err, nil)
	}
	return c.report(translate(c.stdout, src), src)
}

func translate(out io.Writer, src *diag.Source) error {
	file, err := asm.Parse(src, asm.ParseOptions{})
	if err == nil {
		err = ir.Verify(file.Module)
	}
	if err != nil {
		return err
	}
	module, err := innerModule(file.Module, "gpu.module")
	if err != nil {
		return err
	}
	text, err := llvmir.Export(module)
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

// innerModule returns the one op of a kind within root, or root if there is none.
func innerModule(root *ir.Op, name string) (*ir.Op, error) {
	found := root
	for op := range root.PreOrder() {
		if op.Is(name) && found != root {
			return nil, op.Errorf("is the second of its kind, but only one can be written")
		} else if op.Is(name) {
			found = op
		}
	}
	return found, nil
}
