package server

import (
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"mlirplay/server/links"
)

// Public returns the server that is fit for the internet: the page and short
// links. It has no route that starts a process. If it stands behind a proxy,
// that must add the client's address to X-Forwarded-For.
func Public(page http.Handler, store links.Store, behindProxy bool) http.Handler {
	const storing = 32
	reads := &limiter{each: 20, burst: 200, behindProxy: behindProxy}
	writes := &limiter{each: rate.Every(time.Minute), burst: 10, behindProxy: behindProxy}
	short, held, mux := links.Handler(store), newQueue(0, storing), http.NewServeMux()
	mux.Handle("/", page)
	mux.HandleFunc("GET /api/capabilities", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, capabilities{Mode: "public", Links: true})
	})
	mux.Handle("GET /api/links/", short)
	mux.Handle("POST /api/links", http.NewCrossOriginProtection().Handler(writes.guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held.admit(w, func() { short.ServeHTTP(w, r) })
	}))))
	return reads.guard(mux)
}

// limiter gives each client a rate.
type limiter struct {
	each        rate.Limit
	burst       int
	behindProxy bool

	lock    sync.Mutex
	clients map[netip.Prefix]*rate.Limiter
	swept   time.Time
}

// mostClients bounds how many are remembered. Beyond that, new ones wait.
const mostClients = 1 << 17

func (l *limiter) guard(next http.Handler) http.Handler {
	l.clients = map[netip.Prefix]*rate.Limiter{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if l.allow(l.clientOf(r)) {
			next.ServeHTTP(w, r)
		} else {
			busy(w)
		}
	})
}

// clientOf counts an IPv6 network as one client, and all addresses that it cannot read as another.
func (l *limiter) clientOf(r *http.Request) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr()
	if l.behindProxy { // which adds the last; a client can write the others
		chain := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		address, _ = netip.ParseAddr(strings.TrimSpace(chain[strings.LastIndexByte(chain, ',')+1:]))
	}
	client, _ := address.Unmap().Prefix(min(address.Unmap().BitLen(), 64))
	return client
}

func (l *limiter) allow(client netip.Prefix) bool {
	l.lock.Lock()
	defer l.lock.Unlock()
	if time.Since(l.swept) > time.Minute {
		maps.DeleteFunc(l.clients, func(_ netip.Prefix, old *rate.Limiter) bool { return old.Tokens() >= float64(l.burst) })
		l.swept = time.Now()
	}
	if l.clients[client] == nil {
		if len(l.clients) >= mostClients {
			return false
		}
		l.clients[client] = rate.NewLimiter(l.each, l.burst)
	}
	return l.clients[client].Allow()
}
