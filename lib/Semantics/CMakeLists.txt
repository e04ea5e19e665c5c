ptx_add_library(PTXSemantics
  Arithmetic.cpp
  Bits.cpp
  Comparison.cpp
  Conversion.cpp
  Float.cpp
  FloatRowKernels.cpp
  Integer.cpp
  IntegerRowKernels.cpp
  MixedPrecision.cpp
  ModifierReader.cpp
  Numbers.cpp
  RowKernels.cpp
  TensorCore/Emulation.cpp
  TensorCore/FloatProducts.cpp
  TensorCore/IntegerProducts.cpp
  TensorCore/TensorCore.cpp
  Video.cpp

  LINK_LIBS
  PTXISA
)
ptx_precompile_headers(PTXSemantics Decoders.h)

# Results are exact only if each operation rounds where the source says so.
target_compile_options(PTXSemantics PRIVATE -ffp-contract=off -fno-fast-math)

# Functions that take wide vectors are always inlined, so they have no ABI.
set_source_files_properties(
  TensorCore/Emulation.cpp
  TensorCore/FloatProducts.cpp
  TensorCore/IntegerProducts.cpp
  PROPERTIES COMPILE_OPTIONS -Wno-psabi)
