//go:build linux

package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"mlirplay/core/diag"
	"mlirplay/server/job"
	"mlirplay/server/links"
	"mlirplay/server/sandbox"
	"mlirplay/triage"
	"mlirplay/triage/link"
)

func TestMain(m *testing.M) {
	job.Intercept()
	m.Run()
}

const (
	token     = "Authorization: Bearer secret"
	elsewhere = "https://pages.example"
	someJob   = `{"input": {"ir": "module {}", "pipeline": "--cse"}}`
)

// mockTool writes an mlir-opt whose one pass runs a line of shell. It can see its own lib folder.
func mockTool(t *testing.T, pass string) (path, lib string) {
	t.Helper()
	root := t.TempDir()
	path, lib = filepath.Join(root, "bin", "mlir-opt"), filepath.Join(root, "lib")
	script := `#!/bin/sh
case "$*" in
--version) echo 'LLVM version 22.0.0 '; echo 'with assertions';;
--help) printf 'OVERVIEW:\n    Passes:\n      --cse - a pass\n';;
*--cse*) ` + strings.ReplaceAll(pass, "LIB", lib) + `;;
*) cat;;
esac
`
	for _, err := range []error{os.Mkdir(filepath.Dir(path), 0o700), os.Mkdir(lib, 0o700), os.WriteFile(path, []byte(script), 0o700)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return path, lib
}

func companion(t *testing.T, tools ...string) Companion {
	return Companion{
		Page: Page(fstest.MapFS{}), Links: &links.Folder{Path: t.TempDir(), Quota: 1 << 20}, Token: "secret",
		Origins: []string{elsewhere}, Sandbox: sandbox.New, Tools: tools, Running: 1, Waiting: 2,
	}
}

func listen(t *testing.T, handler http.Handler) *httptest.Server {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s
}

type response struct {
	status int
	body   string
	header http.Header
}

// send takes a route such as "GET /", and headers as lines. A request that fails has the status 0.
func send(ctx context.Context, s *httptest.Server, route, body string, headers ...string) response {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return response{body: err.Error()}
	}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	got, err := s.Client().Do(request)
	if err != nil {
		return response{body: err.Error()}
	}
	defer got.Body.Close()
	text, _ := io.ReadAll(got.Body)
	return response{got.StatusCode, string(text), got.Header}
}

func fragment(t *testing.T, text string) string {
	t.Helper()
	encoded, err := link.Encode(link.State{Input: triage.Input{IR: text}})
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestGuards(t *testing.T) {
	c := companion(t)
	c.Sandbox = func() (*sandbox.Sandbox, error) { return nil, diag.New(diag.Unsupported, 0, "no sandbox here") }
	s, stored := listen(t, c.Handler()), fragment(t, "")
	for _, c := range []struct {
		route, body string
		headers     []string
		status      int
		says        string
	}{
		{"GET /", "", []string{"Host: rebound.example"}, 403, "localhost"},
		{"POST /api/links", stored, []string{token, "Host: localhost.rebound.example:80"}, 403, "localhost"},
		{"POST /api/links", stored, []string{token, "Origin: https://other.example"}, 403, "--pair"},
		{"POST /api/links", stored, []string{token, "Origin: null"}, 403, "--pair"},
		{"POST /api/links", stored, []string{token, "Origin: http://127.0.0.1:1"}, 403, "--pair"},
		{"OPTIONS /api/run", "", []string{"Origin: https://other.example"}, 403, "--pair"},
		{"POST /api/links", stored, nil, 401, "pairing link"},
		{"POST /api/run", someJob, nil, 401, "pairing link"},
		{"POST /api/upstream", someJob, []string{token + "2"}, 401, "pairing link"},
		{"POST /api/reduce", someJob, []string{"Origin: " + elsewhere}, 401, "pairing link"},
		{"GET /api/capabilities", "", nil, 200, `{"mode":"unpaired","links":false}`},

		{"OPTIONS /api/run", "", []string{"Origin: " + elsewhere}, 204, ""},
		{"POST /api/links", stored, []string{token, "Origin: " + elsewhere}, 201, "id"},
		{"POST /api/links", stored, []string{token, "Origin: " + s.URL}, 201, "id"},
		{"POST /api/links", stored, []string{token, "Host: localhost:9", "Origin: http://localhost:9"}, 201, "id"},
		{"POST /api/upstream", "{", []string{token}, 400, "JSON"},
		{"POST /api/upstream", `{"tool": "/bin/sh"}`, []string{token}, 400, "does not offer"},
		{"POST /api/run", `{"engine": "sh"}`, []string{token}, 400, "no engine"},
		{"POST /api/upstream", strings.Repeat(" ", link.MaxState+1), []string{token}, 413, "32 MB"},
		{"POST /api/upstream", someJob, []string{token}, 501, "no sandbox here"},
		{"GET /api/capabilities", "", []string{token}, 200, `"upstream":[{"name":"mlir-opt","error":"no sandbox here"}]`},
	} {
		got := send(t.Context(), s, c.route, c.body, c.headers...)
		allowed := got.header.Get("Access-Control-Allow-Origin")
		if got.status != c.status || !strings.Contains(got.body, c.says) || (allowed != "") != strings.Contains(fmt.Sprint(c.headers), elsewhere) {
			t.Errorf("%s %v: got %d %s, for %q", c.route, c.headers, got.status, got.body, allowed)
		}
	}
}

func TestSaysWhatIsMissing(t *testing.T) {
	got := send(t.Context(), listen(t, companion(t).Handler()), "POST /api/upstream", someJob, token)
	if got.status != http.StatusNotImplemented || !strings.Contains(got.body, "apt install") {
		t.Errorf("got %d %s", got.status, got.body)
	}
}

func TestAJobIsConfinedAndItsCrashIsItsOwn(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, []byte("error: leaked"), 0o600); err != nil {
		t.Fatal(err)
	}
	for pass, want := range map[string]string{
		"cat " + secret + " >&2": "No such file",
		"kill -SEGV $$":          `"verdict":"upstream-crash"`,
		"kill -KILL $PPID":       "the job crashed: SIGKILL",
	} {
		tool, _ := mockTool(t, pass)
		if got := send(t.Context(), listen(t, companion(t, tool).Handler()), "POST /api/upstream", someJob, token); !strings.Contains(got.body, want) {
			t.Errorf("%s: got %d %s", pass, got.status, got.body)
		}
	}
}

