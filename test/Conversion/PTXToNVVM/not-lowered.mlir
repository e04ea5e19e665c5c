// RUN: ptx-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect --emit=nvptx

gpu.module @m {
  func.func @f(%x: f32) {
    // expected-error@+2 {{cannot lower 'vector.print' to NVVM}}
    // expected-note@+1 {{its type is '(f32) -> ()'}}
    vector.print %x : f32
    return
  }
}

// -----

func.func @f(%x: index) {
  // expected-error@+2 {{cannot lower 'other.use' to NVVM}}
  // expected-note@+1 {{its type is '(index) -> ()'}}
  "other.use"(%x) : (index) -> ()
  return
}

// -----

gpu.module @m {
  // expected-error@+1 {{PTX cannot spell the name 'stage.one'}}
  gpu.func @stage.one() kernel {
    gpu.return
  }
  // expected-error@+1 {{PTX cannot spell the name 'a.table'}}
  memref.global @a.table : memref<2xi32> = dense<1>
  // These have no linkage, and get other names.
  memref.global "private" @own.table : memref<2xi32> = dense<1>
  func.func private @own.function() {
    return
  }
}

// -----

// expected-error@+1 {{PTX cannot spell the name 'else.where'}}
func.func private @else.where()
func.func @f() {
  call @else.where() : () -> ()
  return
}

// -----

// expected-error@+1 {{a variable in shared memory cannot have an initial value}}
memref.global @table : memref<2xi32, 3> = dense<1>

// -----

llvm.func @f(%x: i32) {
  // expected-error@+1 {{the constraints are for 2 inputs and 1 outputs, but the assembly has 1 and 1}}
  %0 = llvm.inline_asm "neg.s32 $0, $1;", "=r,r,r" %x : (i32) -> i32
  // expected-error@+1 {{a '$' in this assembly names no operand}}
  %1 = llvm.inline_asm "neg.s32 $0, $2;", "=r,r" %x : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) -> i32 {
  %0 = llvm.add %x, %x : i32
  // expected-error@+1 {{breaks a rule of LLVM: immarg operand has non-immediate parameter}}
  llvm.call_intrinsic "llvm.nvvm.cp.async.wait.group"(%0) : (i32) -> ()
  llvm.return %0 : i32
}

// -----

llvm.func @f(%x: i32) -> i32 {
  %0 = llvm.add %x, %x : i32
  // expected-error@+1 {{couldn't allocate output register for constraint 'z'}}
  %1 = llvm.inline_asm "neg.s32 $0, $1;", "=z,r" %0 : (i32) -> i32
  llvm.return %1 : i32
}

// -----

func.func @f(%at: !llvm.ptr, %x: f64, %pair: vector<2xf80>) -> vector<2xf80> {
  // Moving such a value, or changing its sign, needs no arithmetic.
  %0 = llvm.load %at : !llvm.ptr -> f128
  %1 = arith.negf %0 : f128
  // expected-error@+1 {{a GPU has no arithmetic on 'f128'}}
  %2 = arith.extf %x : f64 to f128
  // expected-error@+1 {{a GPU has no arithmetic on 'f128'}}
  %3 = arith.addf %1, %2 : f128
  llvm.store %3, %at : f128, !llvm.ptr
  // expected-error@+1 {{a GPU has no arithmetic on 'f80'}}
  %4 = math.sqrt %pair : vector<2xf80>
  return %4 : vector<2xf80>
}
