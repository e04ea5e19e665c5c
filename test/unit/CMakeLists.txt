# lit runs each program whose name ends in "Tests".
function(ptx_add_unit_tests name)
  ptx_add_tool(${name} ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

ptx_add_unit_tests(ISATests
  ISA/CheckTest.cpp
  ISA/DescribeTest.cpp
  ISA/InstructionTest.cpp

  LINK_LIBS
  PTXISA
)

ptx_add_unit_tests(DialectTests
  Dialect/BuilderTest.cpp
  Dialect/InstructionTest.cpp

  LINK_LIBS
  MLIRPTXDialect
)

set(pattern_includes ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
set(LLVM_TARGET_DEFINITIONS Dialect/TestPatterns.td)
mlir_tablegen(TestPatterns.drr.inc -gen-rewriters EXTRA_INCLUDES ${pattern_includes})
add_public_tablegen_target(PTXTestDRRIncGen)
list(TRANSFORM pattern_includes PREPEND -I)
add_custom_command(OUTPUT TestPatterns.pdll.inc
  COMMAND mlir-pdll -x=cpp ${pattern_includes}
    ${CMAKE_CURRENT_SOURCE_DIR}/Dialect/TestPatterns.pdll -o TestPatterns.pdll.inc
  DEPENDS Dialect/TestPatterns.pdll
    ${PROJECT_SOURCE_DIR}/include/ptx/Dialect/PTX/IR/Patterns.pdll
  VERBATIM)

ptx_add_unit_tests(PatternTests
  Dialect/AccessorsTest.cpp
  Dialect/EditTest.cpp
  Dialect/PatternTest.cpp
  TestPatterns.pdll.inc

  LINK_LIBS
  MLIRParser
  MLIRPTXDialect
  MLIRTransformUtils
)
add_dependencies(PatternTests PTXTestDRRIncGen)
target_include_directories(PatternTests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

ptx_add_unit_tests(CompositeTests
  Dialect/CompositeOpsTest.cpp

  LINK_LIBS
  MLIRParser
  MLIRPTXInterpreter
  MLIRPTXTransforms
  MLIRTransformUtils
)

ptx_add_unit_tests(AnalysisTests
  Dialect/AliasTest.cpp
  Dialect/RangesTest.cpp

  LINK_LIBS
  MLIRFuncDialect
  MLIRParser
  MLIRPTXAnalysis
)

ptx_add_unit_tests(TargetTests
  Target/LexerTest.cpp
  Target/RoundTripTest.cpp

  LINK_LIBS
  MLIRPTXTarget
)

ptx_add_unit_tests(TensorLayoutTests
  Interpreter/TensorLayoutsTest.cpp

  LINK_LIBS
  PTXMachine
)
target_include_directories(TensorLayoutTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Interpreter)

ptx_add_unit_tests(InterpreterTests
  Interpreter/DeviceTest.cpp
  Interpreter/KernelTest.cpp
  Interpreter/TextureTest.cpp
  Semantics/AlgebraTest.cpp
  Semantics/ArithmeticTest.cpp
  Semantics/RowKernelsTest.cpp

  LINK_LIBS
  MLIRPTXInterpreter
  MLIRPTXTarget
)

ptx_add_unit_tests(MatrixTests
  Interpreter/MatrixLayoutsTest.cpp
  Semantics/TensorCoreTest.cpp

  LINK_LIBS
  PTXSemantics
)
target_include_directories(MatrixTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Interpreter)

ptx_add_unit_tests(TensorCopyTests
  Interpreter/TensorBoxTest.cpp
  Interpreter/TensorMapTest.cpp

  LINK_LIBS
  PTXMachine
)
target_include_directories(TensorCopyTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Interpreter)
