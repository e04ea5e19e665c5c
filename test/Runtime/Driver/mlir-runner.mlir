// DEFINE: %{run} = ptx-opt --gpu-lower-to-nvvm-pipeline='cubin-format=isa cubin-chip=sm_90 cubin-features=+ptx80' %s \
// DEFINE:   | ptx-exec mlir-runner --entry-point-result=void --shared-libs=%build/lib/ptx-exec/libmlir_cuda_runtime.so
// RUN: %{run} | FileCheck %s
// RUN: %{run} -e forget_to_register 2> %t || echo failed >> %t
// RUN: cat %t | FileCheck %s --check-prefix=FAULT

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%d %d\0A\00")

// Each of four blocks adds the size of its cluster, and its own rank there, to an element.
func.func @add_ranks(%data: memref<4xi32>) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %bytes = arith.constant 100000 : i32
  gpu.launch clusters(%cx, %cy, %cz) in (%nx = %two, %ny = %one, %nz = %one)
      blocks(%bx, %by, %bz) in (%gx = %four, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one)
      dynamic_shared_memory_size %bytes {
    %rank = ptx.sreg "cluster_ctarank" : i32
    %size = ptx.sreg "cluster_nctarank" : i32
    %old = memref.load %data[%bx] : memref<4xi32>
    %added = ptx.mad "lo.u32" %size, 10, %rank : (i32, i32) -> i32
    %new = arith.addi %old, %added : i32
    memref.store %new, %data[%bx] : memref<4xi32>
    gpu.terminator
  }
  return
}

func.func @show(%data: memref<4xi32>) {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %a = memref.load %data[%two] : memref<4xi32>
  %b = memref.load %data[%three] : memref<4xi32>
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %a, %b) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, i32) -> i32
  return
}

func.func @main() {
  %host = memref.alloc() : memref<4xi32>
  %hundred = arith.constant 100 : i32
  %t0 = gpu.wait async
  %device, %t1 = gpu.alloc async [%t0] () : memref<4xi32>
  %t2 = gpu.memset async [%t1] %device, %hundred : memref<4xi32>, i32
  gpu.wait [%t2]
  call @add_ranks(%device) : (memref<4xi32>) -> ()
  %t3 = gpu.wait async
  %t4 = gpu.memcpy async [%t3] %host, %device : memref<4xi32>, memref<4xi32>
  %t5 = gpu.dealloc async [%t4] %device : memref<4xi32>
  gpu.wait [%t5]
  // CHECK: 120 121
  call @show(%host) : (memref<4xi32>) -> ()

  %any = memref.cast %host : memref<4xi32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  call @add_ranks(%host) : (memref<4xi32>) -> ()
  gpu.host_unregister %any : memref<*xi32>
  // CHECK-NEXT: 140 142
  call @show(%host) : (memref<4xi32>) -> ()
  return
}

// FAULT: ptx-exec: error: block (0,0,0), thread (0,0,0):
// FAULT: mgpuStreamSynchronize has failed with CUDA_ERROR_ILLEGAL_ADDRESS
// FAULT: {{^}}failed
func.func @forget_to_register() {
  %host = memref.alloc() : memref<4xi32>
  call @add_ranks(%host) : (memref<4xi32>) -> ()
  return
}
