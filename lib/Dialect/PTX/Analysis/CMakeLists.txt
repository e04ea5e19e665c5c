ptx_add_library(MLIRPTXAnalysis
  AccessSize.cpp
  AddressAliasAnalysis.cpp
  AsyncAnalysis.cpp
  AsyncFlow.cpp
  LiveBlocks.cpp
  RegisterLiveness.cpp
  RegisterUses.cpp
  SourcePositions.cpp

  LINK_LIBS
  MLIRAnalysis
  MLIRPTXDialect
)

# With libstdc++ 12, clang warns about the inside of the `std::stable_sort` that
# llvm::IntervalTree calls.
set_source_files_properties(RegisterLiveness.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-deprecated-declarations)
