//go:build site

package server

import "embed"

// embedded holds the folder that `npm run build` writes.
//
//go:embed site
var embedded embed.FS
