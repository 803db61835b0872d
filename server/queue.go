package server

import (
	"context"
	"net/http"

	"mlirplay/core/diag"
)

// queue bounds the requests that are held, and those of them that run.
type queue struct{ held, running chan struct{} }

func newQueue(running, waiting int) queue {
	return queue{make(chan struct{}, running+waiting), make(chan struct{}, running)}
}

// admit calls serve, unless the queue is full.
func (q queue) admit(w http.ResponseWriter, serve func()) {
	select {
	case q.held <- struct{}{}:
		defer func() { <-q.held }()
		serve()
	default:
		busy(w)
	}
}

// inTurn calls work when it may run, unless the request ends first.
func (q queue) inTurn(ctx context.Context, work func()) {
	select {
	case q.running <- struct{}{}:
		defer func() { <-q.running }()
		work()
	case <-ctx.Done():
	}
}

func busy(w http.ResponseWriter) {
	w.Header().Set("Retry-After", "5")
	refuse(w, http.StatusTooManyRequests, diag.Errorf(0, "the server has too many requests; try again in a moment"))
}
