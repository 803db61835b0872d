package main

import (
	"testing"

	"mlirplay/server/job"
)

func TestMain(m *testing.M) {
	job.Intercept()
	m.Run()
}
