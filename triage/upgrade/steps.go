package upgrade

import "slices"

// Step is one pass that a flag of mlir-opt names.
type Step struct {
	Name, Options string
	// Nest lists the ops that a pipeline's text puts it in, from the outermost. It is empty for a flag of its own.
	Nest []string
}

// Steps lists the passes in a flag, whether or not MLIR 22 has them. It fails on a pipeline that it cannot read.
func Steps(flag string) (steps []Step, ok bool) {
	passes := []pass{splitFlag(flag)}
	if isPipelineFlag(flag) {
		if passes, ok = parsePipeline(passes[0].options, 0); !ok || len(passes) != 1 || !passes[0].isNest {
			return nil, false
		}
	}
	return appendSteps(nil, passes, nil), true
}

func appendSteps(steps []Step, passes []pass, nest []string) []Step {
	for _, p := range passes {
		if p.isNest {
			steps = appendSteps(steps, p.nested, append(slices.Clip(nest), p.name))
		} else {
			steps = append(steps, Step{p.name, p.options, nest})
		}
	}
	return steps
}
