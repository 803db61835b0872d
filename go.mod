module mlirplay

go 1.26

require golang.org/x/tools v0.26.0
