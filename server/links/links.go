// Package links owns short links: permalinks that are stored under a hash of
// their content. docs/links.md gives the stored format, which every later release reads.
package links

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"strings"
	"sync"

	"mlirplay/triage/link"
)

// Store keeps records for good.
type Store interface {
	// Put returns once the record will outlive a crash. It may return ErrFull.
	Put(id string, record []byte) error
	// Get returns fs.ErrNotExist for a record that was never put.
	Get(id string) ([]byte, error)
}

// ErrFull says that a store has reached its quota.
var ErrFull = errors.New("this server has no room for more short links; those that it has made still open")

// MaxBytes bounds a permalink, which is compressed.
const MaxBytes = 1 << 20

const (
	header   = "mlirplay short link 1\n"
	alphabet = "abcdefghijklmnopqrstuvwxyz234567"
	// idLength holds 120 bits of the hash.
	idLength = 24
)

func idOf(fragment string) string {
	sum := sha256.Sum256([]byte(fragment))
	return base32.NewEncoding(alphabet).EncodeToString(sum[:])[:idLength]
}

func isID(text string) bool { return len(text) == idLength && strings.Trim(text, alphabet) == "" }

type handler struct {
	store Store
	// unpacking is held while a link is checked, which may take 32 MB and more.
	unpacking sync.Mutex
}

// Handler serves POST /api/links and GET /api/links/{id}. It has no guards of its own but the size limit.
func Handler(store Store) http.Handler {
	h, mux := &handler{store: store}, http.NewServeMux()
	mux.HandleFunc("POST /api/links", h.put)
	mux.HandleFunc("GET /api/links/{id}", h.get)
	return mux
}

func answer(w http.ResponseWriter, status int, field, text string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{field: text}) // a client that has gone needs no answer
}

func (h *handler) check(fragment string) error {
	if strings.ContainsFunc(fragment, func(c rune) bool { return c <= ' ' || c > '~' || c == '#' }) {
		return errors.New("expected a permalink's fragment, without its '#'")
	}
	h.unpacking.Lock()
	defer h.unpacking.Unlock()
	_, err := link.Decode(fragment)
	return err
}

func (h *handler) put(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		answer(w, http.StatusRequestEntityTooLarge, "error", fmt.Sprintf("a short link can hold %d MB once compressed, and this has more", MaxBytes>>20))
		return
	}
	fragment := strings.TrimSpace(string(body))
	if err == nil {
		err = h.check(fragment)
	}
	if err != nil {
		answer(w, http.StatusBadRequest, "error", err.Error())
		return
	}
	id := idOf(fragment)
	switch err := h.store.Put(id, []byte(header+fragment)); {
	case errors.Is(err, ErrFull):
		answer(w, http.StatusInsufficientStorage, "error", err.Error())
	case err != nil:
		log.Printf("storing a short link: %v", err)
		answer(w, http.StatusInternalServerError, "error", "the server could not store the link")
	default:
		answer(w, http.StatusCreated, "id", id)
	}
}

func (h *handler) get(w http.ResponseWriter, r *http.Request) {
	// Mail leaves punctuation after a link.
	id := strings.TrimRight(r.PathValue("id"), `.,;:!?)]>"'`)
	record, err := []byte(nil), fs.ErrNotExist
	if isID(id) {
		record, err = h.store.Get(id)
	}
	switch fragment, known := strings.CutPrefix(string(record), header); {
	case errors.Is(err, fs.ErrNotExist):
		answer(w, http.StatusNotFound, "error", "this server has no such short link; it may be cut short, or from another server")
	case err != nil || !known || idOf(fragment) != id:
		log.Printf("reading the short link %s: damaged, or %v", id, err)
		answer(w, http.StatusInternalServerError, "error", "the server's copy of this short link cannot be read")
	default:
		answer(w, http.StatusOK, "link", fragment)
	}
}
