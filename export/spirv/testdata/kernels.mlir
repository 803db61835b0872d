func.func @add(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>, %n: index, %blocks: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %i = affine.apply affine_map<()[b, t] -> (b * 64 + t)>()[%bx, %tx]
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %x = memref.load %a[%i] : memref<?xf32>
      %y = memref.load %b[%i] : memref<?xf32>
      %sum = arith.addf %x, %y : f32
      memref.store %sum, %c[%i] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}

!tile = memref<8x8xf32, #gpu.address_space<workgroup>>
func.func @matmul(%a: memref<32x32xf32>, %b: memref<32x32xf32>, %c: memref<32x32xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0.0 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c4, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c8, %sz = %c1)
      workgroup(%left : !tile, %right : !tile) {
    %top = arith.muli %by, %sy : index
    %row = arith.addi %top, %ty : index
    %side = arith.muli %bx, %sx : index
    %column = arith.addi %side, %tx : index
    %total = scf.for %k = %c0 to %c32 step %c8 iter_args(%sum = %zero) -> f32 {
      %kx = arith.addi %k, %tx : index
      %ky = arith.addi %k, %ty : index
      %x = memref.load %a[%row, %kx] : memref<32x32xf32>
      %y = memref.load %b[%ky, %column] : memref<32x32xf32>
      memref.store %x, %left[%ty, %tx] : !tile
      memref.store %y, %right[%ty, %tx] : !tile
      gpu.barrier
      %next = scf.for %j = %c0 to %c8 step %c1 iter_args(%part = %sum) -> f32 {
        %p = memref.load %left[%ty, %j] : !tile
        %q = memref.load %right[%j, %tx] : !tile
        %r = math.fma %p, %q, %part : f32
        scf.yield %r : f32
      }
      gpu.barrier
      scf.yield %next : f32
    }
    memref.store %total, %c[%row, %column] : memref<32x32xf32>
    gpu.terminator
  }
  return
}

!shared = memref<64xi32, #gpu.address_space<workgroup>>
func.func @sum(%values: memref<256xi32>, %total: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1)
      workgroup(%parts : !shared) {
    %i = gpu.global_id x
    %own = memref.load %values[%i] : memref<256xi32>
    memref.store %own, %parts[%tx] : !shared
    scf.while (%half = %c32) : (index) -> index {
      gpu.barrier
      %works = arith.cmpi ult, %tx, %half : index
      scf.if %works {
        %j = arith.addi %tx, %half : index
        %x = memref.load %parts[%tx] : !shared
        %y = memref.load %parts[%j] : !shared
        %z = arith.addi %x, %y : i32
        memref.store %z, %parts[%tx] : !shared
      }
      %more = arith.cmpi ugt, %half, %c1 : index
      scf.condition(%more) %half : index
    } do {
    ^bb0(%half: index):
      %quarter = index.shru %half, %c1
      scf.yield %quarter : index
    }
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %part = memref.load %parts[%c0] : !shared
      %old = memref.atomic_rmw addi %part, %total[] : (i32, memref<i32>) -> i32
    }
    gpu.terminator
  }
  return
}

func.func @squash(%x: f32) -> f32 {
  %e = math.exp %x : f32
  %p = math.powf %e, %x : f32
  %r = math.round %p : f32
  return %r : f32
}

func.func @activate(%values: memref<16xf32>, %signs: memref<16xi1>, %bytes: memref<16xi8>, %wide: memref<16xf64>, %scale: f32) {
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
    %x = memref.load %values[%tx] : memref<16xf32>
    %small = arith.cmpf olt, %x, %scale : f32
    %y = scf.if %small -> f32 {
      %squashed = func.call @squash(%x) : (f32) -> f32
      scf.yield %squashed : f32
    } else {
      %weights = arith.constant dense<[0.5, -2.0]> : vector<2xf32>
      %both = vector.broadcast %x : f32 to vector<2xf32>
      %products = arith.mulf %both, %weights : vector<2xf32>
      %most = vector.reduction <maximumf>, %products : vector<2xf32> into f32
      scf.yield %most : f32
    }
    %byte = memref.load %bytes[%tx] : memref<16xi8>
    %double = arith.sitofp %byte : i8 to f64
    %tenth = arith.constant 0.1 : f64
    %scaled = arith.mulf %double, %tenth : f64
    memref.store %scaled, %wide[%tx] : memref<16xf64>
    memref.store %y, %values[%tx] : memref<16xf32>
    memref.store %small, %signs[%tx] : memref<16xi1>
    gpu.terminator
  }
  return
}
