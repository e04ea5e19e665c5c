//===- ForeignNeeds.cpp - What nvvm ops and assembly need -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The ISA table knows what an instruction needs. So an op of another dialect is
// turned into a sample of PTX, and that is imported.

#include "Samples.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/Regex.h"

#include <mutex>

using namespace mlir;
using namespace mlir::ptx;

using Needs = std::vector<ModuleNeeds::Need>;

static bool isSpecificToPTX(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin().starts_with("llvm.nvvm.");
  return isa<LLVM::InlineAsmOp>(op) || isa<NVVM::NVVMDialect>(op->getDialect());
}

/// Ops with the same key have the same sample.
static Attribute getKey(Operation *op) {
  Builder builder(op);
  SmallVector<Attribute> parts = {
      op->getName().getIdentifier(), op->getAttrDictionary(),
      TypeAttr::get(builder.getFunctionType(op->getOperandTypes(),
                                            op->getResultTypes()))};
  for (Value operand : op->getOperands()) {
    Attribute value = builder.getUnitAttr();
    (void)matchPattern(operand, m_Constant(&value));
    parts.push_back(value);
  }
  return builder.getArrayAttr(parts);
}

/// What the statements of a sample need. Nothing if it is no valid PTX, as when
/// assembly names what other assembly declares.
static Needs readNeeds(StringRef sample, MLIRContext &context) {
  ImportOptions options;
  options.allowUnknown = true;
  options.keepLocations = false;
  OwningOpRef<mlir::ModuleOp> module = importPTX(sample, "", &context, options);
  if (!module)
    return {};
  Needs needs;
  module->walk([&](InstructionOpInterface instruction) {
    StringRef spelling = instruction.getMatch().getSpelling();
    // These pass the operands of the sample's function.
    if (!spelling.starts_with("ld.param") && !spelling.starts_with("st.param"))
      needs.push_back({nullptr, getSupport(instruction), spelling.str()});
  });
  module->walk(
      [&](KernelOp kernel) { needs.push_back({nullptr, getSupport(kernel)}); });
  module->walk([&](SregOp reg) {
    needs.push_back(
        {nullptr, getSupport(reg), ("%" + reg.getName().ltrim('%')).str()});
  });
  return needs;
}

/// LLVM 22 selects these intrinsics only from a later version or chip on than
/// their instructions need. Elsewhere it exits.
static void addNeedsOfLLVM(StringRef intrinsic, Needs &needs) {
  struct Limit {
    StringLiteral pattern;
    ISA::Version version;
    unsigned chip;
  };
  static constexpr Limit limits[] = {
      {R"(^llvm\.nvvm\.f2f16\..*satfinite)", {8, 1}, 80},
      {R"(^llvm\.nvvm\.mbarrier\.arrive\..*scope)", {8, 0}, 90},
      {R"(^llvm\.nvvm\.mma\..*(kind|scale))", {8, 7}, 120},
      {R"(^llvm\.nvvm\.prefetch)", {8, 0}, 90}};
  for (const Limit &limit : limits) {
    if (!llvm::Regex(limit.pattern).match(intrinsic))
      continue;
    ISA::Availability::Alternative from{limit.version, 0, ""};
    for (const ISA::Target &target : ISA::Target::all())
      if (target.number >= limit.chip)
        from.targets |= uint64_t(1) << target.getIndex();
    needs.push_back({nullptr, ISA::Support::all(), intrinsic.str()});
    needs.back().support.keepOnly({from});
  }
}

namespace {
class SampledNeeds : public NeedsInterface {
public:
  using NeedsInterface::NeedsInterface;

  Needs getNeeds(Operation *op) const final {
    std::string sample = lowering::writeFeatureSample(op);
    if (sample.empty() && !isSpecificToPTX(op))
      return {};
    std::scoped_lock lock(mutex);
    auto [entry, isNew] = known.try_emplace(getKey(op));
    if (isNew) {
      std::string intrinsic;
      if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
        sample = lowering::writeAssemblySample(assembly);
      else if (sample.empty())
        sample = lowering::generateSample(op, intrinsic);
      entry->second = readNeeds(sample, getSampleContext());
      addNeedsOfLLVM(intrinsic, entry->second);
    }
    Needs needs = entry->second;
    for (ModuleNeeds::Need &need : needs)
      need.op = op;
    return needs;
  }

private:
  /// A context of their own keeps the samples' diagnostics from the user.
  MLIRContext &getSampleContext() const {
    if (!sampleContext) {
      sampleContext =
          std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
      sampleContext->getDiagEngine().registerHandler([](Diagnostic &) {});
    }
    return *sampleContext;
  }

  mutable std::mutex mutex;
  mutable DenseMap<Attribute, Needs> known;
  mutable std::unique_ptr<MLIRContext> sampleContext;
};
} // namespace

void ptx::registerNVVMNeedsInterface(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *, LLVM::LLVMDialect *dialect) {
    dialect->addInterfaces<SampledNeeds>();
  });
  registry.addExtension(+[](MLIRContext *, NVVM::NVVMDialect *dialect) {
    dialect->addInterfaces<SampledNeeds>();
  });
}
