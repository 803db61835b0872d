package server

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"
)

func TestPage(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write([]byte("plain")); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	page := Page(fstest.MapFS{
		"index.html.gz":    {Data: packed.Bytes()},
		"assets/a.wasm.gz": {Data: []byte("gzipped")},
		"assets/a.wasm.br": {Data: []byte("brotli")},
	})
	const forever = "public, max-age=31536000, immutable"
	for _, c := range []struct {
		method, path, accept         string
		status                       int
		body, encoding, kind, cached string
	}{
		{"GET", "/", "", 200, "plain", "", "text/html; charset=utf-8", "no-cache"},
		{"GET", "/assets/a.wasm", "gzip, br", 200, "brotli", "br", "application/wasm", forever},
		{"GET", "/assets/a.wasm", "gzip;q=0.5, br;q=0", 200, "gzipped", "gzip", "application/wasm", forever},
		{method: "GET", path: "/assets/", status: 404},
		{method: "GET", path: "/assets/%2e%2e/index.html", status: 404},
		{method: "POST", path: "/", status: 405},
	} {
		request, got := httptest.NewRequest(c.method, c.path, nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", c.accept)
		page.ServeHTTP(got, request)
		header := got.Header()
		if got.Code != c.status || got.Code == http.StatusOK && (got.Body.String() != c.body || header.Get("Content-Encoding") != c.encoding ||
			header.Get("Content-Type") != c.kind || header.Get("Cache-Control") != c.cached) {
			t.Errorf("%s %s (%s): got %d %q %v", c.method, c.path, c.accept, got.Code, got.Body, header)
		}
	}
}
