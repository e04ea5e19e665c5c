@question = private constant [11 x i8] c"__CUDA_FTZ\00"

declare i32 @__nvvm_reflect(ptr)

define i32 @flushes() {
  %answer = call i32 @__nvvm_reflect(ptr @question)
  ret i32 %answer
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
