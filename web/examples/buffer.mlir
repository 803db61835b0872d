// Compiled code would print a plausible number here. Change 5 to 4.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 5 : index
  %squares = memref.alloc() : memref<4xindex>
  scf.for %i = %c0 to %end step %c1 {
    %square = arith.muli %i, %i : index
    memref.store %square, %squares[%i] : memref<4xindex>
    vector.print %square : index
  }
  memref.dealloc %squares : memref<4xindex>
  return
}
