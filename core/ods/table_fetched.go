//go:build page

package ods

// ReadMore returns a file under table/more. The page's build leaves those out
// of its download, and its entry point sets ReadMore to fetch them.
var ReadMore func(name string) ([]byte, error)
