package main

import (
	"slices"

	"mlirplay/core/diag"
	"mlirplay/triage"
	"mlirplay/triage/explore"
)

// withTranslations lists the translations as stages after the others.
func (s *session) withTranslations() []*triage.Stage {
	stages := slices.Clone(s.last.Stages)
	for _, each := range explore.Translations(s.last) {
		stages = append(stages, &triage.Stage{Name: each.Name, From: each.From, Branch: "translated", Status: "translated"})
	}
	return stages
}

func (s *session) print(stage int) string {
	if i := stage - len(s.last.Stages); i >= 0 {
		if translations := explore.Translations(s.last); i < len(translations) {
			return translations[i].Text()
		}
	}
	return s.last.Print(stage)
}

// explore answers the calls that look into the last result, or into what the engine knows.
func (s *session) explore(call string, args *arguments) (any, error) {
	switch call {
	case "follow":
		return s.last.Follow(args.Place, args.Shown), nil
	case "definition":
		return s.last.Definition(args.Place, args.Name), nil
	case "describe":
		return explore.Describe(s.last, args.Place, args.Name), nil
	case "rewrite":
		return explore.RewriteOf(s.last, *args.Stage, args.Index)
	case "next":
		return s.last.Next()
	case "lower":
		return s.last.Lower()
	case "census":
		return explore.Census(s.last), nil
	case "graph":
		return explore.GraphOf(s.last, *args.Stage, args.Name, args.DataFlow)
	case "ops":
		return explore.OpNames(args.Name), nil
	case "passes":
		return explore.PassOptions(), nil
	}
	return nil, diag.New(diag.Internal, 0, "the engine has no call '%s'", call)
}
