//===- Directives.td - Directives and language features -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

/// A directive between a function's parameters and its body.
class FunctionDirective<string text, int most, string since> {
  string name = text;
  string availability = since;
  string removal = "";
  /// It takes from one to this many arguments, or none if this is 0.
  int maxArguments = most;
  bit onKernels = true;
  bit onFunctions = false;
  bit takesIntegers = true;
  bit takesStrings = false;
  int minValue = 1;
  int maxValue = 0xffffffff;
  bit endsWithSemicolon = false;
  /// Directives that may not, or that must, stand on the same function.
  list<string> excludes = [];
  list<string> requires = [];
}

defvar AnyNumber = 0xffff;

def : FunctionDirective<"maxnreg", 1, "1.3">;
def : FunctionDirective<"maxntid", 3, "1.3">;
let excludes = ["maxntid"] in
def : FunctionDirective<"reqntid", 3, "2.1">;
def : FunctionDirective<"minnctapersm", 1, "2.0">;
let removal = "2.1" in
def : FunctionDirective<"maxnctapersm", 1, "1.3">;
def : FunctionDirective<"minperctamemory", 1, "9.4 sm_80">;
def : FunctionDirective<"reqnctapercluster", 3, "7.8 sm_90">;
def : FunctionDirective<"explicitcluster", 0, "7.8 sm_90">;
let excludes = ["reqnctapercluster"], minValue = 0 in
def : FunctionDirective<"maxclusterrank", 1, "7.8 sm_90">;
let requires = ["reqntid", "reqnctapercluster"] in
def : FunctionDirective<"blocksareclusters", 0, "9.0 sm_90">;
let takesIntegers = false, takesStrings = true, endsWithSemicolon = true in
def : FunctionDirective<"pragma", AnyNumber, "2.0">;

let onFunctions = true, minValue = 0 in {
  // The manual says 9.3.
  let takesStrings = true, maxValue = 10 in
  def : FunctionDirective<"language", AnyNumber, "9.2">;
  let onKernels = false in {
    def : FunctionDirective<"noreturn", 0, "6.4 sm_30">;
    def : FunctionDirective<"abi_preserve", 1, "9.0 sm_80">;
    def : FunctionDirective<"abi_preserve_control", 1, "9.0 sm_80">;
  }
}

/// A string of `.pragma` that ptxas knows by its start. `where` is an
/// ISA::Pragma::Scope.
class Pragma<string text, string where, string since> {
  string name = text;
  string scope = where;
  string availability = since;
}

def : Pragma<"nounroll", "Anywhere", "2.0">;
def : Pragma<"used_bytes_mask", "Body", "8.3 sm_50">;
// The manual says 9.0.
def : Pragma<"enable_smem_spilling", "KernelBody", "8.7 sm_75">;
def : Pragma<"frequency", "Body", "9.0">;
// The manual allows it in kernels only.
def : Pragma<"mma_throughput", "Body", "9.3">;

/// A part of the language, other than an instruction, that not every platform
/// has. Each becomes a case of ISA::Feature. Where ptxas takes a feature
/// earlier than the manual says, the row follows ptxas.
class Feature<string text, string since, string until = ""> {
  string subject = text;
  string availability = since;
  string removal = until;
}

def AddressSizeDirective : Feature<"'.address_size'", "2.3">;
def AliasDirective : Feature<"'.alias'", "6.3 sm_30">;
def BranchTargetsDirective : Feature<"'.branchtargets'", "6.0 sm_30">;
def CallTargetsDirective : Feature<"'.calltargets'", "2.1 sm_20">;
def CallPrototypeDirective : Feature<"'.callprototype'", "2.1 sm_20">;
def PragmaDirective : Feature<"'.pragma'", "2.0">;
def SectionDirective : Feature<"'.section'", "2.0">;
def WeakLinkage : Feature<"'.weak'", "3.1">;
def CommonLinkage : Feature<"'.common'", "5.0">;
def ManagedAttribute : Feature<"'.managed'", "4.0 sm_30">;
def UnifiedAttribute : Feature<"'.unified'", "8.0 sm_90">;
def PointerAttribute : Feature<"'.ptr'", "2.2">;
def DebugOption : Feature<"the target option 'debug'", "3.0">;
def TextureModeOption : Feature<"a texturing mode", "1.5">;
def MapF64Option
    : Feature<"the target option 'map_f64_to_f32'", "1.0", "1.0 sm_13">;
def HandleTypes : Feature<"a texture, sampler or surface type", "1.5">;
def WideRegisters : Feature<"the type '.b128'", "8.3 sm_70">;
def TextureSpace : Feature<"the '.tex' state space", "1.0", "1.5">;
def ConstantBanks : Feature<"a constant bank", "1.5", "2.2">;
def ModuleScopeRegisters
    : Feature<"'.reg' or '.local' at module scope", "1.0", "3.0">;
def KernelParameterList : Feature<"a kernel parameter list", "1.4">;
def LargeParameters
    : Feature<"a kernel with over 4352 bytes of parameters", "8.1 sm_70">;
def FunctionParamSpace
    : Feature<"a '.param' parameter of a function", "2.0 sm_20">;
def UnsizedParameter : Feature<"an array parameter without size", "6.0 sm_30">;
def GenericInitializer : Feature<"'generic()'", "3.1">;
def MaskedAddress : Feature<"a masked address", "7.1">;
def MaskedInteger : Feature<"a masked integer", "7.2">;
def KernelAddress : Feature<"taking a kernel's address", "3.1 sm_35">;
def FileTimestamp : Feature<"a timestamp in '.file'", "3.2">;
def InlinedLocation : Feature<"'inlined_at'", "7.2">;
def IntermediateSource : Feature<"intermediate source information", "9.4">;
def SectionLabel : Feature<"a label inside a section", "7.0">;
def SectionHalfWord : Feature<"'.b16' in a section", "2.0">;
def SectionLabelOffset : Feature<"a label with an offset", "3.2">;
def SectionLabelDifference : Feature<"a difference of labels", "7.5">;
def SectionNegativeNumber : Feature<"a negative number in a section", "7.5">;

/// A member that the initializer of a texture, sampler or surface may set.
def HandleFields {
  list<string> names = [
    "width", "height", "depth", "channel_data_type", "channel_order",
    "normalized_coords", "force_unnormalized_coords", "filter_mode",
    "addr_mode_0", "addr_mode_1", "addr_mode_2", "array_size",
    "num_mipmap_levels", "num_samples", "memory_layout"
  ];
  list<string> values = [
    "nearest", "linear", "wrap", "mirror", "clamp_ogl", "clamp_to_edge",
    "clamp_to_border"
  ];
}
