// RUN: ptx-opt %s --split-input-file --inline | FileCheck %s

!word = !ptx.var<param b32>
ptx.module version "8.3" target "sm_80" address_size 64 {
  ptx.file 1 "a.cu"
  // CHECK-NOT: @square
  ptx.func @square(%x: f32) -> f32 {
    ptx.label "begin"
    ptx.loc [1, 20, 1]
    %y = ptx.mul "f32" %x, %x : (f32, f32) -> f32
    ptx.ret with %y : (f32)
  }

  // CHECK-LABEL: @values
  // CHECK-NEXT: ptx.loc [1, 5, 1]
  // CHECK-NEXT: %[[X:.*]] = ptx.mov "b32" %arg0 : (i32) -> f32
  // CHECK-NEXT: ptx.loc [1, 20, 1]
  // CHECK-NEXT: %[[Y:.*]] = ptx.mul "f32" %[[X]], %[[X]]
  // CHECK-NEXT: ptx.loc [1, 5, 1]
  // CHECK-NEXT: %[[BITS:.*]] = ptx.mov "b32" %[[Y]] : (f32) -> i32
  // CHECK-NEXT: ptx.ret with %[[BITS]]
  ptx.func visible @values(%x: i32) -> i32 {
    ptx.loc [1, 5, 1]
    %y = ptx.call (out), @square, (%x) : (i32) -> i32
    ptx.ret with %y : (i32)
  }

  // CHECK-LABEL: @guarded
  // CHECK: ptx.bra ^[[SKIP:bb.]] if not %arg1 else ^[[BODY:bb.]]
  // CHECK: ^[[BODY]]:
  // CHECK: %[[Y:.*]] = ptx.mul
  // CHECK-NEXT: ptx.fallthrough ^[[NEXT:bb.]](%[[Y]] : f32)
  // CHECK: ^[[SKIP]]:
  // CHECK-NEXT: ptx.fallthrough ^[[NEXT]](%arg0 : f32)
  ptx.func visible @guarded(%x: f32, %p: i1) -> f32 {
    %y = ptx.call (out), @square, (%x) if %p else %x : (f32, i1, f32) -> f32
    ptx.ret with %y : (f32)
  }

  ptx.func @twice(%result: !ptx.var<param u32> {ptx.result}, %a: !word) {
    %in = ptx.address %a : !word -> !ptx.addr<param>
    %x = ptx.ld "param::func.u32" %in : (!ptx.addr<param>) -> i32
    %y = ptx.add "u32" %x, %x : (i32, i32) -> i32
    %out = ptx.address %result : !ptx.var<param u32> -> !ptx.addr<param>
    ptx.st "param.u32" %out, %y : (!ptx.addr<param>, i32)
    ptx.end
  }
  ptx.func extern @elsewhere(!word)

  // The argument is shared with a call that stays, and gets a new `.param`.
  // CHECK-LABEL: @variables
  // CHECK-NEXT: %[[Y:.*]] = ptx.add "u32" %arg0, %arg0
  // CHECK-NEXT: %[[NEW:.*]] = ptx.var "argument" : !ptx.var<param b32>
  // CHECK-NEXT: %[[AT:.*]] = ptx.address %[[NEW]]
  // CHECK-NEXT: ptx.st "param.b32" %[[AT]], %arg0
  // CHECK-NEXT: ptx.call @elsewhere, (%[[NEW]])
  // CHECK-NEXT: ptx.ret with %[[Y]]
  ptx.func visible @variables(%x: i32) -> i32 {
    %argument = ptx.var "argument" : !word
    %result = ptx.var "result" : !word
    %in = ptx.address %argument : !word -> !ptx.addr<param>
    ptx.st "param.b32" %in, %x : (!ptx.addr<param>, i32)
    ptx.call (%result), @twice, (%argument) : (!word, !word)
    %out = ptx.address %result : !word -> !ptx.addr<param>
    %y = ptx.ld "param.b32" %out : (!ptx.addr<param>) -> i32
    ptx.call @elsewhere, (%argument) : (!word)
    ptx.ret with %y : (i32)
  }
}

// -----

!word = !ptx.var<param b32>
ptx.module version "8.3" target "sm_80" address_size 64 {
  ptx.func weak @replaceable() {
    ptx.end
  }
  ptx.func @counts() {
    %count = ptx.var "count" : !ptx.var<shared u32>
    %at = ptx.address %count : !ptx.var<shared u32> -> !ptx.addr<shared>
    ptx.red "shared.add.u32" %at, 1 : (!ptx.addr<shared>)
    ptx.end
  }
  ptx.func @allocates() {
    %0 = ptx.alloca "u64" 64 : () -> i64
    ptx.end
  }
  ptx.func @recurses() {
    ptx.call @recurses : ()
    ptx.end
  }
  ptx.func @changes_its_copy(%a: !word) {
    %copy = ptx.mov "u64" %a : (!word) -> i64
    %at = ptx.address %copy : i64 -> !ptx.addr<local>
    ptx.st "local.u32" %at, 0 : (!ptx.addr<local>)
    ptx.end
  }
  ptx.func @in_registers(%r: !ptx.reg<b32>) {
    ptx.mov "u32" %r, 0 : (!ptx.reg<b32>)
    ptx.end
  }
  ptx.func @other_name()
  ptx.func @aliased() {
    ptx.end
  }
  ptx.alias @other_name = @aliased

  // CHECK-LABEL: ptx.func @aliased
  // CHECK-LABEL: @refused
  // CHECK-NEXT: ptx.call @replaceable
  // CHECK-COUNT-2: ptx.call @counts
  // CHECK-NEXT: ptx.call @allocates
  // CHECK-NEXT: ptx.call @recurses
  // CHECK: ptx.call @changes_its_copy
  // CHECK: ptx.call @in_registers
  // CHECK-NEXT: ptx.call @other_name
  // CHECK-NEXT: ptx.end
  ptx.kernel @refused() {
    ptx.call @replaceable : ()
    ptx.call @counts : ()
    ptx.call @counts : ()
    ptx.call @allocates : ()
    ptx.call @recurses : ()
    %a = ptx.var "a" : !word
    ptx.call @changes_its_copy, (%a) : (!word)
    %r = ptx.reg "r" : !ptx.reg<b32>
    ptx.call @in_registers, (%r) : (!ptx.reg<b32>)
    ptx.call @other_name : ()
    ptx.call @aliased : ()
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" ["debug"] address_size 64 {
  ptx.func @described() {
    ptx.end
  }
  // CHECK-LABEL: @debugged
  // CHECK-NEXT: ptx.call @described
  ptx.kernel @debugged() {
    ptx.call @described : ()
    ptx.end
  }
}

// -----

// Inlined, the wait would stand between the load and its use without a tie.
// CHECK-LABEL: @waits_elsewhere
// CHECK: ptx.call @wait
ptx.module version "8.6" target "sm_100a" address_size 64 {
  ptx.func @wait() {
    ptx.tcgen05.wait "ld.sync.aligned" : ()
    ptx.ret : ()
  }
  ptx.func visible @waits_elsewhere(%at: !llvm.ptr<6>) -> i32 {
    %0 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
    ptx.call @wait : ()
    ptx.ret with %0 : (i32)
  }
}
