package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"mlirplay/core/diag"
	"mlirplay/server/engines"
	"mlirplay/server/job"
	"mlirplay/server/sandbox"
	"mlirplay/triage"
	"mlirplay/triage/link"
)

// jobs are the routes that start a child process. The server itself reads no IR.
type jobs struct {
	Companion
	queue queue
	found atomic.Pointer[capabilities]
}

const (
	jobTime = 2 * time.Minute
	// replyTime is how long a client may take to read an answer.
	replyTime = time.Minute
)

// order is the body of a request for a job.
type order struct {
	Input  triage.Input `json:"input"`
	Engine string       `json:"engine"`
	Stage  int          `json:"stage"`
	Tool   string       `json:"tool"`
}

func (j *jobs) run(w http.ResponseWriter, r *http.Request) {
	j.serve(w, r, func(o order) (job.Request, error) {
		if engines.Lookup(o.Engine) == nil {
			return job.Request{}, diag.Errorf(0, "this server has no engine called '%s'", o.Engine)
		}
		return job.Request{Kind: job.Compare, Engine: o.Engine, Input: o.Input, Stage: o.Stage}, nil
	})
}

func (j *jobs) upstream(w http.ResponseWriter, r *http.Request) {
	j.serve(w, r, func(o order) (job.Request, error) {
		tools, err := j.toolsFrom(o.Tool)
		return job.Request{Kind: job.Triage, Tools: tools, Input: o.Input}, err
	})
}

func (j *jobs) reduce(w http.ResponseWriter, r *http.Request) {
	j.serve(w, r, func(o order) (job.Request, error) {
		tools, err := j.toolsFrom(o.Tool)
		return job.Request{Kind: job.Reduce, Tools: tools[:min(1, len(tools))], Input: o.Input}, err
	})
}

// toolsFrom puts one first. A request can only choose among the server's own.
func (j *jobs) toolsFrom(first string) ([]string, error) {
	switch at := slices.Index(j.Tools, first); {
	case first == "":
		return j.Tools, nil
	case at >= 0:
		return slices.Concat(j.Tools[at:at+1], j.Tools[:at], j.Tools[at+1:]), nil
	}
	return nil, diag.Errorf(0, "this server does not offer '%s'", first)
}

func (j *jobs) serve(w http.ResponseWriter, r *http.Request, plan func(order) (job.Request, error)) {
	j.queue.admit(w, func() {
		// The body is read to its end, since only then is a client that leaves noticed.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, link.MaxState))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			refuse(w, http.StatusRequestEntityTooLarge, diag.Errorf(0, "a request can hold %d MB", link.MaxState>>20))
			return
		}
		var o order
		err = cmp.Or(err, json.Unmarshal(body, &o))
		request, unplanned := plan(o)
		if err = cmp.Or(err, unplanned); err != nil {
			refuse(w, http.StatusBadRequest, err)
			return
		}
		j.answerInTurn(w, r, func() (any, error) { return j.do(r.Context(), request) })
	})
}

func (j *jobs) answerInTurn(w http.ResponseWriter, r *http.Request, work func() (any, error)) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Time{}) // where that fails, so does the answer
	j.queue.inTurn(r.Context(), func() {
		value, err := work()
		_ = control.SetWriteDeadline(time.Now().Add(replyTime))
		switch {
		case err == nil:
			answer(w, http.StatusOK, value)
		case diag.From(err).Kind == diag.Unsupported:
			refuse(w, http.StatusNotImplemented, err)
		default:
			refuse(w, http.StatusUnprocessableEntity, err)
		}
	})
}

func (j *jobs) do(ctx context.Context, request job.Request) (json.RawMessage, error) {
	box, err := j.Sandbox()
	if err != nil {
		return nil, err
	}
	reply, err := job.Do(ctx, box, request, sandbox.Limits{Time: jobTime})
	return reply.Value, err
}
