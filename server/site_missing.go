//go:build !site

package server

import "embed"

// embedded is empty, so that a plain `go build` needs no Node.
var embedded embed.FS
