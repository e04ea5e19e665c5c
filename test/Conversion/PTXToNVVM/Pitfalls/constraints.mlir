// Import checks the type of each register, as ptxas does.
// RUN: %lower %s | %optimize | %compile | ptx-opt --import-ptx --emit=none
// RUN: %lower %s | sed -E '/st.global.b128/s/"l,q/"r,q/' | %optimize | %compile \
// RUN:   | not ptx-opt --import-ptx 2>&1 | FileCheck %s --check-prefix=NARROWED
// RUN: %lower %s | sed -E 's/.reg .b8/.reg .b16/' | %optimize | %compile \
// RUN:   | not ptx-opt --import-ptx 2>&1 | FileCheck %s --check-prefix=BYTE

// NARROWED: error: {{.*}} 64 bits
// BYTE: error: {{.*}}e2m1x2
llvm.func @types(%at: !llvm.ptr<1>, %p: i1, %wide: i128, %h: f16, %b: bf16, %pair: vector<2xf16>) {
  ptx.st "global.b128" %at, %wide : (!llvm.ptr<1>, i128)
  %0 = ptx.cvt "f32.f16" %h : (f16) -> f32
  %1 = ptx.cvt "f32.bf16" %b : (bf16) -> f32
  %2 = ptx.cvt "rn.satfinite.e2m1x2.f32" %0, %1 : (f32, f32) -> i8
  ptx.st "global.u8" %at, %2 if %p : (!llvm.ptr<1>, i8, i1)
  %3 = ptx.neg "f16x2" %pair : (vector<2xf16>) -> vector<2xf16>
  ptx.st "global.b32" %at, %3 : (!llvm.ptr<1>, vector<2xf16>)
  llvm.return
}
