module mlirplay

go 1.26.0

require golang.org/x/tools v0.26.0

require golang.org/x/sys v0.51.0

require (
	github.com/ebitengine/purego v0.11.3
	github.com/tetratelabs/wazero v1.12.0
	golang.org/x/time v0.16.0
)

require golang.org/x/term v0.49.0
