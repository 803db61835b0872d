package server

import (
	"context"
	"encoding/json"
	"net/http"

	"mlirplay/server/engines"
	"mlirplay/server/job"
	"mlirplay/server/upstream"
)

// capabilities is all that the page may offer.
type capabilities struct {
	// Mode is "paired", "unpaired" or "public". Only the first has more than Links.
	Mode      string  `json:"mode"`
	Links     bool    `json:"links"`
	Sandboxed bool    `json:"sandboxed,omitempty"`
	Engines   []offer `json:"engines,omitempty"`
	Upstream  []offer `json:"upstream,omitempty"`
}

// offer is an engine or a tool, with what it is or why it is missing.
type offer struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	problem
}

// capabilities asks the drivers and tools once, and only when a paired page wants to know.
func (j *jobs) capabilities(w http.ResponseWriter, r *http.Request) {
	if found := j.found.Load(); found != nil {
		answer(w, http.StatusOK, found)
		return
	}
	j.queue.admit(w, func() {
		j.answerInTurn(w, r, func() (any, error) {
			if j.found.Load() == nil {
				if found := j.probe(r.Context()); r.Context().Err() == nil {
					j.found.Store(found)
				}
			}
			return j.found.Load(), nil
		})
	})
}

func (j *jobs) probe(ctx context.Context) *capabilities {
	ask := func(request job.Request, into any) problem {
		value, err := j.do(ctx, request)
		if err == nil {
			err = json.Unmarshal(value, into)
		}
		return problemOf(err)
	}
	box, err := j.Sandbox()
	found := &capabilities{Mode: "paired", Links: true, Sandboxed: err == nil && box.Confines()}
	for _, engine := range engines.All {
		o := offer{Name: engine.Name}
		o.problem = ask(job.Request{Kind: job.DescribeEngine, Engine: engine.Name}, &o.Detail)
		found.Engines = append(found.Engines, o)
	}
	var builds []upstream.Build
	if missing := ask(job.Request{Kind: job.DescribeTools, Tools: j.Tools}, &builds); missing.Error != "" {
		found.Upstream = []offer{{Name: "mlir-opt", problem: missing}}
	}
	for _, build := range builds {
		found.Upstream = append(found.Upstream, offer{Name: build.Path, Detail: build.Version})
	}
	return found
}
