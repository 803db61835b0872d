//go:build linux

package links

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mlirplay/triage"
	"mlirplay/triage/link"
)

// TestMain is the server that a test kills, if it is given a folder.
func TestMain(m *testing.M) {
	if folder := os.Getenv("SERVE_LINKS_FROM"); folder != "" {
		fmt.Println(httptest.NewServer(Handler(&Folder{Path: folder, Quota: 1 << 30})).URL)
		_, _ = os.Stdin.Read([]byte{0}) // until the test has gone
		return
	}
	m.Run()
}

func fragment(text string) string { return link.URL("", triage.Input{IR: text})[1:] }

type reply struct{ ID, Link, Error string }

func call(store Store, method, path, body string) (status int, got reply) {
	recorder := httptest.NewRecorder()
	Handler(store).ServeHTTP(recorder, httptest.NewRequest(method, "/api/links"+path, strings.NewReader(body)))
	_ = json.Unmarshal(recorder.Body.Bytes(), &got) // what is not JSON leaves it empty
	return recorder.Code, got
}

func TestLimitsAndQuota(t *testing.T) {
	path := t.TempDir()
	for _, c := range []struct {
		body   string
		status int
	}{
		{fragment("a"), 201}, {fragment("b"), 201}, {fragment("c"), 507}, {fragment("a") + "\n", 201},
		{"any text", 400}, {"text#" + fragment("a"), 400}, {fragment("a")[:20], 400}, {strings.Repeat("v", MaxBytes+1), 413},
	} {
		// Each is a new start, which must count what is there.
		if status, got := call(&Folder{Path: path, Quota: 8192}, "POST", "", c.body); status != c.status {
			t.Errorf("%.30s: got %d %+v", c.body, status, got)
		}
	}
	store, id := &Folder{Path: path, Quota: 8192}, idOf(fragment("a"))
	if err := os.WriteFile(filepath.Join(path, id), []byte(header+fragment("b")), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{"/" + id: 500, "/" + id[1:]: 404, "/..%2f" + id: 404, "/" + idOf(fragment("b")) + ").": 200} {
		if status, got := call(store, "GET", path, ""); status != want {
			t.Errorf("%s: got %d %+v", path, status, got)
		}
	}
	call(store, "POST", "", fragment("a"))
	if _, got := call(store, "GET", "/"+id, ""); got.Link != fragment("a") {
		t.Errorf("storing it again did not mend it: %+v", got)
	}
}

func TestAVersion1RecordOpens(t *testing.T) {
	_, got := call(&Folder{Path: "testdata"}, "GET", "/sgxwwrmbht34ubizvhfzm4p3", "")
	if state, err := link.Decode(got.Link); err != nil || state.IR != "module @kept {}" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNoLinkThatWasHandedOutIsLostToAKill(t *testing.T) {
	folder := t.TempDir()
	var handedOut sync.Map
	for round := range 3 {
		server := exec.Command(os.Args[0])
		server.Env = append(os.Environ(), "SERVE_LINKS_FROM="+folder)
		_, _ = server.StdinPipe() // which fails only after Start
		said, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		url, _ := bufio.NewReader(said).ReadString('\n')
		var writers sync.WaitGroup
		for writer := range 4 {
			writers.Go(func() {
				for i := 0; ; i++ {
					if writer == 0 && i == 5 {
						_ = server.Process.Kill() // the loop ends only if this works
					}
					text := fragment(fmt.Sprint(round, writer, i))
					response, err := http.Post(strings.TrimSpace(url)+"/api/links", "text/plain", strings.NewReader(text))
					if err != nil {
						return
					}
					var got reply
					if json.NewDecoder(response.Body).Decode(&got) == nil {
						handedOut.Store(got.ID, text)
					}
					response.Body.Close()
				}
			})
		}
		writers.Wait()
		if err := server.Wait(); err == nil {
			t.Fatal("the server was not killed")
		}
	}
	count := 0
	for id, text := range handedOut.Range {
		count++
		if status, got := call(&Folder{Path: folder}, "GET", fmt.Sprint("/", id), ""); got.Link != text {
			t.Errorf("%s: got %d %+v", id, status, got)
		}
	}
	if count < 15 {
		t.Errorf("only %d links were handed out", count)
	}
}
