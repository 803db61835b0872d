//go:build page

package server

import (
	"embed"
	"io/fs"
)

// site is written by `npm run build`.
//
//go:embed site
var site embed.FS

// Site returns the files of the page, for Page.
func Site() (fs.FS, error) { return fs.Sub(site, "site") }
