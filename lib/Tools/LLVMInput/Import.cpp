//===- Import.cpp - Reading and importing LLVM IR -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/LLVMInput.h"

#include "Input.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/LLVMIRToNVVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"
#include "ptx/Dialect/PTX/IR/NVVMTarget.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#if PTX_HAS_IR_PLACES
#include "llvm/AsmParser/AsmParserContext.h"
#endif

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::llvm_input;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// IR does not state its version, so newer IR cannot be told from invalid IR.
static void reportUnreadable(Location loc, StringRef why) {
  emitError(loc) << "this LLVM IR is invalid, or too new for the LLVM "
                 << LLVM_VERSION_MAJOR << " that reads it: " << why.rtrim();
}

namespace {
/// Parses LLVM IR, and keeps the places of its instructions if LLVM tells them.
struct IRParser {
#if PTX_HAS_IR_PLACES
  auto parse(llvm::MemoryBufferRef buffer, llvm::LLVMContext &context) {
    return llvm::parseIR(buffer, problem, context, {}, &places);
  }
  LocationAttr findPlace(const llvm::CallInst &call, StringAttr file) const {
    std::optional<llvm::FileLocRange> range =
        places.getInstructionLocation(&call);
    if (!range)
      return {};
    return FileLineColLoc::get(file, range->Start.Line + 1,
                               range->Start.Col + 1);
  }

  llvm::AsmParserContext places;
#else
  auto parse(llvm::MemoryBufferRef buffer, llvm::LLVMContext &context) {
    return llvm::parseIR(buffer, problem, context);
  }
  LocationAttr findPlace(const llvm::CallInst &, StringAttr) const {
    return {};
  }
#endif

  llvm::SMDiagnostic problem;
};
} // namespace

static Location getLoc(const llvm::CallInst &call, StringRef fileName,
                       const IRParser &parser, MLIRContext *context) {
  if (const llvm::DILocation *source = call.getDebugLoc().get();
      source && source->getLine() > 0) {
    SmallString<128> path(source->getFilename());
    compat::make_absolute(source->getDirectory(), path);
    return FileLineColLoc::get(context, path, source->getLine(),
                               source->getColumn());
  }
  if (LocationAttr place =
          parser.findPlace(call, StringAttr::get(context, fileName)))
    return place;
  return NameLoc::get(StringAttr::get(
      context, fileName + ": @" + call.getFunction()->getName()));
}

std::optional<Input> Input::read(llvm::MemoryBufferRef buffer,
                                 llvm::LLVMContext &llvmContext,
                                 MLIRContext *context) {
  context->loadDialect<DLTIDialect, LLVM::LLVMDialect, PTXDialect>();
  StringRef fileName = buffer.getBufferIdentifier();
  Location start = FileLineColLoc::get(context, fileName, 0, 0);
  IRParser parser;
  Input input;
  input.module = parser.parse(buffer, llvmContext);
  if (!input.module) {
    const llvm::SMDiagnostic &problem = parser.problem;
    reportUnreadable(problem.getLineNo() <= 0
                         ? start
                         : FileLineColLoc::get(context, fileName,
                                               problem.getLineNo(),
                                               problem.getColumnNo() + 1),
                     problem.getMessage());
    return std::nullopt;
  }
  std::string why;
  if (llvm::raw_string_ostream os(why);
      llvm::verifyModule(*input.module, &os)) {
    reportUnreadable(start, why);
    return std::nullopt;
  }
  if (const llvm::Triple &triple = input.module->getTargetTriple();
      !triple.empty() && triple.getArch() != llvm::Triple::nvptx64) {
    emitError(start) << "this LLVM IR is for '" << triple.str()
                     << "', not for 'nvptx64'; clang writes that of the device "
                        "with '--cuda-device-only'";
    return std::nullopt;
  }

  for (llvm::Function &function : *input.module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = dyn_cast<llvm::CallInst>(&instruction);
          call && call->isInlineAsm())
        input.statements.push_back(
            {call, getLoc(*call, fileName, parser, context)});
  return input;
}

CallEffects::CallEffects(const llvm::CallInst &call)
    : isConvergent(call.isConvergent()) {
  if (call.doesNotAccessMemory())
    memory = "none";
  else if (call.onlyAccessesInaccessibleMemory())
    memory = "inaccessible";
  else if (call.onlyReadsMemory())
    memory = "read";
  // For LLVM a memory clobber is enough, but MLIR looks only at side effects.
  const auto *assembly = cast<llvm::InlineAsm>(call.getCalledOperand());
  hasSideEffects = assembly->hasSideEffects() ||
                   (assembly->getConstraintString().contains("~{memory}") &&
                    memory != "none");
}

void CallEffects::applyTo(LLVM::InlineAsmOp op) const {
  op.setHasSideEffects(hasSideEffects);
  if (isConvergent)
    markConvergent(op);
  if (!memory.empty())
    op->setDiscardableAttr(PTXDialect::MemoryAttrHelper::getNameStr(),
                           StringAttr::get(op.getContext(), memory));
}

//===----------------------------------------------------------------------===//
// Importing
//===----------------------------------------------------------------------===//

