ptx_add_stand_in(PTXCudaDriver
  Errors.cpp

  NAME cuda
  SOVERSION 1
  EXPORTS cu*
  HEADERS cuda.h cudaTypedefs.h
)
