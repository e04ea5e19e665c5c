//===- ISA.td - The table of the PTX instruction set ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_ISA_TD
#define PTX_ISA_ISA_TD

include "ptx/ISA/Table/Schema.td"
include "ptx/ISA/Table/Types.td"
include "ptx/ISA/Table/Targets.td"
include "ptx/ISA/Table/Modifiers.td"
include "ptx/ISA/Table/SpecialRegisters.td"
include "ptx/ISA/Table/Directives.td"

// In the order of the manual.
include "ptx/ISA/Table/Instructions/Integer.td"
include "ptx/ISA/Table/Instructions/ExtendedPrecision.td"
include "ptx/ISA/Table/Instructions/FloatingPoint.td"
include "ptx/ISA/Table/Instructions/HalfPrecision.td"
include "ptx/ISA/Table/Instructions/MixedPrecision.td"
include "ptx/ISA/Table/Instructions/AlternateFormats.td"
include "ptx/ISA/Table/Instructions/Comparison.td"
include "ptx/ISA/Table/Instructions/Logic.td"
include "ptx/ISA/Table/Instructions/Move.td"
include "ptx/ISA/Table/Instructions/Memory.td"
include "ptx/ISA/Table/Instructions/Multimem.td"
include "ptx/ISA/Table/Instructions/Conversion.td"
include "ptx/ISA/Table/Instructions/AsyncCopy.td"
include "ptx/ISA/Table/Instructions/TensorCopy.td"
include "ptx/ISA/Table/Instructions/Fabric.td"
include "ptx/ISA/Table/Instructions/Texture.td"
include "ptx/ISA/Table/Instructions/Surface.td"
include "ptx/ISA/Table/Instructions/ControlFlow.td"
include "ptx/ISA/Table/Instructions/Barrier.td"
include "ptx/ISA/Table/Instructions/Atomic.td"
include "ptx/ISA/Table/Instructions/Warp.td"
include "ptx/ISA/Table/Instructions/MBarrier.td"
include "ptx/ISA/Table/Instructions/Wmma.td"
include "ptx/ISA/Table/Instructions/Mma.td"
include "ptx/ISA/Table/Instructions/Wgmma.td"
include "ptx/ISA/Table/Instructions/Tcgen05.td"
include "ptx/ISA/Table/Instructions/Stack.td"
include "ptx/ISA/Table/Instructions/Video.td"
include "ptx/ISA/Table/Instructions/Miscellaneous.td"

include "ptx/ISA/Table/Sections.td"

#endif // PTX_ISA_ISA_TD
