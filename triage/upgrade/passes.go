package upgrade

import (
	"slices"
	"strings"

	"mlirplay/triage/repair"
)

const (
	oneShot = "one-shot-bufferize{bufferize-function-boundaries}"
	mayHide = ", which is a successor and not an equal, so it may hide the bug"
)

// passRule replaces a pass, or one of its options.
type passRule struct {
	pass string
	// option is an option's name, or its name and value. If it is set, new is
	// an option, or "" for none. Otherwise new is a pass.
	option, new string
	successor   bool
}

var passRules = [...]passRule{
	{"convert-memref-to-llvm", "", "finalize-memref-to-llvm", false},
	{"arith-bufferize", "", oneShot, true},
	{"bufferization-bufferize", "", oneShot, true},
	{"finalizing-bufferize", "", oneShot, true},
	{"func-bufferize", "", oneShot, true},
	{"linalg-bufferize", "", oneShot, true},
	{"scf-bufferize", "", oneShot, true},
	{"tensor-bufferize", "", oneShot, true},
	{"vector-bufferize", "", oneShot, true},
	{"buffer-deallocation", "", "buffer-deallocation-pipeline", true},
	{"convert-linalg-to-llvm", "", "convert-linalg-to-loops", true},
	{"arith-int-narrowing", "", "arith-int-range-narrowing", true},
	{"math-legalize-to-f32", "", "math-extend-to-supported-types", false},
	{"linalg-named-op-conversion", "", "simplify-depthwise-conv", false},
	{"print-ir-after-all", "", "mlir-print-ir-after-all", false},

	{"affine-loop-fusion", "fusion-maximal", "maximal", false},
	{"affine-loop-fusion", "fusion-compute-tolerance", "compute-tolerance", false},
	{"affine-loop-fusion", "fusion-fast-mem-space", "fast-mem-space", false},
	{"affine-loop-fusion", "fusion-local-buf-threshold", "local-buf-threshold", false},
	{"affine-loop-unroll", "unroll-full=false", "", false},
	{"affine-loop-unroll", "unroll-full=0", "", false},
	{"affine-loop-unroll", "unroll-full", "unroll-factor=-1", false},
	{"one-shot-bufferize", "allow-return-allocs", "", false},
	{"one-shot-bufferize", "create-deallocs", "", false},
	{"canonicalize", "region-simplify=false", "region-simplify=disabled", false},
	{"canonicalize", "region-simplify=0", "region-simplify=disabled", false},
	{"canonicalize", "region-simplify=true", "region-simplify=aggressive", false},
	{"canonicalize", "region-simplify=1", "region-simplify=aggressive", false},
	{"", "use-opaque-pointers", "", false},
}

// needsNesting reports whether a pass runs on any kind of function, so that a
// flag does not say on which.
func needsNesting(name string) bool {
	return slices.Contains([]string{"tosa-to-linalg", "tosa-to-linalg-named", "affine-loop-unroll", "affine-loop-unroll-jam"}, name)
}

type passUpgrader struct {
	repairs []repair.Repair
	// previous is what the last pass became.
	previous string
}

// Passes upgrades the flags of each mlir-opt in a pipe.
func Passes(opts [][]string) ([][]string, []repair.Repair) {
	var u passUpgrader
	anchored := make([][]string, len(opts))
	for i, flags := range opts {
		for _, flag := range flags {
			anchored[i] = append(anchored[i], u.anchor(flag))
		}
	}
	return rewriteOpts(anchored, u.upgrade), u.repairs
}

func (u *passUpgrader) list(message, before, after string) {
	u.repairs = append(u.repairs, repair.Repair{
		Place: repair.InCommand, Message: message, Before: repair.Excerpt(before), After: repair.Excerpt(after),
	})
}

// anchor names the module in a pipeline that leaves it out.
func (u *passUpgrader) anchor(flag string) string {
	if !isPipelineFlag(flag) {
		return flag
	}
	text := strings.ReplaceAll(splitFlag(flag).options, "builtin.func(", "func.func(")
	passes, _ := parsePipeline(text, 0)
	if len(passes) == 0 || len(passes) == 1 && passes[0].isNest && (passes[0].name == "builtin.module" || passes[0].name == "any") {
		return flag
	}
	anchored := nest("builtin.module", passes...).String()
	u.list("wrapped the pipeline in builtin.module", splitFlag(flag).options, anchored)
	return "--pass-pipeline=" + anchored
}

