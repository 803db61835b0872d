//go:build !page

package server

import (
	"io/fs"

	"mlirplay/core/diag"
)

// Site returns the files of the page, which this build does not have.
func Site() (fs.FS, error) {
	return nil, diag.Errorf(0, "this mlirplay was built without the page").
		Notef(0, "in a checkout, 'npm start' builds and serves it, and 'npm run build' writes dist/mlirplay with the page inside")
}
