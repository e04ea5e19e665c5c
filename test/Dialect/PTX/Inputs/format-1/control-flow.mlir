module {
  ptx.module version "8.0" target "sm_75" address_size 64 attributes {ptx.layout = "// Labels and declarations where control flow and text order differ.\0A_ _\0A_\0A_ _\0A|"} {
    ptx.kernel @skips_declarations() attributes {ptx.layout = "\0A___ __\0A_\0A|_\0A"} {
      %a = ptx.reg "a" {ptx.layout = "    _ _ __"} : !ptx.reg<b32>
      %r3 = ptx.reg "%r" count 4 [3] {ptx.layout = ", _____\0A"} : !ptx.reg<b32>
      %slot = ptx.var "slot" {ptx.layout = "    _ _ __\0A"} : !ptx.var<local b32>
      %shape = ptx.call_prototype "shape"() {ptx.layout = "    __ __ _ __\0A"}
      ptx.fallthrough ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      ptx.label "start" {ptx.layout = "__\0A"}
      %p = ptx.reg "p" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<pred>
      ptx.bra ^bb3 if %p else ^bb2 attributes {ptx.layout = "    __ _ __\0A"} : (!ptx.reg<pred>)
    ^bb2:  // pred: ^bb1
      ptx.declared_here %a : !ptx.reg<b32>
      ptx.declared_here %r3 : !ptx.reg<b32>
      ptx.declared_here %slot : !ptx.var<local b32>
      ptx.declared_here %shape : !ptx.callees
      ptx.mov "b32" %a, 1 attributes {ptx.layout = "    __ __ __\0A"} : (!ptx.reg<b32>)
      ptx.ret if not %p else ^bb3 attributes {ptx.layout = "    ___ __\0A"} : (!ptx.reg<pred>)
    ^bb3:  // 2 preds: ^bb1, ^bb2
      ptx.label "later" {ptx.layout = "__\0A"}
      %callee = ptx.reg "callee" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<b64>
      %0 = ptx.address %slot : !ptx.var<local b32> -> !ptx.addr<local>
      ptx.st "local.b32" %0, %a attributes {ptx.layout = "    ___ ____ __\0A"} : (!ptx.addr<local>, !ptx.reg<b32>)
      ptx.mov "b32" %r3, %a attributes {ptx.layout = "    __ __ __\0A"} : (!ptx.reg<b32>, !ptx.reg<b32>)
      ptx.call %callee, %shape if %p attributes {ptx.layout = "    __ _ __ __\0A"} : (!ptx.reg<b64>, !ptx.callees, !ptx.reg<pred>)
      ptx.bra ^bb1 attributes {ptx.layout = "    _ __\0A"} : ()
    ^bb4:  // no predecessors
      %unreachable = ptx.reg "unreachable" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<b32>
      ptx.end
    }
    ptx.kernel @tables() attributes {ptx.layout = "\0A___ __\0A_\0A|_\0A"} {
      %i = ptx.reg "i" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<b32>
      %p = ptx.reg "p" {ptx.layout = "    _ _ __\0A"} : !ptx.reg<pred>
      ptx.branch_targets "unused" ["L1"] {ptx.layout = "    __ _ __\0A"}
      ptx.branch_targets "all" ["L0", "L1", "end"] {ptx.layout = "    __ _ `L<2>, end`_\0A"}
      ptx.brx.idx "uni" %i, table(^bb2, ^bb3, ^bb6) if %p else ^bb1 attributes {ptx.layout = "    __ ___ __ __\0A", table = "all"} : (!ptx.reg<b32>, !ptx.reg<pred>)
    ^bb1:  // pred: ^bb0
      ptx.brx.idx %i, table(^bb2, ^bb3, ^bb6) attributes {ptx.layout = "    __ __ __\0A", table = "all"} : (!ptx.reg<b32>)
    ^bb2:  // 2 preds: ^bb0, ^bb1
      ptx.label "L0" {ptx.layout = "__"}
      ptx.fallthrough ^bb3
    ^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
      ptx.label "L1" {ptx.layout = " __\0A"}
      ptx.scope_begin {ptx.layout = "    _"}
      ptx.bra ^bb4 attributes {ptx.layout = " _ __"} : ()
    ^bb4:  // pred: ^bb3
      ptx.label "L0" {ptx.layout = " __"}
      ptx.bra ^bb6 attributes {ptx.layout = " _ __"} : ()
    ^bb5:  // no predecessors
      ptx.scope_end {ptx.layout = " _\0A"}
      ptx.scope_begin {ptx.layout = "    _"}
      ptx.mov "b32" %i, 1 attributes {ptx.layout = " __ __ __"} : (!ptx.reg<b32>)
      ptx.label "i" {ptx.layout = " __"}
      ptx.scope_end {ptx.layout = " _\0A"}
      ptx.fallthrough ^bb6
    ^bb6:  // 4 preds: ^bb0, ^bb1, ^bb4, ^bb5
      ptx.label "end" {ptx.layout = "__\0A"}
      ptx.end
    }
    ptx.kernel @changes_target() attributes {ptx.layout = "\0A___ __\0A_\0A|_\0A"} {
      ptx.target "sm_80" {ptx.layout = "    _\0A"}
      ptx.cp.async.wait_all attributes {ptx.layout = "    ____\0A"} : ()
      ptx.end
    }
    ptx.kernel @keeps_target() attributes {ptx.layout = "\0A___ __ _| _\0A"} {
      ptx.cp.async.wait_all attributes {ptx.layout = " ____"} : ()
      ptx.end
    }
  }
}

