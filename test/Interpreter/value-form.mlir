// RUN: %python -c "open(r'%t.in', 'wb').write(bytes(8))"
// RUN: ptx-run %s --block=2 --arg=buf:%t.in:%t.out --arg=u32:40
// RUN: od -An -tu4 %t.out | FileCheck %s

// CHECK: 40 41
ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel visible @k(%out: i64, %first: i32) {
    %tid = ptx.sreg "tid.x" : i32
    %value = ptx.add "u32" %tid, %first : (i32, i32) -> i32
    %base = ptx.mad "wide.u32" %tid, 4, %out : (i32, i64) -> i64
    %at = ptx.address %base : i64 -> !ptx.addr<global>
    ptx.st "global.u32" %at, %value : (!ptx.addr<global>, i32)
    ptx.end
  }
}
