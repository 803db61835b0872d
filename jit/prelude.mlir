// The library functions that allocate or write memory. The others run in the interpreter.

llvm.func @jit.pages() -> i32
llvm.func @jit.grow(i32)

// A block's size is rounded up to one of eight steps between two powers of two. The 16 bytes in
// front of it hold that size, and point to the list of the blocks of that size that have been freed.
llvm.mlir.global @unused() : !llvm.array<520 x ptr>
llvm.mlir.global @top() : i64

llvm.func @malloc(%wanted: i64) -> !llvm.ptr {
  %c0 = llvm.mlir.constant(0) : i64
  %c1 = llvm.mlir.constant(1) : i64
  %c3 = llvm.mlir.constant(3) : i64
  %c16 = llvm.mlir.constant(16) : i64
  %c60 = llvm.mlir.constant(60) : i64
  %least = llvm.mlir.constant(129) : i64
  %most = llvm.mlir.constant(0x100000000) : i64
  %large = llvm.intr.umax(%wanted, %least) : (i64, i64) -> i64
  %size = llvm.intr.umin(%large, %most) : (i64, i64) -> i64
  %last = llvm.sub %size, %c1 : i64
  %zeros = "llvm.intr.ctlz"(%last) <{is_zero_poison = false}> : (i64) -> i64
  %shift = llvm.sub %c60, %zeros : i64
  %step = llvm.lshr %last, %shift : i64
  %row = llvm.shl %shift, %c3 : i64
  %class = llvm.add %row, %step : i64
  %lists = llvm.mlir.addressof @unused : !llvm.ptr
  %list = llvm.getelementptr %lists[%class] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.ptr
  %first = llvm.load %list : !llvm.ptr -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %isEmpty = llvm.icmp "eq" %first, %null : !llvm.ptr
  llvm.cond_br %isEmpty, ^carve, ^reuse
^reuse:
  %second = llvm.load %first : !llvm.ptr -> !llvm.ptr
  llvm.store %second, %list : !llvm.ptr, !llvm.ptr
  llvm.return %first : !llvm.ptr
^carve:
  %pages32 = llvm.call @jit.pages() : () -> i32
  %pages = llvm.zext %pages32 : i32 to i64
  %limit = llvm.shl %pages, %c16 : i64
  %topAt = llvm.mlir.addressof @top : !llvm.ptr
  %top = llvm.load %topAt : !llvm.ptr -> i64
  %isFirst = llvm.icmp "eq" %top, %c0 : i64
  %header = llvm.select %isFirst, %limit, %top : i1, i64
  %start = llvm.add %header, %c16 : i64
  %steps = llvm.add %step, %c1 : i64
  %rounded = llvm.shl %steps, %shift : i64
  %end = llvm.add %start, %rounded : i64
  %fits = llvm.icmp "ule" %end, %limit : i64
  llvm.cond_br %fits, ^done, ^grow
^grow:
  %lacking = llvm.sub %end, %limit : i64
  %whole = llvm.lshr %lacking, %c16 : i64
  %more = llvm.add %whole, %c16 : i64
  %more32 = llvm.trunc %more : i64 to i32
  llvm.call @jit.grow(%more32) : (i32) -> ()
  llvm.br ^done
^done:
  llvm.store %end, %topAt : i64, !llvm.ptr
  %headerAt = llvm.inttoptr %header : i64 to !llvm.ptr
  llvm.store %list, %headerAt : !llvm.ptr, !llvm.ptr
  %sizeAt = llvm.getelementptr %headerAt[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %rounded, %sizeAt : i64, !llvm.ptr
  %block = llvm.inttoptr %start : i64 to !llvm.ptr
  llvm.return %block : !llvm.ptr
}

llvm.func @free(%block: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %isNull = llvm.icmp "eq" %block, %null : !llvm.ptr
  llvm.cond_br %isNull, ^done, ^link
^link:
  %headerAt = llvm.getelementptr %block[-2] : (!llvm.ptr) -> !llvm.ptr, i64
  %list = llvm.load %headerAt : !llvm.ptr -> !llvm.ptr
  %first = llvm.load %list : !llvm.ptr -> !llvm.ptr
  llvm.store %first, %block : !llvm.ptr, !llvm.ptr
  llvm.store %block, %list : !llvm.ptr, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}

// WebAssembly needs no alignment.
llvm.func @aligned_alloc(%alignment: i64, %size: i64) -> !llvm.ptr {
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %block : !llvm.ptr
}

llvm.func @calloc(%count: i64, %each: i64) -> !llvm.ptr {
  %size = llvm.mul %count, %each : i64
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %zero = llvm.mlir.constant(0 : i8) : i8
  "llvm.intr.memset"(%block, %zero, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return %block : !llvm.ptr
}

llvm.func @realloc(%old: !llvm.ptr, %size: i64) -> !llvm.ptr {
  %block = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %isNull = llvm.icmp "eq" %old, %null : !llvm.ptr
  llvm.cond_br %isNull, ^done, ^move
^move:
  %sizeAt = llvm.getelementptr %old[-1] : (!llvm.ptr) -> !llvm.ptr, i64
  %oldSize = llvm.load %sizeAt : !llvm.ptr -> i64
  %kept = llvm.intr.umin(%size, %oldSize) : (i64, i64) -> i64
  "llvm.intr.memcpy"(%block, %old, %kept) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.call @free(%old) : (!llvm.ptr) -> ()
  llvm.br ^done
^done:
  llvm.return %block : !llvm.ptr
}

// An unranked memref is a rank and a pointer to: two pointers, the offset, the sizes and the strides.
llvm.func @memrefCopy(%each: i64, %from: !llvm.ptr, %to: !llvm.ptr) {
  %source = llvm.load %from : !llvm.ptr -> !llvm.struct<(i64, ptr)>
  %target = llvm.load %to : !llvm.ptr -> !llvm.struct<(i64, ptr)>
  %rank = llvm.extractvalue %source[0] : !llvm.struct<(i64, ptr)>
  %s = llvm.extractvalue %source[1] : !llvm.struct<(i64, ptr)>
  %t = llvm.extractvalue %target[1] : !llvm.struct<(i64, ptr)>
  %sFirst = llvm.call @firstElement(%s, %each) : (!llvm.ptr, i64) -> !llvm.ptr
  %tFirst = llvm.call @firstElement(%t, %each) : (!llvm.ptr, i64) -> !llvm.ptr
  %sSizes = llvm.getelementptr %s[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %tSizes = llvm.getelementptr %t[3] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.call @copyRows(%each, %rank, %rank, %sFirst, %sSizes, %tFirst, %tSizes) : (i64, i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

llvm.func @firstElement(%descriptor: !llvm.ptr, %each: i64) -> !llvm.ptr {
  %fields = llvm.load %descriptor : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
  %base = llvm.extractvalue %fields[1] : !llvm.struct<(ptr, ptr, i64)>
  %offset = llvm.extractvalue %fields[2] : !llvm.struct<(ptr, ptr, i64)>
  %bytes = llvm.mul %offset, %each : i64
  %first = llvm.getelementptr %base[%bytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return %first : !llvm.ptr
}

llvm.func @copyRows(%each: i64, %rank: i64, %left: i64, %from: !llvm.ptr, %sSize: !llvm.ptr, %to: !llvm.ptr, %tSize: !llvm.ptr) {
  %c0 = llvm.mlir.constant(0) : i64
  %c1 = llvm.mlir.constant(1) : i64
  %isScalar = llvm.icmp "eq" %left, %c0 : i64
  llvm.cond_br %isScalar, ^bytes(%each : i64), ^dimension
^dimension:
  %count = llvm.load %sSize : !llvm.ptr -> i64
  %sStrideAt = llvm.getelementptr %sSize[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %tStrideAt = llvm.getelementptr %tSize[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %sStride = llvm.load %sStrideAt : !llvm.ptr -> i64
  %tStride = llvm.load %tStrideAt : !llvm.ptr -> i64
  %inner = llvm.sub %left, %c1 : i64
  %sGaps = llvm.xor %sStride, %c1 : i64
  %tGaps = llvm.xor %tStride, %c1 : i64
  %gaps = llvm.or %sGaps, %tGaps : i64
  %obstacles = llvm.or %gaps, %inner : i64
  %isRow = llvm.icmp "eq" %obstacles, %c0 : i64
  %rowBytes = llvm.mul %count, %each : i64
  llvm.cond_br %isRow, ^bytes(%rowBytes : i64), ^loop(%c0 : i64)
^loop(%i: i64):
  %more = llvm.icmp "slt" %i, %count : i64
  llvm.cond_br %more, ^next, ^done
^next:
  %scaled = llvm.mul %i, %each : i64
  %sBytes = llvm.mul %scaled, %sStride : i64
  %tBytes = llvm.mul %scaled, %tStride : i64
  %s = llvm.getelementptr %from[%sBytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %t = llvm.getelementptr %to[%tBytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %sNext = llvm.getelementptr %sSize[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %tNext = llvm.getelementptr %tSize[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.call @copyRows(%each, %rank, %inner, %s, %sNext, %t, %tNext) : (i64, i64, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
  %j = llvm.add %i, %c1 : i64
  llvm.br ^loop(%j : i64)
^bytes(%size: i64):
  "llvm.intr.memmove"(%to, %from, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.br ^done
^done:
  llvm.return
}

// exp is common enough to save the call to the host. It works in f64, on 2^n * e^r with |r| < 0.35.
llvm.func @jit.exp(%given: f32) -> f32 {
  %wide = llvm.fpext %given : f32 to f64
  %top = llvm.mlir.constant(200.0) : f64
  %bottom = llvm.mlir.constant(-200.0) : f64
  %below = llvm.intr.minimum(%wide, %top) : (f64, f64) -> f64
  %x = llvm.intr.maximum(%below, %bottom) : (f64, f64) -> f64
  %perLog = llvm.mlir.constant(1.4426950408889634) : f64
  %minusLog = llvm.mlir.constant(-0.6931471805599453) : f64
  %scaled = llvm.fmul %x, %perLog : f64
  %n = llvm.intr.roundeven(%scaled) : (f64) -> f64
  %r = llvm.intr.fmuladd(%n, %minusLog, %x) : (f64, f64, f64) -> f64
  %k9 = llvm.mlir.constant(2.75573192239858925e-06) : f64
  %k8 = llvm.mlir.constant(2.48015873015873016e-05) : f64
  %k7 = llvm.mlir.constant(1.98412698412698413e-04) : f64
  %k6 = llvm.mlir.constant(1.38888888888888894e-03) : f64
  %k5 = llvm.mlir.constant(8.33333333333333322e-03) : f64
  %k4 = llvm.mlir.constant(4.16666666666666644e-02) : f64
  %k3 = llvm.mlir.constant(1.66666666666666657e-01) : f64
  %k2 = llvm.mlir.constant(5.00000000000000000e-01) : f64
  %k1 = llvm.mlir.constant(1.00000000000000000e+00) : f64
  %p8 = llvm.intr.fmuladd(%k9, %r, %k8) : (f64, f64, f64) -> f64
  %p7 = llvm.intr.fmuladd(%p8, %r, %k7) : (f64, f64, f64) -> f64
  %p6 = llvm.intr.fmuladd(%p7, %r, %k6) : (f64, f64, f64) -> f64
  %p5 = llvm.intr.fmuladd(%p6, %r, %k5) : (f64, f64, f64) -> f64
  %p4 = llvm.intr.fmuladd(%p5, %r, %k4) : (f64, f64, f64) -> f64
  %p3 = llvm.intr.fmuladd(%p4, %r, %k3) : (f64, f64, f64) -> f64
  %p2 = llvm.intr.fmuladd(%p3, %r, %k2) : (f64, f64, f64) -> f64
  %p1 = llvm.intr.fmuladd(%p2, %r, %k1) : (f64, f64, f64) -> f64
  %p0 = llvm.intr.fmuladd(%p1, %r, %k1) : (f64, f64, f64) -> f64
  // Adding this leaves n + 1023 in the low bits.
  %offset = llvm.mlir.constant(4503599627371519.0) : f64
  %biased = llvm.fadd %n, %offset : f64
  %low = llvm.bitcast %biased : f64 to i64
  %c52 = llvm.mlir.constant(52) : i64
  %bits = llvm.shl %low, %c52 : i64
  %power = llvm.bitcast %bits : i64 to f64
  %product = llvm.fmul %p0, %power : f64
  %result = llvm.fptrunc %product : f64 to f32
  llvm.return %result : f32
}
