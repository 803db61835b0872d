package upstream

import (
	"maps"
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/passes"
	"mlirplay/triage/upgrade"
)

// This file is the only way from a pasted command to a tool's arguments.

// step is a pass that the tool has, with options that are safe to give it.
type step upgrade.Step

// parse checks the flags of one mlir-opt.
func (t *Tool) parse(flags []string) (steps []step, err error) {
	for _, flag := range flags {
		found, ok := upgrade.Steps(flag)
		if !ok {
			return nil, diag.Errorf(0, "expected a pipeline such as 'builtin.module(cse)' in '%s'", flag)
		}
		for _, each := range found {
			if len(each.Nest) > 0 && len(flags) > 1 {
				return nil, diag.Errorf(0, "--pass-pipeline cannot be mixed with other flags for passes")
			}
			if err := t.check(step(each)); err != nil {
				return nil, err
			}
			steps = append(steps, step(each))
		}
	}
	return steps, nil
}

func isNameChar(c rune) bool {
	return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' || c == '_' || c == '.'
}

func notInName(c rune) bool { return !isNameChar(c) }

func (t *Tool) check(s step) error {
	if !t.passes[s.Name] {
		kind := diag.Invalid
		if !t.isOurVersion() && slices.Contains(slices.Collect(passes.UpstreamNames()), s.Name) {
			kind = diag.Unsupported
		}
		return diag.New(kind, 0, "%s has no pass called '%s'%s",
			t.Name(), s.Name, diag.DidYouMean(s.Name, slices.Values(slices.Sorted(maps.Keys(t.passes))))).
			Notef(0, "it is given only passes, and no other flag of the report's")
	}
	for _, op := range s.Nest {
		if op == "" || strings.ContainsFunc(op, notInName) {
			return diag.Errorf(0, "expected the name of an op in the pipeline, but found '%s'", op)
		}
	}
	// An option may hold a whole pipeline, so every name before a '=' counts, however deep.
	pieces := strings.Split(s.Options, "=")
	for _, piece := range pieces[:len(pieces)-1] {
		if words := strings.FieldsFunc(piece, notInName); len(words) > 0 && reachesOut(words[len(words)-1]) {
			return diag.Errorf(0, "the option '%s' of '%s' names a file or passes flags to another tool, so it is refused", words[len(words)-1], s.Name)
		}
	}
	return nil
}

// reachesOut goes by the words in an option's name, so that it holds for passes that we have never seen.
func reachesOut(option string) bool {
	const risky = "file files filename filepath path paths dir directory l lib libs libraries plugin plugins toolkit opts cmd"
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(option), func(c rune) bool { return c == '-' || c == '_' }),
		func(word string) bool { return slices.Contains(strings.Fields(risky), word) })
}

// arguments returns the flags that run some steps of one mlir-opt.
func arguments(steps []step) (args []string) {
	if len(steps) > 0 && len(steps[0].Nest) > 0 {
		return []string{"--pass-pipeline=" + pipelineOf(steps)}
	}
	for _, s := range steps {
		args = append(args, strings.TrimSuffix("--"+s.Name+"="+s.Options, "="))
	}
	return args
}

// pipelineOf nests a flag's pass as mlir-opt 22 does.
func pipelineOf(steps []step) string {
	root, texts := "builtin.module", make([]string, len(steps))
	for i, s := range steps {
		var nest []string
		if anchor := passes.UpstreamAnchor(s.Name); len(s.Nest) > 0 {
			root, nest = s.Nest[0], s.Nest[1:]
		} else if anchor != "" && anchor != "builtin.module" {
			nest = []string{anchor}
		}
		if texts[i] = s.Name; s.Options != "" {
			texts[i] += "{" + s.Options + "}"
		}
		for _, op := range slices.Backward(nest) {
			texts[i] = op + "(" + texts[i] + ")"
		}
	}
	return root + "(" + strings.Join(texts, ",") + ")"
}
