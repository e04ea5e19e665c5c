module {
  ptx.module version "9.0" target "sm_90" ["texmode_unified"] address_size 64 attributes {ptx.layout = "// Rare ways to declare things.\0A_ `9.00`\0A`.target compute_75\0A.target sm_80,\09texmode_unified\0A.target sm_90`\0A_ `0x40`\0A|"} {
    ptx.global @first {ptx.layout = "\0A`.align 4 .global` _ __"} : !ptx.var<global align 4 u32>
    ptx.global @second {ptx.layout = ", __`WARP_SZ`_ _ ___"} : !ptx.var<global align 4 u32[32]> = []
    ptx.global @third {ptx.layout = ", __\0A"} : !ptx.var<global align 4 u32>
    ptx.global visible @attributes {managed, ptx.layout = "_ `.attribute(.managed, .unified(0x1, 2)) .align 2 .align 8 .global` _ __\0A", unified = array<i64: 1, 2>} : !ptx.var<global align 8 u32>
    ptx.global @range0 {ptx.layout = "_ _ `range<03>`_"} : !ptx.var<global u32>
    ptx.global @range1 {ptx.layout = ""} : !ptx.var<global u32>
    ptx.global @range2 {ptx.layout = ""} : !ptx.var<global u32>
    ptx.global @after {ptx.layout = ", __\0A"} : !ptx.var<global u32>
    ptx.global @bytes {ptx.layout = "_ _ ____ _ _`0xff`____ _______`2*2`__ `0xff00(0x1234)`_ ___\0A"} : !ptx.var<global u8[]> = [#ptx.address_of<@range1, mask = 255>, #ptx.address_of<@first, generic = true, offset = 4 : i64, mask = 65280>, 18, 7]
    ptx.global @generic {ptx.layout = "_ _ _ _ __"} : !ptx.var<global u64> = #ptx.address_of<@generic>
    ptx.global @chained {ptx.layout = ", _ _ __\0A"} : !ptx.var<global u64> = #ptx.address_of<@generic>
    ptx.global @reals {ptx.layout = "_ _ ____ _ _`1.0`_ ___\0A"} : !ptx.var<global b32[2]> = [1.000000e+00, 0x7FA00001 : f32]
    ptx.global @pairs {ptx.layout = "_ _ _ ____ _ ____ ___ ___ ____\0A"} : !ptx.var<global v2 u16[2]> = [array<i64: 1, 2>, array<i64: 3, 4>]
    ptx.forward_global "late" {ptx.layout = "_ _ _ _____\0A"} : !ptx.var<global u32[]>
    ptx.global visible @late {ptx.layout = "_ _ _ _____\0A"} : !ptx.var<global u32[3]>
    ptx.forward_global "late" {ptx.layout = "_ _ _ _____\0A"} : !ptx.var<global u32[3]>
    ptx.func extern @no_semicolon(!ptx.var<param v2 f32> {ptx.name = "x"}) attributes {ptx.layout = "\0A_ ___ ___ _ _ __``\0A"}
    ptx.pragma ["nounroll"] {ptx.layout = "_ __\0A"}
    ptx.forward_func "nothing"() {ptx.layout = "__ `()` _``_\0A"}
    ptx.forward_func "nothing"() {ptx.layout = "___ _`( /* at all */ )`_\0A"}
    ptx.func @nothing() attributes {ptx.layout = "___ _`` _| _\0A"} {
      ptx.ret attributes {ptx.layout = " __"} : ()
    }
    ptx.func visible @target(%r: !ptx.reg<v2 b32> {ptx.name = "r", ptx.result}, %x: !ptx.reg<b32> {ptx.name = "x"}) abi_preserve(8) attributes {ptx.layout = "_ _ _ __ _ _ __ ___ _ __ _ _\0A_\0A|_\0A", unified = array<i64: 1, 2>} {
      ptx.mov "v2.b32" %r, {1, 2} attributes {ptx.layout = "    ___ __ ___ ___\0A"} : (!ptx.reg<v2 b32>)
      ptx.end
    }
    ptx.func visible @other(!ptx.reg<v2 b32> {ptx.name = "r", ptx.result}, !ptx.reg<b32> {ptx.name = "unnamed"}) attributes {ptx.layout = "_ __ __ _ _ __ ___ _ ___\0A"}
    ptx.alias @other = @target {ptx.layout = "_ __ __\0A"}
    ptx.func @variadic(%count: !ptx.var<param b32> {ptx.name = "count"}, %rest: !ptx.var<param align 4 b8[]> {ptx.name = "rest"}) attributes {ptx.layout = "___ ___ _ __ _ _ _____ _| _\0A"} {
      ptx.end
    }
    ptx.func extern @elsewhere(!ptx.var<param b32> {ptx.name = "r", ptx.result}, !ptx.var<param b32> {ptx.name = "x"}) attributes {ptx.layout = ""}
    ptx.kernel @k(%blob: !ptx.var<param b8[4]> {ptx.name = "blob", ptx.pointer = #ptx.pointer<align 4>}, %window: !ptx.var<param u32> {ptx.name = "window", ptx.pointer = #ptx.pointer<ptr shared>}, %image: !ptx.var<param u64> {ptx.name = "image", ptx.pointer = #ptx.pointer<ptr texref>}) attributes {ptx.layout = "\0A___ ___ _ _ _ _____ _ _ __ __ _ _ _ _ __\0A_\0A|_\0A"} {
      %second = ptx.symbol @second : !ptx.var<global align 4 u32[32]>
      %a = ptx.reg "a" {ptx.layout = "    `.reg .align 4` _ __\0A"} : !ptx.reg<b32>
      ptx.reg "none" count 0 [] {ptx.layout = "    _ _ _____\0A"} : !ptx.reg<b32>
      %slot0 = ptx.var "slot0" {ptx.layout = "    _ _ `slot<2>`_\0A"} : !ptx.var<local b32>
      %slot1 = ptx.var "slot1" {ptx.layout = ""} : !ptx.var<local b32>
      %counter = ptx.var "counter" {ptx.layout = "    _ _ _ _ __\0A"} : !ptx.var<global u32> = 1 : i64
      %pointer = ptx.var "pointer" uses(%counter : !ptx.var<global u32>) {ptx.layout = "    _ _ _ _ __\0A"} : !ptx.var<global u64> = #ptx.address_of<0 : i64>
      ptx.forward_func extern "elsewhere"(!ptx.var<param b32> {ptx.name = "r", ptx.result}, !ptx.var<param b32> {ptx.name = "x"}) {ptx.layout = "    _ __ __ _ __ ___ _ ___\0A"}
      %x = ptx.var "x" {ptx.layout = "    _ _ __"} : !ptx.var<param b32>
      %r = ptx.var "r" {ptx.layout = ", __\0A"} : !ptx.var<param b32>
      %0 = ptx.address %slot1 : !ptx.var<local b32> -> !ptx.addr<local>
      ptx.st "local.b32" %0, 1 attributes {ptx.layout = "    ___ ____ __\0A"} : (!ptx.addr<local>)
      %1 = ptx.address 20 : !ptx.addr<local>
      ptx.ld "local.b32" %a, %1 attributes {ptx.layout = "    ___ __ _`16 + 4`__\0A"} : (!ptx.reg<b32>, !ptx.addr<local>)
      ptx.ld "global.u32" %a, %second[%a + 1] attributes {ptx.layout = "    ___ __ ___ _ ___\0A"} : (!ptx.reg<b32>, !ptx.var<global align 4 u32[32]>, !ptx.reg<b32>)
      %envreg1 = ptx.sreg "envreg1" : i32
      %2 = ptx.address %envreg1 + 4 : i32 -> !ptx.addr<shared>
      ptx.ld "shared.u32" %a, %2 attributes {ptx.layout = "    ___ __ ______\0A"} : (!ptx.reg<b32>, !ptx.addr<shared>)
      %is_explicit_cluster = ptx.sreg "is_explicit_cluster" : i1
      ptx.exit if not %is_explicit_cluster attributes {ptx.layout = "    ___ __\0A"} : (i1)
      ptx.call (%r), @elsewhere, (%x) attributes {ptx.layout = "    _ ____ __ ____\0A"} : (!ptx.var<param b32>, !ptx.var<param b32>)
      ptx.call (), @nothing, () attributes {ptx.layout = "    _ ___ __ ___\0A"} : ()
      ptx.call @variadic, (%x) attributes {ptx.layout = "    _ __ ____\0A"} : (!ptx.var<param b32>)
      ptx.end
    }
  }
}

