target triple = "nvptx64-nvidia-cuda"

define i32 @overwrite(ptr %p) {
  store i32 1, ptr %p
  call void asm sideeffect "st.u32 [$0], 2;", "l"(ptr %p)
  %seen = load i32, ptr %p
  ret i32 %seen
}
