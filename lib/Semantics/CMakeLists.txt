ptx_add_library(PTXSemantics
  Arithmetic.cpp
  Bits.cpp
  Comparison.cpp
  Conversion.cpp
  Float.cpp
  Integer.cpp
  MixedPrecision.cpp
  ModifierReader.cpp
  Numbers.cpp
  Video.cpp

  LINK_LIBS
  PTXISA
)

# Results are exact only if each operation rounds where the source says so.
target_compile_options(PTXSemantics PRIVATE -ffp-contract=off -fno-fast-math)
