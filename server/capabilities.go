package server

import (
	"context"
	"encoding/json"
	"net/http"

	"mlirplay/server/engines"
	"mlirplay/server/job"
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
	ask := func(name string, request job.Request) offer {
		o := offer{Name: name}
		value, err := j.do(ctx, request)
		if err == nil {
			err = json.Unmarshal(value, &o.Detail)
		}
		o.problem = problemOf(err)
		return o
	}
	box, err := j.Sandbox()
	found := &capabilities{Mode: "paired", Links: true, Sandboxed: err == nil && box.Confines()}
	for _, engine := range engines.All {
		found.Engines = append(found.Engines, ask(engine.Name, job.Request{Kind: job.DescribeEngine, Engine: engine.Name}))
	}
	for _, path := range j.Tools {
		found.Upstream = append(found.Upstream, ask(path, job.Request{Kind: job.DescribeTool, Tools: []string{path}}))
	}
	if len(j.Tools) == 0 {
		found.Upstream = []offer{ask("mlir-opt", job.Request{Kind: job.DescribeTool})}
	}
	return found
}
