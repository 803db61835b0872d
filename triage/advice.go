package triage

import (
	"maps"
	"slices"
	"strings"

	"mlirplay/core/diag"
	"mlirplay/core/ir"
	"mlirplay/triage/report"
)

// Adviser is a Compiler that can propose passes, as pipeline text for builtin.module.
type Adviser interface {
	// Lowering returns the steps that take any program to the llvm dialect.
	Lowering() []string
	// Candidates returns each pass that there is, starting with the best known.
	Candidates() []string
}

// Advice lists passes that could follow the last stage of the pipeline that has IR.
type Advice struct {
	Passes []Proposal `json:"passes"`
	// Pipeline is the input's with the whole lowering added.
	Pipeline string `json:"pipeline,omitempty"`
	// Dropped names the pass at which the pipeline stops. The proposals replace it and those after it.
	Dropped string `json:"dropped,omitempty"`
	// Obstacle says why the lowering does not reach the llvm dialect.
	Obstacle string `json:"obstacle,omitempty"`
}

// Proposal is a pass, and what it would do.
type Proposal struct {
	Name string `json:"name"`
	// Removes and Adds name the ops of which there would be fewer and more.
	Removes []string `json:"removes,omitempty"`
	Adds    []string `json:"adds,omitempty"`
	// Alike names later candidates that give the same IR, as many do that fold in passing.
	Alike []string `json:"alike,omitempty"`
	// Pipeline is the input's with just this pass added, in an answer of Next.
	Pipeline string `json:"pipeline,omitempty"`

	flag string
}

// mostAdvised bounds the ops on which every pass is tried.
const mostAdvised = 5000

func (r *Result) adviser() (Adviser, *ir.Op, error) {
	adviser, can := r.engine.Compiler.(Adviser)
	if !can || r.LastStage() < 0 {
		return nil, nil, diag.Errorf(0, "passes can be proposed only for valid IR")
	}
	if len(r.Findings) > 0 && r.Findings[0].Kind == InvalidPipeline && r.Findings[0].Stage == 0 {
		return nil, nil, diag.Errorf(0, "mend the pipeline first: %s", r.Findings[0].Message)
	}
	return adviser, r.Module(r.LastStage()), nil
}

// stoppedAt names the first pass of the pipeline that gave no IR, if there is one.
func (r *Result) stoppedAt() string {
	if next := r.LastStage() + 1; next < len(r.Stages) && r.Stages[next].Branch == Main {
		return r.Stages[next].Name
	}
	return ""
}

// Next lists the passes that would change the IR at the end of the pipeline.
func (r *Result) Next() (advice Advice, err error) {
	adviser, module, err := r.adviser()
	if err != nil {
		return advice, err
	}
	if advice.Dropped = r.stoppedAt(); countOps(module) > mostAdvised {
		return advice, diag.New(diag.Limit, 0, "every pass is tried only on IR of up to %d ops", mostAdvised)
	}
	var outcomes []*ir.Op
	for _, pass := range r.planEach(adviser.Candidates()) {
		var trial Stage
		if trial.make(module, pass) != nil || trial.Status != Done {
			continue
		}
		if i := slices.IndexFunc(outcomes, func(other *ir.Op) bool { return sameIR(other, trial.module) }); i >= 0 {
			advice.Passes[i].Alike = append(advice.Passes[i].Alike, pass.Name)
			continue
		}
		proposal := propose(pass, module, trial.module)
		proposal.Pipeline = r.extended(proposal)
		advice.Passes, outcomes = append(advice.Passes, proposal), append(outcomes, trial.module)
	}
	return advice, nil
}

// Lower completes the pipeline with those steps of the stock lowering that change the IR.
func (r *Result) Lower() (advice Advice, err error) {
	adviser, module, err := r.adviser()
	if err != nil {
		return advice, err
	}
	for _, pass := range r.planEach(adviser.Lowering()) {
		var trial Stage
		if err := trial.make(module, pass); err != nil {
			advice.Obstacle = "'" + pass.Name + "' cannot go on: " + diag.From(err).Message
			break
		}
		if trial.Status == Done {
			advice.Passes = append(advice.Passes, propose(pass, module, trial.module))
		}
		module = trial.module
	}
	if op := FirstOutside(module, "llvm"); op != nil && advice.Obstacle == "" {
		advice.Obstacle = "no stock pass lowers the '" + op.Name() + "' that remains"
	}
	advice.Pipeline, advice.Dropped = r.extended(advice.Passes...), r.stoppedAt()
	return advice, nil
}

