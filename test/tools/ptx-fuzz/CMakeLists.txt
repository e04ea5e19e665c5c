set(MLIRPTX_SANITIZERS "" CACHE STRING
  "Sanitizers for the libraries: 'fuzzer,address,undefined' or 'thread'")

ptx_llvm_libraries(llvm_libraries FuzzerCLI)

ptx_add_tool(ptx-fuzz
  InlineAsm.cpp
  MutateBytecode.cpp
  Options.cpp
  Targets.cpp
  ptx-fuzz.cpp

  LINK_LIBS
  MLIRBytecodeWriter
  MLIRFuncDialect
  MLIRPTXInlineAsm
  MLIRPTXInterpreter
  MLIRPTXTools
  MLIRPTXTransforms
  PTXRunMain
  ${llvm_libraries}
)
if(TARGET PTXRuntimeImage)
  set(runtime_libraries PTXRuntimeImage)
  target_sources(ptx-fuzz PRIVATE Images.cpp)
  target_link_libraries(ptx-fuzz PRIVATE PTXRuntimeImage)
  set_source_files_properties(ptx-fuzz.cpp PROPERTIES COMPILE_DEFINITIONS MLIRPTX_HAS_RUNTIME)
endif()

if(NOT MLIRPTX_SANITIZERS)
  return()
endif()

if(MLIRPTX_SANITIZERS MATCHES "fuzzer")
  target_compile_definitions(ptx-fuzz PRIVATE MLIRPTX_HAS_LIBFUZZER)
  target_link_options(ptx-fuzz PRIVATE -fsanitize=fuzzer)
endif()

string(REPLACE "fuzzer" "fuzzer-no-link" sanitizers ${MLIRPTX_SANITIZERS})
target_link_options(PTXISA INTERFACE -fsanitize=${sanitizers})
set(options -O1 -UNDEBUG -fsanitize=${sanitizers} -fno-sanitize-recover=all)

foreach(library MLIRPTXDialect MLIRPTXExecution MLIRPTXInlineAsm MLIRPTXInterpreter
                MLIRPTXTarget MLIRPTXTools MLIRPTXToNVVM MLIRPTXTransforms PTXISA PTXMachine
                PTXRunMain PTXSemantics ${runtime_libraries})
  get_target_property(directory ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  # It holds only generated code, and would take as long as all the rest.
  list(REMOVE_ITEM sources InstructionOps.cpp)
  list(TRANSFORM sources PREPEND ${directory}/)
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${library}
    APPEND PROPERTY COMPILE_OPTIONS ${options})
endforeach()