// The tool holds a named pipe open, so its reader sees the end once the tool has gone.
func TestAJobDiesWithItsRequest(t *testing.T) {
	tool, lib := mockTool(t, "exec sleep 600 >LIB/pipe")
	if made, err := sandbox.None.Run(t.Context(), sandbox.Job{Path: "/bin/sh", Args: []string{"-c", "mkfifo " + lib + "/pipe"}}); err != nil || made.Failed() {
		t.Fatal(err, made.Complaint())
	}
	s := listen(t, companion(t, tool).Handler())
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	go send(ctx, s, "POST /api/upstream", someJob, token)
	reader, err := os.Open(lib + "/pipe")
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	leave()
	if err := reader.SetReadDeadline(time.Now().Add(20 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(reader); err != nil {
		t.Errorf("the tool outlived its request: %v", err)
	}
}

func TestEachOfManyRequestsIsAnsweredOrRefused(t *testing.T) {
	tool, _ := mockTool(t, "cat")
	c := companion(t, tool)
	// No job starts until all that must be refused have been.
	const requests = 200
	var refusals, all sync.WaitGroup
	admitted := c.Running + c.Waiting
	refusals.Add(requests - admitted)
	c.Sandbox = func() (*sandbox.Sandbox, error) {
		refusals.Wait()
		return sandbox.New()
	}
	s, verdicts := listen(t, c.Handler()), make(chan triage.Verdict, requests)
	for range requests {
		all.Go(func() {
			var result triage.Result
			switch got := send(t.Context(), s, "POST /api/upstream", someJob, token); {
			case got.status == http.StatusOK && json.Unmarshal([]byte(got.body), &result) == nil && result.Verdict == triage.OK:
				verdicts <- result.Verdict
			case got.status == http.StatusTooManyRequests && got.header.Get("Retry-After") != "":
				refusals.Done()
			default:
				t.Errorf("got %d %s", got.status, got.body)
				refusals.Done()
			}
		})
	}
	all.Wait()
	if got := send(t.Context(), s, "POST /api/upstream", someJob, token); len(verdicts) != admitted || got.status != http.StatusOK {
		t.Errorf("%d were answered, and the next got %d", len(verdicts), got.status)
	}
}

func TestPublic(t *testing.T) {
	c := companion(t)
	direct, proxied := listen(t, Public(c.Page, c.Links, false)), listen(t, Public(c.Page, c.Links, true))
	for _, path := range []string{"run", "upstream", "reduce"} {
		if got := send(t.Context(), direct, "POST /api/"+path, someJob, token); got.status != http.StatusMethodNotAllowed {
			t.Errorf("%s: got %d", path, got.status)
		}
	}
	if got := send(t.Context(), direct, "POST /api/links", fragment(t, ""), "Origin: "+elsewhere); got.status != http.StatusForbidden {
		t.Errorf("another site got %d", got.status)
	}
	for _, c := range []struct {
		server *httptest.Server
		client string
		stored int
	}{
		{direct, "192.0.2.%d", 10},
		{proxied, "192.0.2.%d", 12},
		{proxied, "192.0.2.%d, 198.51.100.1", 10},
		{proxied, "2001:db8::%d", 10},
	} {
		counts := map[int]int{}
		for i := range 12 {
			counts[send(t.Context(), c.server, "POST /api/links", fragment(t, ""), "X-Forwarded-For: "+fmt.Sprintf(c.client, i)).status]++
		}
		if counts[http.StatusCreated] != c.stored || counts[http.StatusTooManyRequests] != 12-c.stored {
			t.Errorf("%s: got %v", c.client, counts)
		}
	}
}
