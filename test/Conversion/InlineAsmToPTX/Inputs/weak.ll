source_filename = "weak.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@unused = internal addrspace(1) global i32 7, !note !0

define internal i32 @peek(ptr readnone %flag) #0 {
  %seen = call i32 asm "ld.acquire.gpu.u32 $0, [$1];", "=r,l"(ptr %flag) #1, !srcloc !1
  ret i32 %seen
}

define internal i32 @swap(i32 %x) #2 {
  %y = call i32 asm sideeffect "shfl.sync.bfly.b32 $0, $1, 1, 31, -1;", "=r,r"(i32 %x)
  ret i32 %y
}

define ptx_kernel void @spin(ptr %flag) #2 {
entry:
  br label %loop

loop:
  %seen = call i32 @peek(ptr %flag)
  %done = icmp ne i32 %seen, 0
  br i1 %done, label %exit, label %loop

exit:
  %other = call i32 @swap(i32 %seen)
  %old = call i32 asm "atom.add.u32 $0, [$1], $2;", "=r,l,r,~{memory}"(ptr %flag, i32 %other)
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"() #3
  store i32 %lane, ptr %flag, align 4, !note !0
  ret void
}

attributes #0 = { nosync memory(none) "target-cpu"="sm_80" "target-features"="+ptx80" }
attributes #1 = { nounwind memory(none) }
attributes #2 = { "target-cpu"="sm_80" "target-features"="+ptx80" }
attributes #3 = { convergent nounwind memory(none) }

!own = !{!0}

!0 = !{!"kept"}
!1 = !{i64 42}
