# Checks that each rewrite happens, and that the kernel computes what it did.

set(original ${CMAKE_CURRENT_LIST_DIR}/rewrites.ptx)
execute_process(COMMAND ${REWRITE} ${original}
  OUTPUT_FILE rewritten.ptx COMMAND_ERROR_IS_FATAL ANY)

file(READ rewritten.ptx text)
foreach(wanted "fma.rn.f32" "ld.global.L2::cache_hint.f32" "rcp.rn.f32")
  if(NOT text MATCHES "@[^ ]+ ${wanted}")
    message(FATAL_ERROR "no guarded ${wanted} in:\n${text}")
  endif()
endforeach()

# The bytes of 2, 8, 7, 2 and of 4, 2, 2, 0.25.
string(JOIN "" expected
  00000040 00000041 0000e040 00000040 00008040 00000040 00000040 0000803e)
foreach(kernel ${original} rewritten.ptx)
  execute_process(COMMAND ${PTX_RUN} ${kernel} --block=2 --arg=zeros:32:numbers
    COMMAND_ERROR_IS_FATAL ANY)
  file(READ numbers actual HEX)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${kernel} writes ${actual} instead of ${expected}")
  endif()
endforeach()
