// c[i] = a[i] + b[i] for each i below n, with a guard in place of a branch.
gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  gpu.func @vector_add(%a: i64, %b: i64, %c: i64, %n: i32) kernel {
    %block = ptx.sreg "ctaid.x" : i32
    %size = ptx.sreg "ntid.x" : i32
    %thread = ptx.sreg "tid.x" : i32
    %i = ptx.mad "lo.u32" %block, %size, %thread : (i32, i32, i32) -> i32
    %inside = ptx.setp "lt.u32" %i, %n : (i32, i32) -> i1

    %a_i = ptx.mad "wide.u32" %i, 4, %a : (i32, i64) -> i64
    %b_i = ptx.mad "wide.u32" %i, 4, %b : (i32, i64) -> i64
    %c_i = ptx.mad "wide.u32" %i, 4, %c : (i32, i64) -> i64
    %at_a = ptx.address %a_i : i64 -> !ptx.addr<global>
    %at_b = ptx.address %b_i : i64 -> !ptx.addr<global>
    %at_c = ptx.address %c_i : i64 -> !ptx.addr<global>

    %x = ptx.ld.global.nc "f32" %at_a if %inside : (!ptx.addr<global>, i1) -> f32
    %y = ptx.ld.global.nc "f32" %at_b if %inside : (!ptx.addr<global>, i1) -> f32
    %sum = ptx.add "rn.f32" %x, %y : (f32, f32) -> f32
    ptx.st "global.f32" %at_c, %sum if %inside : (!ptx.addr<global>, f32, i1)
    gpu.return
  }
}
