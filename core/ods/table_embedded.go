//go:build !page

package ods

import "embed"

//go:embed table/more
var moreTables embed.FS

// ReadMore returns a file under table/more.
var ReadMore = func(name string) ([]byte, error) { return moreTables.ReadFile("table/more/" + name) }