/// The value of an attribute, if all definitions that have it agree.
static StringRef getCommonValue(const llvm::Module &module,
                                StringRef attribute) {
  StringRef common;
  for (const llvm::Function &function : module) {
    StringRef value = function.getFnAttribute(attribute).getValueAsString();
    if (function.isDeclaration() || value.empty())
      continue;
    if (!common.empty() && common != value)
      return "";
    common = value;
  }
  return common;
}

static NamedAttrList getPlatformAttributes(const llvm::Module &module,
                                           MLIRContext *context) {
  NamedAttrList attributes;
  const ISA::Target *target =
      ISA::Target::lookup(getCommonValue(module, "target-cpu"));
  if (target)
    attributes.set(PTXDialect::TargetAttrHelper::getNameStr(),
                   StringAttr::get(context, target->name));
  if (std::optional<ISA::Version> version =
          getStatedVersion(getCommonValue(module, "target-features"), target))
    attributes.set(PTXDialect::VersionAttrHelper::getNameStr(),
                   StringAttr::get(context, version->str()));
  return attributes;
}

/// Whether a value of the type holds a pointer that is shorter in this module
/// than in the code that `compile` generates.
static bool holdsShortPointer(llvm::Type *type,
                              const llvm::DataLayout &layout) {
  if (type->isPointerTy())
    return layout.getPointerTypeSizeInBits(type) < 64 &&
           getStateSpace(type->getPointerAddressSpace()) !=
               ISA::StateSpace::Tensor;
  return llvm::any_of(type->subtypes(), [&](llvm::Type *part) {
    return holdsShortPointer(part, layout);
  });
}

/// The size of a pointer matters only where it is in memory.
static LogicalResult checkStoredPointers(const llvm::Module &module,
                                         Location loc) {
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (llvm::Type *type = instruction.getAccessType();
          type && holdsShortPointer(type, module.getDataLayout()))
        return emitError(loc)
               << "'" << function.getName()
               << "' keeps a pointer of 32 bits in memory, and the lowering "
                  "has only pointers of 64; compile it without short pointers";
  return success();
}

/// MLIR warns of each alignment of vectors, and NVPTX's layout always has some.
static void dropVectorAlignments(llvm::Module &module) {
  auto kept = llvm::to_vector(llvm::split(module.getDataLayoutStr(), '-'));
  llvm::erase_if(kept, [](StringRef part) { return part.starts_with("v"); });
  module.setDataLayout(llvm::join(kept, "-"));
}

namespace {
/// What MLIR's importer would lose of a call of assembly.
struct SavedStatement {
  std::string text;
  CallEffects effects;
  Location loc;
};
} // namespace

/// The importer does not say which op a call becomes. So each statement goes
/// through it with its number in place of its text.
static std::vector<SavedStatement> numberStatements(Input &input) {
  std::vector<SavedStatement> saved;
  for (auto [call, loc] : input.statements) {
    auto *assembly = cast<llvm::InlineAsm>(call->getCalledOperand());
    CallEffects effects(*call);
    // Lowered again, `ptx.memory` would let LLVM drop this volatile statement.
    if (assembly->hasSideEffects() && effects.memory != "inaccessible" &&
        !call->willReturn())
      effects.memory = "";
    call->setCalledOperand(llvm::InlineAsm::get(
        assembly->getFunctionType(), std::to_string(saved.size()),
        assembly->getConstraintString(), assembly->hasSideEffects(),
        assembly->isAlignStack(), assembly->getDialect()));
    saved.push_back({assembly->getAsmString().str(), effects, loc});
  }
  return saved;
}

OwningOpRef<mlir::ModuleOp> ptx::importLLVMIR(llvm::MemoryBufferRef buffer,
                                              MLIRContext *context) {
  llvm::LLVMContext llvmContext;
  std::optional<Input> input = Input::read(buffer, llvmContext, context);
  if (!input ||
      failed(checkStoredPointers(
          *input->module,
          FileLineColLoc::get(context, buffer.getBufferIdentifier(), 0, 0))))
    return nullptr;
  dropVectorAlignments(*input->module);
  std::vector<SavedStatement> saved = numberStatements(*input);
  NamedAttrList attributes = getPlatformAttributes(*input->module, context);
  if (StringRef text = input->module->getModuleInlineAsm();
      !compat::translatesModuleAsm && !text.empty()) {
    attributes.set(compat::moduleAsmAttrName,
                   Builder(context).getStrArrayAttr(text));
    attributes.set(compat::moduleAsmMarkName, UnitAttr::get(context));
  }

  registerLLVMDialectImport(*context);
  registerNVVMDialectImport(*context);
  context->loadDialect<NVVM::NVVMDialect>();
  OwningOpRef<mlir::ModuleOp> module = translateLLVMIRToModule(
      std::move(input->module), context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (!module)
    return nullptr;
  for (NamedAttribute attribute : attributes)
    (*module)->setDiscardableAttr(attribute.getName(), attribute.getValue());
  module->walk([&](LLVM::InlineAsmOp op) {
    size_t number = 0;
    op.getAsmString().getAsInteger(10, number);
    op.setAsmString(saved[number].text);
    saved[number].effects.applyTo(op);
    if (isa<UnknownLoc>(op.getLoc()))
      op->setLoc(saved[number].loc);
  });
  if (failed(verify(*module)))
    return nullptr;
  return module;
}
