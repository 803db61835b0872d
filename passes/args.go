package passes

import (
	"slices"
	"strings"

	"mlirplay/core/diag"
)

// mlir-opt's flags that are not passes. One that ends in "=" needs a value,
// which may be the next argument.
const toolFlags = `o= p= pass-pipeline= allow-unregistered-dialect color debug debug-only= dump-pass-pipeline
elide-resource-data-from-bytecode emit-bytecode emit-bytecode-version= help help-hidden help-list irdl-file= list-passes
load-dialect-plugin= load-pass-plugin= log-actions-to= log-mlir-actions-filter= mlir-debug-counter=
mlir-diagnostic-verbosity-level= mlir-disable-diagnostic-notes mlir-disable-threading
mlir-elide-elementsattrs-if-larger= mlir-elide-resource-strings-if-larger= mlir-enable-debugger-hook
mlir-generate-reproducer= mlir-output-format= mlir-pass-pipeline-crash-reproducer= mlir-pass-pipeline-local-reproducer
mlir-pass-statistics mlir-pass-statistics-display= mlir-pretty-debuginfo mlir-print-assume-verified
mlir-print-debug-counter mlir-print-debuginfo mlir-print-elementsattrs-with-hex-if-larger= mlir-print-ir-after=
mlir-print-ir-after-all mlir-print-ir-after-change mlir-print-ir-after-failure mlir-print-ir-before=
mlir-print-ir-before-all mlir-print-ir-module-scope mlir-print-ir-tree-dir= mlir-print-local-scope mlir-print-op-generic
mlir-print-op-on-diagnostic mlir-print-skip-regions mlir-print-stacktrace-on-diagnostic mlir-print-unique-ssa-ids
mlir-print-value-users mlir-timing mlir-timing-display= mlir-use-nameloc-as-prefix
mlir-very-unsafe-disable-verifier-on-parsing no-implicit-module output-split-marker= remark-format= remark-policy=
remarks-filter= remarks-filter-analyse= remarks-filter-failed= remarks-filter-missed= remarks-filter-passed=
remarks-output-file= run-reproducer show-dialects split-input-file verify-diagnostics verify-each verify-roundtrip version`

// Flag is an argument that names no pass. Value is empty if it had none.
type Flag struct{ Name, Value string }

// Command is a command line of mlir-opt's.
type Command struct {
	Pipeline *Pipeline
	Flags    []Flag
	Files    []string
}

// ParseArgs reads the arguments of mlir-opt. extra names more flags without
// values to accept. Even with an error, the command holds all flags and files,
// and the passes before the fault.
func (r Registry) ParseArgs(args []string, extra ...string) (*Command, error) {
	c := &Command{Pipeline: &Pipeline{Anchor: moduleOp}}
	known := append(strings.Fields(toolFlags), extra...)
	var passFlags []Flag
	var pipeline *string
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			c.Files = append(c.Files, args[i+1:]...)
			break
		}
		if len(args[i]) < 2 || args[i][0] != '-' {
			c.Files = append(c.Files, args[i])
			continue
		}
		name, value, valued := strings.Cut(strings.TrimPrefix(args[i][1:], "-"), "=")
		needsValue := slices.Contains(known, name+"=")
		if needsValue && !valued {
			if i++; i == len(args) {
				return c, diag.Errorf(0, "the flag '%s' needs a value", args[i-1])
			}
			value = args[i]
		}
		switch {
		case name == "p" || name == "pass-pipeline":
			pipeline = &value
		case needsValue || slices.Contains(known, name):
			c.Flags = append(c.Flags, Flag{name, value})
		default:
			passFlags = append(passFlags, Flag{name, value})
		}
	}
	if err := r.addFlags(c.Pipeline, passFlags, known); err != nil || pipeline == nil {
		return c, err
	}
	if len(passFlags) > 0 {
		return c, diag.Errorf(0, "--pass-pipeline cannot be mixed with flags for single passes, such as --%s", passFlags[0].Name)
	}
	parsed, err := r.Parse(*pipeline)
	if err == nil {
		c.Pipeline = parsed
	}
	return c, err
}

func (r Registry) addFlags(p *Pipeline, flags []Flag, known []string) error {
	in := pipelineReader{registry: r, implicit: true}
	for _, flag := range flags {
		if !r.Knows(flag.Name) {
			names := slices.Collect(UpstreamNames())
			for _, name := range known {
				names = append(names, strings.TrimSuffix(name, "="))
			}
			return diag.Errorf(0, "no pass or flag is called '%s'%s", flag.Name, diag.DidYouMean(flag.Name, slices.Values(names)))
		}
		if err := in.pass(p, flag.Name, flag.Value); err != nil {
			return err
		}
	}
	return nil
}
