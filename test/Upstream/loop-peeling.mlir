// RUN: ptx-opt %s --scf-for-loop-peeling | FileCheck %s --check-prefixes=CHECK,LAST
// RUN: %stock-opt %s --scf-for-loop-peeling | FileCheck %s --check-prefixes=CHECK,LAST
// RUN: ptx-opt %s --scf-for-loop-peeling=skip-partial=false | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: ptx-opt %s --ptx-for-loop-peeling=peel-front | FileCheck %s --check-prefixes=CHECK,ALL

// A peeled round does not run if its loop has no rounds.
// DEFINE: %{rounds} = ptx-opt --gpu-module=m --emit=nvptx -o %t.ptx && \
// DEFINE:   ptx-run %t.ptx --kernel=rounds --block=12 --arg=zeros:48:- --arg=u64:6 | %words \
// DEFINE:   | FileCheck %s --check-prefix=ROUNDS
// RUN: ptx-opt %s --scf-for-loop-peeling | %{rounds}
// RUN: ptx-opt %s --scf-for-loop-peeling=peel-front | %{rounds}
// RUN: %stock-opt %s --scf-for-loop-peeling=peel-front | %{rounds}
// ROUNDS: 2 2 1 1 1 1 0 0 0 0 0 0

gpu.module @m {
  // CHECK-LABEL:   @rounds
  // CHECK-COUNT-2: ptx.red
  gpu.func @rounds(%out: !llvm.ptr<1>, %end: index) kernel {
    %c4 = arith.constant 4 : index
    %lane = gpu.thread_id x
    %word = arith.index_cast %lane : index to i32
    %at = llvm.getelementptr %out[%word] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
    scf.for %i = %lane to %end step %c4 {
      ptx.red "global.add.u32" %at, 1 : (!llvm.ptr<1>)
    }
    gpu.return
  }

  // Bounds from parameters, the block's index and outer counters are the same in all lanes.
  // CHECK-LABEL:  @uniform
  // LAST-COUNT-3: ptx.bar
  // ALL-COUNT-4:  ptx.bar
  // CHECK-NOT:    ptx.bar
  gpu.func @uniform(%size: i32) kernel {
    %c4 = arith.constant 4 : index
    %block = gpu.block_id x
    %end = arith.index_cast %size : i32 to index
    scf.for %i = %block to %end step %c4 {
      scf.for %j = %i to %end step %c4 {
        ptx.bar "sync" 0 : ()
      }
    }
    gpu.return
  }

  // A function's argument may differ between lanes.
  // CHECK-LABEL: @helper
  // CHECK:       gpu.barrier
  // CHECK-NOT:   gpu.barrier
  func.func @helper(%start: index) {
    %c32 = arith.constant 32 : index
    %c64 = arith.constant 64 : index
    scf.for %i = %start to %c64 step %c32 {
      gpu.barrier
    }
    return
  }

  // MLIR can compute the new bounds only for indices.
  // CHECK-LABEL: @integers
  // CHECK:       scf.for
  // CHECK-NOT:   scf.for
  gpu.func @integers(%out: !llvm.ptr<1>, %start: i32, %end: i32) kernel {
    %c4 = arith.constant 4 : i32
    scf.for %i = %start to %end step %c4 : i32 {
      ptx.red "global.add.u32" %out, %i : (!llvm.ptr<1>, i32)
    }
    gpu.return
  }
}

// CHECK-LABEL:   @host
// CHECK-COUNT-2: ptx.bar
func.func @host(%end: index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    scf.for %i = %c1 to %end step %c4 {
      ptx.bar "sync" 0 : ()
    }
    gpu.terminator
  }
  return
}
