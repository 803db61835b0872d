package upgrade

import (
	"slices"
	"strings"
)

// pass is a flag of mlir-opt or an element of a pipeline's text: a pass with
// its options, or an op's name with the passes that run on it.
type pass struct {
	name, options string
	nested        []pass
	isNest        bool
}

// deepestNest bounds recursion. The pass manager reports what is deeper.
const deepestNest = 64

// parsePipeline only finds the names and options. It fails on text that it
// could not write back, which the pass manager then explains.
func parsePipeline(text string, depth int) (passes []pass, ok bool) {
	for _, item := range splitList(text) {
		end := strings.IndexAny(item+"{", "({")
		p, rest := pass{name: strings.TrimSpace(item[:end])}, item[end:]
		switch {
		case rest == "":
		case rest[0] == '{' && strings.HasSuffix(rest, "}"):
			p.options = rest[1 : len(rest)-1]
		case rest[0] == '(' && strings.HasSuffix(rest, ")") && depth < deepestNest:
			p.isNest = true
			if p.nested, ok = parsePipeline(rest[1:len(rest)-1], depth+1); !ok {
				return nil, false
			}
		default:
			return nil, false
		}
		passes = append(passes, p)
	}
	return passes, len(passes) > 0 || strings.TrimSpace(text) == ""
}

func nest(op string, passes ...pass) pass { return pass{name: op, nested: passes, isNest: true} }

func (p pass) String() string {
	switch {
	case p.isNest:
		return p.name + "(" + pipelineText(p.nested) + ")"
	case p.options != "":
		return p.name + "{" + p.options + "}"
	}
	return p.name
}

func pipelineText(passes []pass) string {
	texts := make([]string, len(passes))
	for i, p := range passes {
		texts[i] = p.String()
	}
	return strings.Join(texts, ",")
}

func (p pass) flag() string {
	switch {
	case p.isNest:
		return "--pass-pipeline=" + nest("builtin.module", p).String()
	case p.options != "":
		return "--" + p.name + "=" + p.options
	}
	return "--" + p.name
}

// passRewrite returns what replaces a pass, if anything does.
type passRewrite func(p pass, isFlag bool) (with []pass, changed bool)

// rewriteOpts applies rewrite to every pass, in flags and in pipeline text.
// Flags and --pass-pipeline cannot be mixed, so one mlir-opt may become several.
func rewriteOpts(opts [][]string, rewrite passRewrite) [][]string {
	var out [][]string
	for _, flags := range opts {
		count, current := len(out), []string{}
		for _, flag := range flags {
			for _, with := range rewriteFlag(flag, rewrite) {
				if isPipelineFlag(with) && !isPipelineFlag(flag) {
					out, current = append(appendFlags(out, current), []string{with}), nil
				} else {
					current = append(current, with)
				}
			}
		}
		if len(current) > 0 || len(out) == count {
			out = append(out, current)
		}
	}
	return out
}

func appendFlags(opts [][]string, flags []string) [][]string {
	if len(flags) == 0 {
		return opts
	}
	return append(opts, flags)
}

func splitFlag(flag string) pass {
	name, options, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return pass{name: name, options: options}
}

func isPipelineFlag(flag string) bool {
	name := splitFlag(flag).name
	return name == "pass-pipeline" || name == "p"
}

func rewriteFlag(flag string, rewrite passRewrite) []string {
	p := splitFlag(flag)
	if isPipelineFlag(flag) {
		passes, _ := parsePipeline(p.options, 0)
		if passes, changed := rewritePipeline(passes, rewrite); changed {
			flag = "--pass-pipeline=" + pipelineText(passes)
		}
		return []string{flag}
	}
	with, changed := rewrite(p, true)
	if !changed {
		return []string{flag}
	}
	var flags []string
	for _, p := range with {
		flags = append(flags, p.flag())
	}
	return flags
}

func rewritePipeline(passes []pass, rewrite passRewrite) (out []pass, changed bool) {
	for _, p := range passes {
		with, different := []pass{p}, false
		if p.isNest {
			if p.nested, different = rewritePipeline(p.nested, rewrite); different {
				with = hoistModulePasses(p)
			}
		} else if replacement, ok := rewrite(p, false); ok {
			with, different = replacement, true
		}
		out, changed = append(out, with...), changed || different
	}
	return out, changed
}

// hoistModulePasses splits a nest on functions around each pass that needs the whole module.
func hoistModulePasses(functions pass) []pass {
	if functions.name != "func.func" {
		return []pass{functions}
	}
	var out []pass
	for rest := functions.nested; len(rest) > 0; {
		i := slices.IndexFunc(rest, func(p pass) bool { return p.String() == oneShot })
		switch {
		case i == 0:
			out, rest = append(out, rest[0]), rest[1:]
		case i < 0:
			out, rest = append(out, nest(functions.name, rest...)), nil
		default:
			out, rest = append(out, nest(functions.name, rest[:i]...)), rest[i:]
		}
	}
	return out
}
