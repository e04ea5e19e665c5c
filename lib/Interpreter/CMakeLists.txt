# Runs decoded kernels. Nothing in it sees MLIR.
ptx_add_library(PTXMachine
  Arguments.cpp
  Chip.cpp
  Device.cpp
  Fault.cpp
  Launch.cpp
  Program.cpp
  Check/Checker.cpp
  Check/DeviceCheck.cpp
  Check/Finding.cpp
  Check/Reporter.cpp
  Instructions/Addressing.cpp
  Instructions/AsyncCopies.cpp
  Instructions/Atomics.cpp
  Instructions/Barriers.cpp
  Instructions/Bulk/AsyncStores.cpp
  Instructions/Bulk/Copies.cpp
  Instructions/Bulk/LaunchControl.cpp
  Instructions/Bulk/Multimem.cpp
  Instructions/Bulk/TensorBox.cpp
  Instructions/Bulk/TensorCopies.cpp
  Instructions/Bulk/TensorMapEdits.cpp
  Instructions/Bulk/TensorRequest.cpp
  Instructions/Bulk/Transfer.cpp
  Instructions/Collectives.cpp
  Instructions/Computations.cpp
  Instructions/Control.cpp
  Instructions/Instructions.cpp
  Instructions/LoadsAndStores.cpp
  Instructions/Matrices.cpp
  Instructions/Mbarriers.cpp
  Instructions/SpecialRegisters.cpp
  Instructions/SupportTable.cpp
  Instructions/SystemCalls.cpp
  Instructions/Tcgen05/Allocation.cpp
  Instructions/Tcgen05/Copies.cpp
  Instructions/Tcgen05/Layouts.cpp
  Instructions/Tcgen05/Mma.cpp
  Instructions/Tcgen05/PendingMma.cpp
  Instructions/Tcgen05/Tcgen05.cpp
  Instructions/Tcgen05/Transfers.cpp
  Instructions/Wgmma/Products.cpp
  Instructions/Wgmma/SharedMatrix.cpp
  Instructions/Wgmma/Wgmma.cpp
  Memory/Access.cpp
  Memory/GlobalMemory.cpp
  Memory/RegisterFile.cpp
  Observe/Profiler.cpp
  Observe/Tracer.cpp
  Schedule/AsyncQueue.cpp
  Schedule/Cluster.cpp
  Schedule/Deadlock.cpp
  Schedule/Grid.cpp
  Schedule/Mbarrier.cpp
  Schedule/Rendezvous.cpp
  Schedule/SpinDetector.cpp
  Schedule/Threads.cpp
  Schedule/Warp.cpp
  TensorMap/Encoding.cpp
  TensorMap/TensorMap.cpp

  LINK_LIBS
  PTXSemantics
)
target_include_directories(PTXMachine PRIVATE .)
# Results are exact only if each operation rounds where the source says so.
target_compile_options(PTXMachine PRIVATE -ffp-contract=off -fno-fast-math)

ptx_add_library(MLIRPTXInterpreter
  Load/BlockOrder.cpp
  Load/DescribeOperands.cpp
  Load/EmitFault.cpp
  Load/Kernel.cpp
  Load/Kernels.cpp
  Load/LoadFunction.cpp
  Load/LoadKernel.cpp
  Load/LoadOperands.cpp
  Load/LoadedModule.cpp
  Load/ModuleLayout.cpp

  LINK_LIBS
  MLIRPTXTransforms
  PTXMachine
)
target_include_directories(MLIRPTXInterpreter PRIVATE .)
