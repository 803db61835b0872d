package server

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"

	"mlirplay/core/diag"
)

// Site returns the files of the page, for Page, if this build has them.
func Site() (fs.FS, error) {
	if _, err := fs.Stat(embedded, "site"); err != nil {
		return nil, diag.Errorf(0, "this mlirplay was built without the page").
			Notef(0, "in a checkout, 'npm start' builds and serves it, and 'npm run build' writes dist/mlirplay with the page inside")
	}
	return fs.Sub(embedded, "site")
}

// Page serves a site whose files are stored compressed: each as NAME.gz, and
// most also as NAME.br.
func Page(site fs.FS) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if name == "" {
			name = "index.html"
		}
		data, encoding, err := read(site, name, r.Header.Get("Accept-Encoding"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		header := w.Header()
		if encoding != "" {
			header.Set("Content-Encoding", encoding)
		}
		header.Set("Content-Type", contentType(name))
		header.Set("Content-Length", strconv.Itoa(len(data)))
		header.Set("Vary", "Accept-Encoding")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		if strings.HasPrefix(name, "assets/") { // whose names hold a hash of their contents
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		_, _ = w.Write(data) // a client that has gone needs no answer
	})
	return mux
}

func read(site fs.FS, name, accepted string) (data []byte, encoding string, err error) {
	if data, err := fs.ReadFile(site, name+".br"); err == nil && accepts(accepted, "br") {
		return data, "br", nil
	}
	if data, err = fs.ReadFile(site, name+".gz"); err != nil || accepts(accepted, "gzip") {
		return data, "gzip", err
	}
	plain, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, "", err
	}
	data, err = io.ReadAll(plain)
	return data, "", err
}

func accepts(header, encoding string) bool {
	for item := range strings.SplitSeq(header, ",") {
		if name, weight, weighted := strings.Cut(strings.ReplaceAll(item, " ", ""), ";q="); name == encoding {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

// contentType does not ask package mime, which trusts the system's tables.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".ods":
		return "text/plain; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	case ".wasm":
		return "application/wasm"
	}
	return "application/octet-stream"
}
