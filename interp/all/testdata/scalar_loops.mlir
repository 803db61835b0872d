// 17 million multiply-adds, each with three loads and a store.
memref.global @a : memref<256x256xf32> = dense<1.5>
memref.global @c : memref<256x256xf32> = dense<0.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 256 : index
  %a = memref.get_global @a : memref<256x256xf32>
  %c = memref.get_global @c : memref<256x256xf32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      scf.for %k = %c0 to %n step %c1 {
        %x = memref.load %a[%i, %k] : memref<256x256xf32>
        %y = memref.load %a[%k, %j] : memref<256x256xf32>
        %old = memref.load %c[%i, %j] : memref<256x256xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        memref.store %new, %c[%i, %j] : memref<256x256xf32>
      }
    }
  }
  %first = memref.load %c[%c0, %c0] : memref<256x256xf32>
  vector.print %first : f32
  return
}
