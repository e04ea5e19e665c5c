// RUN: ptx-opt %s --split-input-file --verify-diagnostics=only-expected

func.func @empty_segment() {
  // expected-error @below {{has an empty segment}}
  ptx.membar "cta..gl" : ()
}

// -----

func.func @text_in_chain() {
  // expected-error @below {{'gl; trap' cannot be a modifier}}
  ptx.membar "gl; trap" : ()
}

// -----

func.func @longer_mnemonic(%at: !llvm.ptr<1>) {
  // expected-error @below {{is the instruction 'ld.global.nc' with the modifiers "f32"}}
  %0 = ptx.ld "global.nc.f32" %at : (!llvm.ptr<1>) -> f32
  return
}

// -----

func.func @result_width(%a: i64) {
  // expected-error @below {{operand 'd' of 'popc.b64' must be}}
  %0 = ptx.popc "b64" %a : (i64) -> i64
  return
}

// -----

func.func @result_count(%at: !llvm.ptr<1>) {
  // expected-error @below {{must be 4 .b32 elements in braces; found 3}}
  %0:3 = ptx.ld "global.v4.b32" %at : (!llvm.ptr<1>) -> (i32, i32, i32)
  return
}

// -----

func.func @value_as_destination(%a: i32) {
  // expected-error @below {{a register or a result}}
  ptx.add "u32" %a, %a, %a : (i32, i32, i32)
  return
}

// -----

func.func @pointer_space(%at: !llvm.ptr<3>) {
  // expected-error @below {{must be a generic address; found a shared address}}
  %0 = ptx.ld "u32" %at : (!llvm.ptr<3>) -> i32
  return
}

// -----

func.func @address_space(%at: !llvm.ptr<3>) {
  // expected-error @below {{the base is in the shared space}}
  %0 = ptx.address %at + 4 : !llvm.ptr<3> -> !ptx.addr<global>
  return
}

// -----

func.func @guard(%a: i32) {
  // expected-error @below {{a guard must be a predicate}}
  ptx.trap if %a : (i32)
  return
}

// -----

func.func @old_value(%p: i1, %a: f32) {
  // expected-error @below {{'else' needs one value for each result, of its type}}
  %0 = ptx.mov "b32" 1 if %p else %a : (i1, f32) -> i32
  return
}

// -----

func.func @missing_operand() {
  // expected-error @below {{the syntax has 1 inputs, but the op has 0 operands}}
  %0 = "ptx.not"() <{modifiers = #ptx.modifiers<"b32">, syntax = #ptx.syntax<out, in>}> : () -> i32
  return
}

// -----

func.func @special_register() {
  // expected-error @below {{unknown special register '%tidd.x'; did you mean '%tid'?}}
  %0 = ptx.sreg "tidd.x" : i32
  return
}

// -----

func.func @special_register_type() {
  // expected-error @below {{'clock64' has the type i64}}
  %0 = ptx.sreg "clock64" : i32
  return
}

// -----

// expected-note @below {{the target is set here}}
gpu.module @target_attribute [#nvvm.target<chip = "sm_75">] {
  gpu.func @k() kernel {
    // expected-error @below {{'cp.async.wait_all' needs sm_80 or later; this module targets sm_75}}
    ptx.cp.async.wait_all : ()
    gpu.return
  }
}

// -----

// expected-note @below {{the version is set here}}
module attributes {ptx.version = "7.8"} {
  llvm.func @k() {
    // expected-error @below {{'elect.sync' needs PTX 8.0 or later; this module has version 7.8}}
    %0:2 = ptx.elect.sync -1 : () -> (i32, i1)
    llvm.return
  }
}

// -----

// expected-error @below {{'ptx.target' must be a target such as "sm_80"}}
module attributes {ptx.target = "hopper"} {}

// -----

ptx.module version "8.0" target "sm_80" {
  // expected-error @below {{'x; .global .u32 y' is not a PTX identifier}}
  ptx.global @"x; .global .u32 y" : !ptx.var<global u32>
}

// -----

ptx.module version "8.0" target "sm_80" {
  // expected-error @below {{a PTX string holds only ASCII characters}}
  ptx.pragma ["a\22; trap; \22"]
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.global @g : !ptx.var<global u32>
  ptx.kernel @k() {
    // expected-error @below {{the type differs from that of 'g'}}
    %g = ptx.symbol @g : !ptx.var<shared u32>
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.func extern @f(!ptx.reg<b32>)
  ptx.kernel @k() {
    // expected-error @below {{'f' has 1 parameter; found 2}}
    ptx.call @f, (1, 2) : ()
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  ptx.kernel @k() {
    %p = ptx.reg "p" : !ptx.reg<pred>
    // expected-error @below {{a guarded branch needs its targets, then 'else' and a block}}
    ptx.bra ^next if %p : (!ptx.reg<pred>)
  ^next:
    ptx.end
  }
}

// -----

ptx.module version "8.0" target "sm_80" {
  // expected-error @below {{this section has the label 'here' twice}}
  ptx.section ".debug_info" {
    ptx.label "here"
    ptx.label "here"
  }
}
