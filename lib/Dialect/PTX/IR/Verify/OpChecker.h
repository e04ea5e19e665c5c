//===- OpChecker.h - Applying the rules of PTX to one op ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_OPCHECKER_H
#define PTX_LIB_DIALECT_PTX_IR_OPCHECKER_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/ISA/Descriptors.h"

namespace mlir::ptx {
class MaskedLoadOp;
class Tcgen05InstructionDescriptorOp;

/// The type's text in quotes, as diagnostics print it.
std::string quote(Type type);

/// An op's operands and results as the ISA library sees them.
struct OperandInfos {
  OperandInfos(Operation *op, SyntaxAttr syntax);
  ISA::OperandList getList() const { return {terms, inputs, results}; }

  ArrayRef<ISA::Term> terms;
  SmallVector<ISA::ValueInfo, 8> inputs, results;
};

/// The `arg_attrs` or `res_attrs` for these dictionaries, any of which may be
/// null; null if all are empty.
ArrayAttr getParameterAttrs(MLIRContext *context,
                            ArrayRef<DictionaryAttr> attrs);

/// The attribute of a terminator that counts the operands of each successor.
constexpr StringLiteral successorSizesName = "successor_sizes";

/// Null unless the op has that attribute.
DenseI32ArrayAttr getSuccessorSizes(Operation *op);

/// That attribute for these sizes; null where it may be left out.
DenseI32ArrayAttr makeSuccessorSizes(MLIRContext *context,
                                     ArrayRef<int32_t> sizes);

/// Checks that a call pairs up with its callee as MLIR's analyses expect.
ISA::MaybeFault checkPairing(CallOp call, Operation *callee);

/// Checks that the op has the operands, guard and results that `syntax` needs.
ISA::MaybeFault checkOperandCounts(Operation *op, SyntaxAttr syntax);

/// Whether all in the module is of this dialect, and would pass the checks that
/// MLIR makes of a symbol table. Emits nothing.
bool hasOnlyValidSymbols(ptx::ModuleOp module);

/// The shared binding of an op that `InstructionOpInterface::check` accepts on
/// this platform; null for any other.
const ISA::Binding *findAvailableBinding(InstructionOpInterface op,
                                         const ISA::Platform &platform);

/// Keeps the first rule that an op breaks. It can also collect what the op
/// needs of a platform, so that checking and inference cannot disagree.
class OpChecker {
public:
  OpChecker(const ISA::Platform &platform, ISA::Support *support)
      : platform(platform), support(support) {}

  void check(Operation *op);

  ISA::MaybeFault fault;
  /// Stored MLIR may hold a pragma that its module cannot have, and must still
  /// open. So the verifier leaves pragmas to import, export, inference and
  /// retargeting.
  bool checksPragmas = true;
  /// Whether to look among the context's bindings first, and to add to them.
  bool sharesBindings = false;

private:
  /// Returns `holds`.
  bool require(bool holds, const Twine &message) {
    if (!holds && !fault)
      fault.emplace(message);
    return holds;
  }
  void require(ISA::Feature feature, bool isUsed = true);
  void require(const ISA::Availability &availability, const Twine &subject);

  void checkName(StringRef name);
  void checkString(StringRef text);
  void checkPragma(StringRef text, bool isInBody);
  void checkTarget(StringRef name);

  // In CheckStatements.cpp.
  void checkInstruction(InstructionOpInterface op);
  void checkParameterUses(InstructionOpInterface op,
                          const ISA::Binding &binding);
  void checkSuccessors(Operation *op);
  void checkPassedAddresses(Operation *op);
  void checkReturn(Operation *op, TypeRange returned);
  void checkSpecialRegister(Operation *user,
                            const ISA::SpecialRegister &special);
  void checkOp(ptx::ModuleOp op);
  void checkOp(RegOp op);
  void checkOp(AddressOp op);
  void checkMemRefAddress(AddressOp op);
  void checkOp(SregOp op);
  void checkOp(UnknownOp op);
  void checkOp(FileOp op);
  void checkOp(LocOp op);
  void checkOp(IntermediateSourceOp op);
  void checkOp(SectionOp op);
  void checkOp(DataOp op);
  void checkOp(DataRefOp op);

  // In CheckDeclarations.cpp.
  void checkType(Type type, StringRef name);
  void checkAllocatable(Type type);
  void checkLinkage(std::optional<Linkage> linkage, DenseI64ArrayAttr unified);
  void checkStorage(Operation *op, const Storage &storage);
  void checkInitializer(Operation *op, VariableType type, Attribute value,
                        unsigned depth);
  void checkInitialValue(Operation *op, VariableType type, Attribute value);
  void checkSignature(Operation *op, const Signature &signature);
  void checkParameter(const Signature &signature, const Parameter &parameter);
  void checkDirective(const Signature &signature, DirectiveAttr attribute);

  // In CompositeOps.cpp.
  void checkComposite(Operation *op);
  void checkOp(MaskedLoadOp op);
  void checkLimbs(TypeRange lhs, TypeRange rhs, TypeRange results,
                  size_t numResults, StringRef spelling, unsigned numSources);
  void checkElementAccess(ISA::Opcode opcode, Type base, Type value,
                          std::optional<Type> narrow);
  /// An instruction that the op expands to must be valid on the platform.
  void requireInstruction(const ISA::Match &match,
                          const ISA::OperandList &operands);
  void requireInstruction(StringRef spelling, TypeRange results,
                          TypeRange inputs);

  // In DescriptorOps.cpp.
  void checkMatrixDescriptor(Operation *op, const ISA::MatrixLayout &layout,
                             ISA::DescriptorFamily family);
  void checkOp(Tcgen05InstructionDescriptorOp op);

  const ISA::Platform &platform;
  ISA::Support *support;
};

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_IR_OPCHECKER_H
