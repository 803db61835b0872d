// Package server owns HTTP: the page, the companion's API for the user's own
// machine, and the public server of short links. docs/server.md has the API and the threat model.
package server

import (
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"mlirplay/core/diag"
	"mlirplay/server/links"
	"mlirplay/server/sandbox"
)

// Companion is the server for a user's own machine. It must listen on loopback.
type Companion struct {
	Page  http.Handler
	Links links.Store
	// Token is needed for every job, and to make a short link.
	Token string
	// Origins are those of copies of the page that are hosted elsewhere.
	Origins []string
	// Sandbox is called once. If it fails, no job runs.
	Sandbox func() (*sandbox.Sandbox, error)
	// Tools are the paths of mlir-opt, from the one that decides by default.
	Tools []string
	// Running and Waiting bound the jobs.
	Running, Waiting int
}

// Handler returns the routes, behind the guards.
func (c Companion) Handler() http.Handler {
	c.Sandbox = sync.OnceValues(c.Sandbox)
	jobs := &jobs{Companion: c, queue: newQueue(c.Running, c.Waiting)}
	short, mux := links.Handler(c.Links), http.NewServeMux()
	mux.Handle("/", c.Page)
	mux.HandleFunc("GET /api/capabilities", func(w http.ResponseWriter, r *http.Request) {
		if c.isPaired(r) {
			jobs.capabilities(w, r)
		} else {
			answer(w, http.StatusOK, capabilities{Mode: "unpaired"})
		}
	})
	mux.Handle("GET /api/links/", short)
	mux.Handle("POST /api/links", c.paired(short.ServeHTTP))
	mux.Handle("POST /api/run", c.paired(jobs.run))
	mux.Handle("POST /api/upstream", c.paired(jobs.upstream))
	mux.Handle("POST /api/reduce", c.paired(jobs.reduce))
	return c.guard(mux)
}

// guard keeps out other sites: by Origin, and by Host those whose name has been pointed at this machine.
func (c Companion) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		host := (&url.URL{Host: r.Host}).Hostname()
		switch {
		case !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback():
			refuse(w, http.StatusForbidden, diag.Errorf(0, "this server answers only to localhost; for other names there is 'mlirplay serve --public'"))
			return
		case slices.Contains(c.Origins, origin):
			header.Set("Access-Control-Allow-Origin", origin)
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
				header.Set("Access-Control-Allow-Private-Network", "true")
				w.WriteHeader(http.StatusNoContent)
				return
			}
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, http.StatusForbidden, diag.Errorf(0, "this server is not paired with that site; 'mlirplay serve --pair URL' does so"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (c Companion) isPaired(r *http.Request) bool {
	return c.Token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+c.Token)) == 1
}

func (c Companion) paired(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if c.isPaired(r) {
			next(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, diag.Errorf(0, "this needs the pairing link that 'mlirplay serve' printed when it last started"))
	}
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that has gone needs no answer
}

// problem is an error as the API tells it.
type problem struct {
	Error string `json:"error,omitempty"`
	Hint  string `json:"hint,omitempty"`
}

func problemOf(err error) (p problem) {
	if err != nil {
		located := diag.From(err)
		if p.Error = located.Message; len(located.Notes) > 0 {
			p.Hint = located.Notes[0].Message
		}
	}
	return p
}

func refuse(w http.ResponseWriter, status int, err error) { answer(w, status, problemOf(err)) }
