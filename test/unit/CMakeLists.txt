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

ptx_add_unit_tests(CompositeTests
  Dialect/CompositeOpsTest.cpp

  LINK_LIBS
  MLIRParser
  MLIRPTXInterpreter
  MLIRPTXTransforms
  MLIRTransformUtils
)

ptx_add_unit_tests(TargetTests
  Target/LexerTest.cpp
  Target/RoundTripTest.cpp

  LINK_LIBS
  MLIRPTXTarget
)

ptx_add_unit_tests(InterpreterTests
  Interpreter/KernelTest.cpp
  Semantics/AlgebraTest.cpp
  Semantics/ArithmeticTest.cpp

  LINK_LIBS
  MLIRPTXInterpreter
  MLIRPTXTarget
)
