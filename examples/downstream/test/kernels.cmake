# Runs the kernels that the two programs print, and compares what they write.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The words are the file's bytes, in hexadecimal.
function(expect file)
  file(READ ${file} actual HEX)
  string(JOIN "" expected ${ARGN})
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${file} holds ${actual} instead of ${expected}")
  endif()
  file(REMOVE ${file})
endfunction()

# 2x^2 + 3x + 5 from 0 to 4. The last element stays as it is.
set(values 05000000 0a000000 13000000 20000000 31000000 00000000)
set(launch --grid=2 --block=4 --arg=zeros:24:values --arg=u32:5)
run(${POLYNOMIAL} 2 3 5 OUTPUT_FILE polynomial.ptx)
run(${PTX_RUN} polynomial.ptx ${launch})
expect(values ${values})

run(${COUNT_STORES} polynomial.ptx OUTPUT_FILE counted.ptx)
run(${PTX_RUN} counted.ptx ${launch} --arg=zeros:4:count)
expect(values ${values})
expect(count 05000000)

# The comments in stores.ptx add up to 21.
run(${COUNT_STORES} ${CMAKE_CURRENT_LIST_DIR}/stores.ptx OUTPUT_FILE counted.ptx)
run(${PTX_RUN} counted.ptx --block=4 --arg=zeros:16:values --arg=zeros:4:count)
expect(values 01000000 02000000 03000000 04000000)
expect(count 15000000)
