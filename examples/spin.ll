; Waits for a flag, with a load that LLVM may take out of the loop.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @spin(ptr %flag) "target-cpu"="sm_80" {
entry:
  br label %loop

loop:
  %seen = call i32 asm "ld.acquire.gpu.u32 $0, [$1];", "=r,l"(ptr %flag)
  %done = icmp ne i32 %seen, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
