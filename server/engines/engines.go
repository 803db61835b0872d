// Package engines owns the table of native engines: those that run a program
// through installed tools or a device's driver.
package engines

import (
	"mlirplay/core/ir"
	"mlirplay/interp"
	"mlirplay/server/cuda"
	"mlirplay/server/llvm"
	"mlirplay/server/vulkan"
)

// Engine is one way to run a program natively. Describe and Run are called only
// within a job (package job), which is already in the sandbox. So they may load
// drivers, and start tools by name with sandbox.None.
type Engine struct {
	Name string
	// GPU says that the job needs the device nodes and the drivers' files.
	GPU bool
	// Locate, if set, is called outside the job, so it loads and starts nothing. It returns
	// the files that the job must read; the folders of those come first in the job's PATH.
	Locate func() (files []string, err error)
	// Describe names the device or the tool that would run a program. Its error,
	// like Locate's, says what is missing, with a note on how to install that.
	Describe func() (string, error)
	// Run is as triage.Runner's.
	Run func(module *ir.Op, options interp.Options) (interp.Result, error)
}

// All lists the engines that `mlirplay run --engine` and the page offer.
var All = []*Engine{
	{Name: "llvm", Locate: llvm.Locate, Describe: llvm.Describe, Run: llvm.Run},
	{Name: "vulkan", GPU: true, Describe: vulkan.Describe, Run: vulkan.Run},
	{Name: "cuda", GPU: true, Locate: cuda.Locate, Describe: cuda.Describe, Run: cuda.Run},
}

// Lookup returns the engine of a name, or nil.
func Lookup(name string) *Engine {
	for _, engine := range All {
		if engine.Name == name {
			return engine
		}
	}
	return nil
}
