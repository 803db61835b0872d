package main

import (
	"cmp"
	"strconv"
	"strings"

	"mlirplay/core/asm"
	"mlirplay/core/diag"
	"mlirplay/passes"
)

const defaultMarker = "// -----"

// opt is one run of the command opt.
type opt struct {
	*console
	pipeline *passes.Pipeline
	parse    asm.ParseOptions
	run      passes.RunOptions
	print    asm.PrintOptions
	dump     dumper

	output, splitMarker, joinMarker                              string
	listPasses, dumpPipeline, runReproducer, verifyEach, upgrade bool
}

func (o *opt) setFlags(flags []passes.Flag) error {
	o.joinMarker, o.verifyEach = defaultMarker, true
	for _, flag := range flags {
		if err := o.setFlag(flag); err != nil {
			return err
		}
	}
	o.run.SkipVerify = !o.verifyEach
	o.dump.attach(o)
	return nil
}

func (o *opt) setFlag(flag passes.Flag) (err error) {
	if on := o.switchFor(flag.Name); on != nil {
		if *on, err = passes.ParseBool(flag.Value); err != nil {
			return diag.Errorf(0, "--%s must be true or false, but is '%s'", flag.Name, flag.Value)
		}
		return nil
	}
	switch flag.Name {
	case "o":
		o.output = flag.Value
	case "split-input-file":
		o.splitMarker = cmp.Or(flag.Value, defaultMarker)
	case "output-split-marker":
		o.joinMarker = flag.Value
	case "mlir-print-ir-before":
		o.dump.before = append(o.dump.before, strings.Split(flag.Value, ",")...)
	case "mlir-print-ir-after":
		o.dump.after = append(o.dump.after, strings.Split(flag.Value, ",")...)
	case "mlir-elide-elementsattrs-if-larger":
		var limit int
		limit, err = count(flag)
		o.print.ElideOver = int64(max(1, limit)) // one element is a splat, which is never left out
	case "mlir-elide-resource-strings-if-larger":
		o.print.ElideResourcesOver, err = count(flag)
	case "color", "mlir-print-op-on-diagnostic", "mlir-print-assume-verified", "mlir-diagnostic-verbosity-level":
		// These change nothing in what a run that succeeds prints.
	default:
		return diag.New(diag.Unsupported, 0, "mlirplay does not support the flag --%s", flag.Name)
	}
	return err
}

func count(flag passes.Flag) (int, error) {
	value, err := strconv.ParseUint(flag.Value, 0, 31)
	if err != nil {
		return 0, diag.Errorf(0, "--%s must be a count, but is '%s'", flag.Name, flag.Value)
	}
	return int(value), nil
}

func (o *opt) switchFor(name string) *bool {
	return map[string]*bool{
		"allow-unregistered-dialect": &o.parse.AllowUnregistered,
		"dump-pass-pipeline":         &o.dumpPipeline,
		"list-passes":                &o.listPasses,
		"mlir-disable-threading":     &o.run.Serial,
		"mlir-print-debuginfo":       &o.print.DebugInfo,
		"mlir-print-ir-after-all":    &o.dump.afterAll,
		"mlir-print-ir-after-change": &o.dump.onlyChanged,
		"mlir-print-ir-before-all":   &o.dump.beforeAll,
		"mlir-print-ir-module-scope": &o.dump.wholeModule,
		"mlir-print-local-scope":     &o.print.LocalScope,
		"mlir-print-op-generic":      &o.print.Generic,
		"run-reproducer":             &o.runReproducer,
		"upgrade":                    &o.upgrade,
		"verify-each":                &o.verifyEach,
	}[name]
}
