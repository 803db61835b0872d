// Package llvm is the engine that runs a program as native code: our passes lower
// it, and the installed opt and lli optimise and run it. Only a job may call Run.
package llvm

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/export/llvmir"
	"mlirplay/interp"
	"mlirplay/passes"
	"mlirplay/passes/all"
	"mlirplay/server/sandbox"
)

// installation is one LLVM, with MLIR's runtime libraries, which do the printing.
type installation struct {
	lli, opt, lib string
	runtimes      []string
}

// find takes the first of LLVM 19 or later that is complete.
func find() (installation, error) {
	for name := range strings.FieldsSeq("lli-22 lli-24 lli-23 lli-21 lli-20 lli-19 lli") {
		path, _ := exec.LookPath(name)
		lli, err := filepath.EvalSymlinks(path)
		lib := filepath.Join(lli, "..", "..", "lib")
		opt, lacking := exec.LookPath(filepath.Join(lli, "..", "opt"))
		if path == "" || err != nil || lacking != nil {
			continue
		}
		found := installation{lli: lli, opt: opt, lib: lib}
		for _, library := range []string{"libmlir_c_runner_utils.*", "libmlir_runner_utils.*"} {
			files, _ := filepath.Glob(filepath.Join(lib, library)) // a bad pattern finds nothing
			found.runtimes = append(found.runtimes, files[:min(1, len(files))]...)
		}
		if len(found.runtimes) == 2 {
			return found, nil
		}
	}
	return installation{}, diag.New(diag.Unsupported, 0, "no LLVM with lli, opt and MLIR's runtime libraries is installed").
		Notef(0, "install LLVM 19 or later (Debian: apt install llvm-22 mlir-22-tools)")
}

// Locate returns the files that Run needs.
func Locate() ([]string, error) {
	found, err := find()
	return []string{found.lli, found.opt, found.lib}, err
}

// Describe returns LLVM's version.
func Describe() (string, error) {
	found, err := find()
	if err != nil {
		return "", err
	}
	said, err := tool(found.lli, nil, "--version")
	_, version, _ := strings.Cut(string(said), "LLVM version ")
	version, _, _ = strings.Cut(version, "\n")
	return "LLVM " + version + ", at -O2", err
}

// start leaves the caps on time and memory to the job around it.
func start(path string, input []byte, output int64, args ...string) (sandbox.Result, error) {
	limits := sandbox.Limits{Time: 1 << 20 * time.Hour, Memory: 1 << 62, Output: output}
	return sandbox.None.Run(context.Background(), sandbox.Job{Path: path, Args: args, Stdin: bytes.NewReader(input), Limits: limits})
}

func tool(path string, input []byte, args ...string) ([]byte, error) {
	result, err := start(path, input, 0, args...)
	if err == nil && result.Failed() {
		err = diag.New(diag.Unsupported, 0, "%s failed: %s", filepath.Base(path), result.Complaint())
	}
	return result.Stdout, err
}

// Run is as triage.Runner's, but catches only the undefined behaviour that crashes.
func Run(module *ir.Op, options interp.Options) (interp.Result, error) {
	found, err := find()
	if err != nil {
		return interp.Result{}, err
	}
	c, err := newCall(module.Clone(nil), options)
	if err != nil {
		return interp.Result{}, err
	}
	code, err := found.compile(c.entry.Parent())
	if err != nil {
		return interp.Result{}, err
	}
	args := append(ir.Each(found.runtimes, func(path string) string { return "--dlopen=" + path }), "-O2", "--entry-function="+mainName)
	result, err := start(found.lli, code, cmp.Or(options.Limits.Output, interp.DefaultLimits().Output), args...)
	if err == nil && result.Failed() {
		err = failure(result)
	}
	printed, values, returned := strings.Cut(string(result.Stdout), marker)
	values, atExit, _ := strings.Cut(values, marker)
	var left interp.Result
	var shown strings.Builder
	if err == nil && returned { // or else the program has called exit
		left, err = c.finish(strings.Fields(values), &shown)
	}
	at := len(printed)
	if options.Result != "" && options.Result != "void" {
		at = max(at-1, 0) / interp.StdioBuffer * interp.StdioBuffer
	}
	_, unprinted := io.WriteString(cmp.Or(options.Output, io.Discard), printed[:at]+shown.String()+printed[at:]+atExit)
	if err == nil {
		_, err = cmp.Or(options.Log, io.Discard).Write(result.Stderr)
	}
	return left, cmp.Or(err, unprinted)
}

func (found installation) compile(module *ir.Op) ([]byte, error) {
	for _, op := range slices.Collect(module.Children()) {
		if op.Is("builtin.module") || ir.DialectOf(op.Name()) == "transform" { // which the entry cannot call
			op.Erase()
		}
	}
	pipeline, err := all.Passes.Parse("builtin.module(" + strings.Join(all.ToLLVM(), ",") + ")")
	if err == nil {
		err = pipeline.Run(module, passes.RunOptions{})
	}
	if err != nil {
		stop := *diag.From(err)
		if stop.Kind == diag.Invalid { // which the program is not
			stop.Kind, stop.Message = diag.Unsupported, "this cannot be lowered to LLVM: "+stop.Message
		}
		return nil, &stop
	}
	text, err := llvmir.Export(module)
	if err != nil {
		return nil, err
	}
	args := []string{"-O2", "-o", "-"}
	if cpu, known := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]; known && runtime.GOOS == "linux" {
		args = append(args, fmt.Sprintf("--mtriple=%s-linux-gnu", cpu), "--mcpu=native") // without which it does not vectorise
	}
	return tool(found.opt, []byte(text), args...)
}

func failure(result sandbox.Result) error {
	switch {
	case result.Signal == "SIGABRT":
		return diag.Errorf(0, "the program aborted, as a failed assertion does")
	case result.Signal != "":
		return diag.New(diag.Undefined, 0, "the program died of %s", result.Signal).Notef(0, "--engine=interp says where and why")
	case bytes.Contains(result.Stderr, []byte("Symbols not found")):
		return diag.New(diag.Unsupported, 0, "the program calls what is not defined: %s", result.Complaint())
	}
	return diag.Errorf(0, "the program failed: %s", result.Complaint())
}