func (u *passUpgrader) upgrade(p pass, isFlag bool) (with []pass, changed bool) {
	listed, previous := len(u.repairs), u.previous
	for _, rule := range &passRules {
		if rule.pass == p.name || rule.pass == "" {
			p = u.apply(rule, p)
		}
	}
	with, u.previous = []pass{p}, p.String()
	switch {
	case len(u.repairs) > listed && u.previous == oneShot && previous == oneShot:
		with = nil // one run does the work of all the old bufferizers in a row
	case p.name == "tosa-validate":
		with = u.attachTarget(p)
	case isFlag && needsNesting(p.name):
		with[0] = nest("func.func", p)
		u.list("nested "+p.name+" in func.func", p.flag(), with[0].flag())
	}
	return with, len(u.repairs) > listed
}

func (u *passUpgrader) apply(rule passRule, old pass) pass {
	p := old
	var message string
	if rule.option == "" {
		name, options, _ := strings.Cut(strings.TrimSuffix(rule.new, "}"), "{")
		if p.name = name; options != "" {
			p.options = options
		}
		message = "replaced " + old.name + " with " + name
	} else {
		options := strings.Fields(old.options)
		i := slices.IndexFunc(options, func(option string) bool { return option == rule.option || strings.HasPrefix(option, rule.option+"=") })
		if i < 0 {
			return old
		}
		message = "replaced the option " + options[i] + " with " + rule.new
		switch {
		case rule.new == "":
			message = "dropped the option " + options[i] + ", which no longer exists"
			options = slices.Delete(options, i, i+1)
		case strings.Contains(rule.new, "="):
			options[i] = rule.new
		default:
			options[i] = rule.new + options[i][len(rule.option):]
		}
		p.options = strings.Join(options, " ")
	}
	if rule.successor {
		message += mayHide
	}
	u.list(message, old.String(), p.String())
	return p
}

// attachTarget moves the profile and level from tosa-validate to the pass that now takes them.
func (u *passUpgrader) attachTarget(old pass) []pass {
	var moved, kept []string
	for option := range strings.FieldsSeq(old.options) {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "profile":
			profiles := strings.NewReplacer("bi", "pro_int", "mi", "pro_int,pro_fp", "mt", "pro_int,pro_fp", "undefined", "pro_int,pro_fp")
			moved = append(moved, "profiles="+profiles.Replace(value))
		case "extension":
			moved = append(moved, "extensions="+value)
		case "level":
			moved = append(moved, option)
		default:
			kept = append(kept, option)
		}
	}
	if len(moved) == 0 {
		return []pass{old}
	}
	with := []pass{{name: "tosa-attach-target", options: strings.Join(moved, " ")}, {name: old.name, options: strings.Join(kept, " ")}}
	u.list("moved tosa-validate's target to tosa-attach-target"+mayHide, old.String(), pipelineText(with))
	return with
}

// splitOff lists the work that a pass used to do and now leaves to another.
var splitOff = [...]struct{ dialect, from, to string }{
	{"ub", "convert-vector-to-llvm", "convert-ub-to-llvm"},
	{"cf", "convert-func-to-llvm", "convert-cf-to-llvm"},
	{"arith", "convert-func-to-llvm", "convert-arith-to-llvm"},
}

// Complete adds the passes that an old pipeline got for free. remains says
// whether the pipeline, as it is, leaves ops of a dialect behind.
func Complete(opts [][]string, remains func(dialect string) bool) ([][]string, []repair.Repair) {
	var u passUpgrader
	for _, work := range &splitOff {
		if !remains(work.dialect) {
			continue
		}
		opts = rewriteOpts(opts, func(p pass, _ bool) ([]pass, bool) {
			if p.name != work.from {
				return nil, false
			}
			with := []pass{p, {name: work.to}}
			u.list("added "+work.to+", since "+work.from+" now leaves "+work.dialect+" ops behind", p.String(), pipelineText(with))
			return with, true
		})
	}
	return opts, u.repairs
}
