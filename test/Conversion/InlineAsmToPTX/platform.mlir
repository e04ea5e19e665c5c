// RUN: not ptx-opt %s --ptx-check-asm --emit=none 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not ptx-opt %s --ptx-check-asm=target=sm_75 --emit=none 2>&1 | FileCheck %s --check-prefixes=CHECK,OPTION
// RUN: not ptx-opt %s --ptx-check-asm=target=sm_7 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}}'sm_7'

llvm.func @stated() attributes {target_cpu = "sm_70"} {
  // CHECK: :[[#@LINE+1]]:3: error: {{.*}}sm_80{{.*}}sm_70
  llvm.inline_asm has_side_effects "cp.async.commit_group;", "" : () -> ()
  llvm.return
}

llvm.func @unstated() {
  // OPTION: :[[#@LINE+1]]:3: error: {{.*}}sm_80{{.*}}sm_75
  llvm.inline_asm has_side_effects "cp.async.commit_group;", "" : () -> ()
  llvm.return
}
