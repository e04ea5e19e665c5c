// RUN: ptx-opt %s --ptx-lower-to-nvvm | FileCheck %s
// RUN: not ptx-opt %s --convert-gpu-to-nvvm=index-bitwidth=32 2>&1 | FileCheck %s --check-prefix=NARROW
// RUN: sed 's/@m {/@m attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {/' %s \
// RUN:   | not ptx-opt --ptx-lower-to-nvvm 2>&1 | FileCheck %s --check-prefix=NARROW

// CHECK: "popc.b64 $0, $1;", "=r,l"
// NARROW: cannot lower 'ptx.popc': an 'index' stands for 64 bits, but has 32 here
gpu.module @m {
  func.func @count(%i: index) -> i32 {
    %count = ptx.popc "b64" %i : (index) -> i32
    return %count : i32
  }
}
