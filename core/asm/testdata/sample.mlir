#map = affine_map<(i, j)[n] -> (i + n * 2, j floordiv 4 - i, -j mod 3)>
#where = loc("layer"("model.py":1:2 to 3:4))
!view = memref<4x?xf32, strided<[?, 1], offset: 2>, 3>
!pair = !llvm.struct<"pair", (i32, array<2 x ptr<1>>)>
module @outer attributes {gpu.container_module, dlti.dl_spec = #dlti.dl_spec<index = 32, i64 = dense<64> : vector<2xi64>>} {
  %a:2, %b = "demo.attrs"() {
    map = #map, set = affine_set<(i)[n] : (i <= n, i == 0)>, same = [distinct[4]<#map>, distinct[1]<>, distinct[4]<#map>],
    numbers = [1, 2.5, 0x7FF0000000000000 : f64, -128 : si8, 18446744073709551616 : ui128, true], "odd name" = "x\n\22" : i32,
    symbol = @a::@"b c", opaque = #demo<"a" [1]> : tuple<!demo.t<2>, none>, flag, array = array<i16: 1, -2>,
    dense = dense<[[(1, 2), (3, 4)]]> : tensor<1x2xcomplex<i8>>, hex = dense<"0x0100FFFF"> : vector<2xi16>,
    sparse = sparse<[[0, 1], [1, 1]], [1.0, 2.0]> : tensor<2x2xf16>, blob = dense_resource<weights> : tensor<2xi8>
  } : () -> (vector<[4]x2xf8E4M3FN>, !view, tensor<*xindex>) loc(#later)
  "demo.regions"(%a#1) <{key = 1 : i8}> ({
  ^entry(%x: i32 loc(#where)):
    "demo.br"()[^next, ^next] : () -> () loc(callsite(#where at fused<"why">["a", "b"]))
  ^last:
    "demo.use"(%late) : (f32) -> ()
  ^next:
    %late = "demo.define"() : () -> f32
    "demo.br"()[^last] : () -> ()
  }, {}) : (!view) -> ()
  func.func private @loop(%n: i32 {llvm.noundef}) -> i32 {
    %one = arith.constant 1 : i32
    cf.br ^head(%n : i32)
  ^head(%i: i32):
    %next = arith.subi %i, %one overflow<nsw> : i32
    %done = arith.cmpi sle, %next, %one : i32
    cf.cond_br %done, ^exit, ^head(%next : i32)
  ^exit:
    return %next : i32
  }
  llvm.mlir.global private constant @text("hi\00")
  llvm.func @printf(!llvm.ptr, ...) -> i32
  llvm.func internal @first(%p: !llvm.ptr {llvm.align = 8}, %i: i64) -> i32 {
    %field = llvm.getelementptr inbounds %p[%i, 1, 0] : (!llvm.ptr, i64) -> !llvm.ptr, !pair
    %pair = llvm.load volatile %field {alignment = 4} : !llvm.ptr -> !pair
    %x = llvm.extractvalue %pair[0] : !pair
    %text = llvm.mlir.addressof @text : !llvm.ptr
    %n = llvm.call @printf(%text, %x) vararg(!llvm.func<i32 (ptr, ...)>) ["tag"(%i : i64)] : (!llvm.ptr, i32) -> i32
    llvm.switch %n : i32, ^done(%x : i32) [-1: ^done(%n : i32)]
  ^done(%r: i32):
    llvm.return %r : i32
  }
  gpu.module @device [#nvvm.target<O = 3, chip = "sm_80">] {
    gpu.func @kernel(%x: f32) workgroup(%tile: memref<8xf32, #gpu.address_space<workgroup>>) kernel {
      %id = gpu.thread_id x
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
      %lane = nvvm.read.ptx.sreg.laneid range <i32, 0, 32> : i32
      gpu.return
    }
  }
  func.func @launch(%n: index, %x: f32) {
    %token = gpu.launch_func async @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      gpu.terminator
    }
    return
  }
}
#later = loc("model.py":9:9)
{-# dialect_resources: {builtin: {weights: "0x010000000102"}}, external_resources: {mlir_reproducer: {pipeline: "cse", verify_each: true}} #-}
