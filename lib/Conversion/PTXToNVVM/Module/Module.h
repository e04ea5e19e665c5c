//===- Module.h - Lowering a whole ptx.module -------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This replaces all that has no pattern: the module, its symbols, control flow,
// calls and variables. Instructions in value form are left, in `llvm.func`s.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_MODULE_MODULE_H
#define PTX_LIB_CONVERSION_PTXTONVVM_MODULE_MODULE_H

#include "../Bits.h"
#include "../InlineAsm.h"
#include "../Parts.h"
#include "../Refusals.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ptx {

/// Replaces a module by a builtin one, or moves its contents to the builtin
/// module that holds nothing else.
LogicalResult lowerModule(ptx::ModuleOp module);

namespace lowering {

/// What the steps share. The old module stays until all are done.
struct ModuleState {
  explicit ModuleState(ptx::ModuleOp module)
      : module(module), symbols(module), builder(module.getContext()) {}

  ptx::ModuleOp module;
  SymbolTable symbols;
  /// At the end of the new module.
  OpBuilder builder;
  DenseMap<StringAttr, StringAttr> aliasees;

  /// The variables that only the module's assembly declares.
  DenseSet<StringAttr> textual;
  SmallVector<Attribute> assembly;
  /// The symbols without linkage that LLVM must leave as they are, such as
  /// those that the host can name.
  SmallVector<Operation *> kept;
  bool forbidsUnrolling = false;
  /// The device functions whose callers are not all in view.
  DenseSet<StringAttr> exposed;

  /// By function: the `.local` variables of module scope that it uses, each
  /// with the `ptx.var` that stands for it there.
  DenseMap<StringAttr, SmallVector<std::pair<StringAttr, Value>>>
      threadVariables;
  /// By such a variable: the memory of those `ptx.var` ops.
  llvm::MapVector<StringAttr, SmallVector<LLVM::AllocaOp>> threadMemory;
};

LLVM::Linkage getLLVMLinkage(std::optional<Linkage> linkage);
LLVM::LLVMPointerType
getPointerType(MLIRContext *context,
               ISA::StateSpace space = ISA::StateSpace::Generic);

// In Globals.cpp.

/// Moves the variables that outlive a call to module scope.
void hoistVariables(ModuleState &state);
LogicalResult lowerGlobals(ModuleState &state);

// In ThreadVariables.cpp.

/// Whether the op declares a `.reg` or `.local` variable at module scope.
bool isThreadVariable(Operation *op);
/// Gives each function its own copy of each such variable that it uses.
LogicalResult localizeThreadVariables(ModuleState &state);
/// After lowering, replaces a callee's copies by pointers to its caller's.
LogicalResult passThreadVariables(ModuleState &state,
                                  ArrayRef<LLVM::LLVMFuncOp> functions);

// In Prototypes.cpp.

/// Finds the functions that have linkage or an alias, or whose address is
/// taken.
void findExposedFunctions(ModuleState &state);
/// States the prototype of an exposed function if LLVM would write another, and
/// fails if that cannot be mended. `lowered` is null for an alias.
LogicalResult keepPrototype(ModuleState &state, FuncOp function,
                            LLVM::LLVMFuncOp lowered);
/// These do what `keepPrototype` does, for an indirect call. The call must
/// directly follow the mark, and go to the address that the mark returns.
LogicalResult checkIndirectCall(CallOp call, const Signature &callee);
Value markPrototype(OpBuilder &builder, Location loc, Value address,
                    const Signature &callee);

// In Functions.cpp.

/// Whether LLVM passes a parameter of this type as an array.
bool isAggregate(Type type);
/// The type that LLVM passes a parameter of a function as.
Type getPassedType(Type type);
LLVM::LLVMFunctionType getFunctionType(const Signature &signature);
/// The attributes that keep LLVM from choosing other alignments for the
/// arguments. Null if there is no need.
ArrayAttr getArgumentAlignments(const Signature &signature);
/// Fails if `user` has a signature that LLVM cannot express.
LogicalResult checkSignature(Operation *user, const Signature &signature);
/// Creates the new function, and moves the body there as it is.
FailureOr<LLVM::LLVMFuncOp> lowerFunction(ModuleState &state,
                                          FunctionOpInterface function);
/// Lowers the bodies of the new functions, in parallel.
LogicalResult lowerBodies(ModuleState &state,
                          ArrayRef<LLVM::LLVMFuncOp> functions);

// In Frame.cpp and References.cpp.

/// The parameters and local variables of one function.
class Frame {
public:
  /// Gives the body of `function` the arguments of LLVM.
  Frame(LLVM::LLVMFuncOp function, const Signature &signature);

  /// The memory of a `.param` or `.local` variable.
  Value getMemory(Value variable);
  /// The return parameter, if it is a variable.
  Value getReturnVariable() const { return returnVariable; }

  /// Rewrites `op` so that it has no indexing, and no variables but symbols.
  LogicalResult lowerOperands(InstructionOpInterface op);
  void eraseVariables();

private:
  /// `variable[index]+offset`, where the offset is in bytes.
  struct Reference {
    Value variable, index;
    int64_t offset = 0;
  };
  static std::optional<Reference> getReference(InstructionOpInterface op,
                                               unsigned at);
  Value getScaledIndex(OpBuilder &builder, Location loc,
                       const Reference &reference);
  Value getAddress(OpBuilder &builder, Location loc, const Reference &reference,
                   ISA::StateSpace space);
  Value load(OpBuilder &builder, Location loc, const Reference &reference,
             unsigned bitWidth);
  std::pair<Value, unsigned> getPointer(OpBuilder &builder, Location loc,
                                        const Reference &reference);
  void lowerAccess(InstructionOpInterface op, const ISA::Binding &binding,
                   Reference reference);

  LLVM::LLVMFuncOp function;
  Value returnVariable;
  /// The arguments that input parameters in `.param` arrive as.
  DenseMap<Value, Value> arguments;
  /// The parameters that a function may change through their address.
  DenseSet<Value> addressed;
  DenseMap<Value, Value> memory;
};

// In Terms.cpp.

/// Truncates or extends the bits of a value.
Value resize(OpBuilder &builder, Location loc, Value value, unsigned bitWidth,
             bool isSigned = false);

/// A term that is a scalar source, as an integer with the bits of `type`.
Value evaluateTerm(OpBuilder &builder, InstructionOpInterface op,
                   ISA::Term term, ISA::DataType type);

// In ControlFlow.cpp.

/// Lowers calls and terminators.
LogicalResult lowerControlFlow(const ModuleState &state,
                               LLVM::LLVMFuncOp function, Frame &frame);
/// Lowers the `ptx.pragma` ops of a function whose control flow is lowered.
void lowerPragmas(LLVM::LLVMFuncOp function, bool forbidsUnrolling);
constexpr StringLiteral noUnrollPragma = "nounroll";

// In Regions.cpp.

/// Turns `scf` and `affine` control flow into blocks, in each function that has
/// calls, variables or registers inside it.
LogicalResult flattenRegions(ptx::ModuleOp module);

/// Takes fragments apart, and gives the values of `ptx` ops and of their blocks
/// types that LLVM has. Other dialects' ops get casts.
void useLLVMTypes(FunctionOpInterface function);

// In LineInfo.cpp.

/// Turns the `ptx.loc` ops of the functions into the locations of their ops.
void lowerPositions(ptx::ModuleOp module, ArrayRef<LLVM::LLVMFuncOp> functions);

} // namespace lowering
} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_MODULE_MODULE_H
