//===- Lowering.cpp - Lowering probes through LLVM ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "ptx/Conversion/InlineAsmToPTX/Passes.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Registration.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::conformance;

bool conformance::canLower(const Probe &probe) {
  return probe.platform.version.value_or(ISA::Version::latest()) >=
             ISA::Version(3, 2) &&
         probe.platform.target->number >= 20 &&
         ISA::Instruction::resolve(probe.spelling)->opcode != ISA::Opcode::Ret;
}

static void addGuards(ptx::ModuleOp module) {
  bool isGuarded = true;
  module.walk([&](InstructionOpInterface op) {
    if ((isGuarded = !isGuarded)) {
      OpBuilder builder(op);
      InstructionParts parts(op);
      parts.guard = Guard::IfTrue;
      parts.predicate =
          UndefOp::create(builder, op.getLoc(), builder.getI1Type());
      parts.create(builder, op.getLoc());
      op.erase();
    }
  });
}

/// The probes leave their guarded destinations undefined. Any other warning
/// means that the checker and the lowering disagree.
static bool isComplaint(Diagnostic &diagnostic) {
  return diagnostic.getSeverity() == DiagnosticSeverity::Error ||
         (diagnostic.getSeverity() == DiagnosticSeverity::Warning &&
          StringRef(diagnostic.str()).contains("LLVM") &&
          !StringRef(diagnostic.str()).contains("only under a guard"));
}

/// Gives LLVM's PTX, or nothing but a complaint. `remarks` says for each probe
/// why it is not raised.
static std::string lower(const Batch &batch, bool raises,
                         std::string &complaint, Verdicts &remarks) {
  DialectRegistry registry;
  registerPTX(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (isComplaint(diagnostic))
      complaint = diagnostic.str();
    if (!StringRef(diagnostic.str()).starts_with(notRaised))
      return;
    auto loc = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    std::optional<size_t> probe =
        loc ? batch.getProbeAt(loc.getLine()) : std::nullopt;
    (probe ? remarks[*probe] : complaint) = diagnostic.str();
  });
  OwningOpRef<mlir::ModuleOp> module =
      importPTX(batch.text, "probes", &context);
  if (!module)
    return "";
  addGuards(*module->getOps<ptx::ModuleOp>().begin());
  PassManager passes(&context);
  passes.addPass(createConvertPTXToNVVM());
  if (raises) {
    passes.addPass(createPTXCheckAsm());
    passes.addPass(createPTXRaiseAsm());
    passes.addPass(createConvertPTXToNVVM());
  }
  if (failed(passes.run(*module)))
    return "";

  // Nothing uses the results, so LLVM would drop most statements.
  module->walk([](LLVM::InlineAsmOp statement) {
    statement.setHasSideEffects(true);
    statement->removeAttr(PTXDialect::MemoryAttrHelper::getNameStr());
  });
  std::string lowered;
  llvm::raw_string_ostream os(lowered);
  (void)compile(*module, os, {CompileOptions::Output::PTX, /*optLevel=*/0, ""});
  return lowered;
}

static llvm::Error judge(StringRef ptxas, ArrayRef<const Probe *> probes,
                         bool generateCode, bool raises,
                         MutableArrayRef<std::string> verdicts) {
  std::string complaint;
  Verdicts remarks(probes.size());
  std::string lowered =
      lower(Batch(probes, generateCode), raises, complaint, remarks);
  size_t position = 0;
  for (const Probe *probe : probes) {
    // A copy needs no assembly.
    if (!complaint.empty() ||
        ISA::Instruction::resolve(probe->spelling)->opcode == ISA::Opcode::Mov)
      continue;
    position = lowered.find(probe->spelling, position + 1);
    if (position == std::string::npos)
      complaint = "the instruction is lost";
  }
  if (complaint.empty()) {
    llvm::Expected<std::string> log = runPtxas(
        ptxas, lowered, *probes.front()->platform.target, generateCode);
    if (!log)
      return log.takeError();
    complaint = StringRef(*log).split('\n').first.rsplit(": ").second.trim();
    if (complaint.empty())
      complaint = *log;
  }
  if (!complaint.empty())
    remarks.front() = complaint;
  if (complaint.empty() || probes.size() == 1) {
    llvm::copy(remarks, verdicts.begin());
    return llvm::Error::success();
  }
  size_t half = probes.size() / 2;
  if (llvm::Error error =
          judge(ptxas, probes.take_front(half), generateCode, raises, verdicts))
    return error;
  return judge(ptxas, probes.drop_front(half), generateCode, raises,
               verdicts.drop_front(half));
}

llvm::Expected<Verdicts>
conformance::askLowering(StringRef ptxas, ArrayRef<const Probe *> probes,
                         bool generateCode, bool raises) {
  Verdicts verdicts(probes.size());
  if (!probes.empty())
    if (llvm::Error error =
            judge(ptxas, probes, generateCode, raises, verdicts))
      return error;
  return verdicts;
}
