package link

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"reflect"
	"strings"
	"testing"

	"mlirplay/core/diag"
	"mlirplay/triage"
)

var example = State{
	Input: triage.Input{
		Report: "It crashes:\u00a0<b>&</b>", Program: 1, Command: 2,
		IR: "func.func @main() {\n  return\n}\n", Pipeline: "mlir-opt --cse",
	},
	Stage: new(0), View: "diff",
}

// released is example as version 1 wrote it. Never change it.
const released = "v1.FMwxjoMwEAXQfk9h_WK1K5ndJOUIobS5A40xA7GEx9bYJAXiLjlLThbRvPJtUM5JKwi3ary6cudC71c7dN_t_9DBImua1UXQ2cKnGJ2MoItFUBCmVfzfgblGF-Tn12y9GKNcV5Ve9l6OIWRegjAIcQnapFxN0_jCsCjVzQw6WTwCP0EYwzRh__oEAAD__wa7318d92"

func TestReleasedLinksOpen(t *testing.T) {
	for _, link := range []string{
		released,
		"https://example.invalid/play/#" + released,
		"#" + released[:20] + "%0A " + released[20:] + ").",
	} {
		if state, err := Decode(link); err != nil || !reflect.DeepEqual(state, example) {
			t.Errorf("%s: got %+v, %v", link, state, err)
		}
	}
}

func TestAReleasedLinkWithArgumentsOpens(t *testing.T) {
	state, err := Decode("v1.HMwxCsJAEIXh3lMMDwIKEwttZCrvoRZrnISBMIbZTbXs3WVt3mt-vgoLCObdp3Mfus_HIQnZjWl49z9RpdCyh1N7OhibbbqaKwRgpCWZ5wLBOE5ZwX-r2Nc724NYMuRRsVrRSCsEV7QXI6t-IJd2-AUAAP__3b619b54")
	if err != nil || state.Function != "f" || len(state.Args) != 1 || state.Args[0].Literal != "3" || state.Seed != 2 || state.Against != "--cse" {
		t.Errorf("got %+v, %v", state, err)
	}
}

func TestEveryCutAndChangeIsNoticed(t *testing.T) {
	for i := len(prefix); i < len(released); i++ {
		for _, link := range []string{released[:i], released[:i] + string(released[i]^1) + released[i+1:]} {
			if _, err := Decode(link); err == nil || !strings.Contains(err.Error(), "damaged or was cut short") {
				t.Errorf("%s: got %v", link, err)
			}
		}
	}
}

func TestNewerVersion(t *testing.T) {
	if _, err := Decode("v12.abc"); err == nil || diag.From(err).Kind != diag.Unsupported {
		t.Errorf("got %v", err)
	}
}

func TestBombIsRefused(t *testing.T) {
	var packed bytes.Buffer
	writer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	if _, err := writer.Write(make([]byte, MaxState+1)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	body := base64.RawURLEncoding.EncodeToString(packed.Bytes())
	if _, err := Decode(prefix + body + checksum(body)); err == nil || diag.From(err).Kind != diag.Limit {
		t.Errorf("got %v", err)
	}
}

func FuzzLink(f *testing.F) {
	f.Add(released)
	f.Add(released[len(prefix) : len(released)-checkDigits])
	f.Fuzz(func(t *testing.T, text string) {
		// The second passes the checksum, and so reaches the decompressor.
		for _, link := range []string{text, prefix + text + checksum(text)} {
			if state, err := Decode(link); err != nil && !reflect.DeepEqual(state, State{}) {
				t.Errorf("got part of a state: %+v", state)
			}
		}
		state := State{Input: triage.Input{IR: strings.ToValidUTF8(text, "?")}}
		link, err := Encode(state)
		if err != nil || strings.ContainsAny(link[len(link)-1:], "-_.") {
			t.Fatalf("got %q, %v", link, err)
		}
		if back, err := Decode(link); err != nil || !reflect.DeepEqual(back, state) {
			t.Errorf("read back as %+v, %v", back, err)
		}
	})
}
