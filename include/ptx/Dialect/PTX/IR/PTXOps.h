//===- PTXOps.h - The ops that the table does not make --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXOPS_H
#define PTX_DIALECT_PTX_IR_PTXOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

template <typename ConcreteType>
class Checked : public OpTrait::TraitBase<ConcreteType, Checked> {
public:
  static LogicalResult verifyTrait(Operation *op) { return verifyOp(op); }
};

/// The text of a function, in which markers take a place.
struct TextResource : SideEffects::Resource::Base<TextResource> {
  StringRef getName() final { return "ptx.text"; }
};

namespace detail {
LogicalResult verifySymbolUses(Operation *op, SymbolTableCollection &tables);
} // namespace detail

} // namespace mlir::ptx

// Downstream conversion patterns call `getBase()` on the adaptor of
// `ptx.address`, but ODS cannot add a method to an adaptor. So this macro
// appends that method to the generated `getBaseAndIndices()`.
#define getBaseAndIndices()                                                    \
  getBaseAndIndices() { return getODSOperands(0); }                            \
  template <typename = void>                                                   \
  auto getBase() {                                                             \
    auto all = getODSOperands(0);                                              \
    return all.empty() ? std::decay_t<decltype(all[0])>() : all[0];            \
  }                                                                            \
  auto getOperandGroup()
#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/PTXOps.h.inc"
#undef getBaseAndIndices

namespace mlir::ptx {

/// A parameter or return parameter.
struct Parameter {
  Type type;
  /// Empty if it has none.
  StringRef name;
  bool isResult = false;
  PointerAttr pointer;
  /// If 2 or 4, this value and those after it are one vector register.
  unsigned lanes = 1;
};

/// What a function, kernel, forward declaration or call prototype declares.
struct Signature {
  /// Empty if `op` is none of those.
  static std::optional<Signature> of(Operation *op);

  StringAttr name;
  bool isKernel = false;
  std::optional<Linkage> linkage;
  DenseI64ArrayAttr unified;
  /// The return parameters come first. Those that are values are results of the
  /// function type; all others are its inputs.
  SmallVector<Parameter> parameters;
  SmallVector<DirectiveAttr> directives;

  ArrayRef<Parameter> getResults() const {
    return ArrayRef(parameters).take_while([](const Parameter &parameter) {
      return parameter.isResult;
    });
  }
  ArrayRef<Parameter> getInputs() const {
    return ArrayRef(parameters).drop_front(getResults().size());
  }
  bool hasDirective(StringRef directive) const;

  /// The attributes that ops keep the parameters and directives in.
  FunctionType getFunctionType() const;
  ArrayAttr getArgAttrs() const;
  ArrayAttr getResAttrs() const;
  ArrayAttr getDirectivesAttr() const;
  LinkageAttr getLinkageAttr() const {
    return linkage ? LinkageAttr::get(name.getContext(), *linkage) : nullptr;
  }
};

/// What `ptx.reg`, `ptx.var`, `ptx.global` or `ptx.forward_global` declares.
struct Storage {
  /// Empty if `op` is none of those.
  static std::optional<Storage> of(Operation *op);

  StringAttr name;
  /// A RegisterType or VariableType.
  Type type;
  std::optional<Linkage> linkage;
  Attribute initializer;
  bool managed = false;
  DenseI64ArrayAttr unified;
  IntegerAttr bank;
};

/// A function without linkage takes that of its `ptx.forward_func`.
std::optional<Linkage> getEffectiveLinkage(FuncOp function);

/// The successors of a branch when its guard holds, and the one, or null, when
/// it fails.
SuccessorRange getTakenSuccessors(Operation *terminator);
Block *getUntakenSuccessor(Operation *terminator);

/// The operands that a terminator of the dialect gives to each successor. One
/// call costs what one `getSuccessorOperands` does.
SmallVector<OperandRange, 2> getAllSuccessorOperands(Operation *terminator);

/// The functions that a call may reach, as far as it names them.
SmallVector<StringAttr, 1>
getCallees(CallOp call, function_ref<Operation *(StringAttr)> lookup);

/// The signature of a verified call's callee or prototype.
std::optional<Signature>
getCalleeSignature(CallOp call, function_ref<Operation *(StringAttr)> lookup);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_PTXOPS_H