// FirstOutside returns the first op within root that is of none of the dialects, or nil.
func FirstOutside(root *ir.Op, dialects ...string) *ir.Op {
	for op := range root.PreOrder() {
		if op != root && !slices.Contains(dialects, ir.DialectOf(op.Name())) {
			return op
		}
	}
	return nil
}

func (r *Result) planEach(texts []string) (all []Pass) {
	for _, text := range texts {
		// One that cannot be planned, as for want of an option, is not proposed.
		passes, _, _ := r.engine.Compiler.Plan([][]string{{pipelineFlag + "builtin.module(" + text + ")"}})
		all = append(all, passes...)
	}
	return all
}

func propose(pass Pass, before, after *ir.Op) Proposal {
	olds, news := countByName(before), countByName(after)
	return Proposal{Name: pass.Name, Removes: surplus(olds, news), Adds: surplus(news, olds), flag: flagFor(pass.Pipeline)}
}

func countByName(module *ir.Op) map[string]int {
	counts := map[string]int{}
	for op := range module.PreOrder() {
		counts[op.Name()]++
	}
	return counts
}

// surplus lists the ops of which a has more than b, starting with those that b lacks.
func surplus(a, b map[string]int) []string {
	var only, more []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if b[name] == 0 {
			only = append(only, name)
		} else if a[name] > b[name] {
			more = append(more, name)
		}
	}
	return append(only, more...)
}

const pipelineFlag = "--pass-pipeline="

// flagFor returns the shortest flag for a pipeline of one pass.
func flagFor(pipeline string) string {
	inner := strings.TrimSuffix(strings.TrimPrefix(pipeline, "builtin.module("), ")")
	if strings.Contains(inner, "(") {
		return pipelineFlag + pipeline
	}
	return "--" + strings.Replace(strings.TrimSuffix(inner, "}"), "{", "=", 1)
}

// withFlag adds a pass to a pipe. mlir-opt takes no pass beside a --pass-pipeline.
func withFlag(opts [][]string, flag string) [][]string {
	isPipeline := func(flag string) bool {
		return strings.Contains(flag, "-pass-pipeline") || strings.HasPrefix(strings.TrimLeft(flag, "-"), "p=")
	}
	last := len(opts) - 1
	if last < 0 || len(opts[last]) > 0 && (isPipeline(flag) || slices.ContainsFunc(opts[last], isPipeline)) {
		return append(opts, []string{flag})
	}
	opts[last] = append(opts[last], flag)
	return opts
}

// extended returns the pipeline with more passes, which replace any that failed or were not reached.
func (r *Result) extended(proposals ...Proposal) string {
	command, last := report.ParseCommand(r.Command), r.LastStage()
	if r.stoppedAt() != "" {
		command.Opts = nil
		for _, stage := range r.between(0, last) {
			command.Opts = withFlag(command.Opts, flagFor(stage.Pipeline))
		}
	}
	for _, proposal := range proposals {
		command.Opts = withFlag(command.Opts, proposal.flag)
	}
	return strings.ReplaceAll(command.String(), " | mlir-", "\n| mlir-")
}

// adviseRunner says what is missing from a pipeline that sets out for mlir-runner and stops short.
func (j *job) adviseRunner() {
	command, last := report.ParseCommand(j.Command), j.LastStage()
	if last <= 0 || command.Entry == "" || command.GivesValues() || !usesDialect(j.Module(last), "llvm") || j.stoppedAt() != "" {
		return
	}
	left := FirstOutside(j.Module(last), "llvm")
	if left == nil {
		return
	}
	if advice, err := j.Lower(); err == nil && advice.Obstacle == "" {
		flags := ir.Each(advice.Passes, func(p Proposal) string { return report.Quote(p.flag) })
		j.notef("the pipeline leaves '%s', which mlir-runner would refuse; it reaches the llvm dialect with %s", left.Name(), strings.Join(flags, " "))
	}
}
