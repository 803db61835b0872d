module mlirplay

go 1.26
