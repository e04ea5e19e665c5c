//===- Samples.cpp - The PTX that a foreign op stands for -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Samples.h"

#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "ptx/Conversion/PTXToNVVM/BackEnd.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Support/AsmConstraints.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::ptx;

static constexpr StringLiteral unknownVersion = "99.0";
static constexpr StringLiteral unknownTarget = "sm_990";

static std::string writeKernel(const Twine &directives, const Twine &body) {
  return (".version " + unknownVersion + "\n.target " + unknownTarget +
          "\n.address_size 64\n.entry sample() " + directives + " {\n" + body +
          "\n}\n")
      .str();
}

//===----------------------------------------------------------------------===//
// Assembly
//===----------------------------------------------------------------------===//

/// The type that LLVM gives the register. Empty for an immediate.
static StringRef getRegisterType(StringRef constraint) {
  return llvm::StringSwitch<StringRef>(constraint)
      .Case("b", "pred")
      .Case("c", "b16")
      .Case("h", "b16")
      .Case("r", "b32")
      .Case("f", "b32")
      .Case("l", "b64")
      .Case("N", "b64")
      .Case("d", "b64")
      .Case("q", "b128")
      .Default("");
}

/// Declares a register for each operand that needs one, and gives the text that
/// stands for each operand.
static SmallVector<std::string> declareOperands(LLVM::InlineAsmOp op,
                                                raw_ostream &os) {
  SmallVector<std::string> operands;
  ValueRange inputs = op.getOperands();
  for (const auto &constraint : parseAsmConstraints(op.getConstraints())) {
    if (constraint.Type == llvm::InlineAsm::isClobber)
      continue;
    APInt constant;
    if (constraint.hasArg() && !inputs.empty()) {
      (void)matchPattern(inputs.front(), m_ConstantInt(&constant));
      inputs = inputs.drop_front();
    }
    StringRef code =
        constraint.Codes.empty() ? StringRef() : constraint.Codes.front();
    std::string text;
    if (unsigned tied; !code.getAsInteger(10, tied) && tied < operands.size()) {
      text = operands[tied];
    } else if (StringRef type = getRegisterType(code); !type.empty()) {
      text = "%operand_" + std::to_string(operands.size());
      os << ".reg ." << type << ' ' << text << ";\n";
    } else {
      text = llvm::toString(constant, 10, constant.getBitWidth() > 1);
    }
    operands.push_back(std::move(text));
  }
  return operands;
}

std::string lowering::writeAssemblySample(LLVM::InlineAsmOp op) {
  std::string sample;
  llvm::raw_string_ostream os(sample);
  SmallVector<std::string> operands = declareOperands(op, os);
  for (StringRef rest = op.getAsmString(); !rest.empty();) {
    os << rest.split('$').first;
    rest = rest.split('$').second;
    bool hasBraces = rest.consume_front("{");
    if (unsigned index; !rest.consumeInteger(10, index))
      os << (index < operands.size() ? operands[index] : "");
    else if (rest.consume_front("$"))
      os << '$';
    if (hasBraces)
      rest = rest.split('}').second;
  }
  return writeKernel("", sample);
}

//===----------------------------------------------------------------------===//
// LLVM's own ops
//===----------------------------------------------------------------------===//

/// For an older target, LLVM would leave these directives out without a word.
static StringRef getClusterDirectives(LLVM::LLVMFuncOp function) {
  using NVVM::NVVMDialect;
  if (function->hasAttr(compat::blocksAreClustersAttrName))
    return ".reqntid 1 .reqnctapercluster 1 .blocksareclusters";
  if (function->hasAttr(NVVMDialect::getClusterDimAttrName()))
    return ".reqnctapercluster 1";
  if (function->hasAttr(NVVMDialect::getClusterMaxBlocksAttrName()))
    return ".maxclusterrank 1";
  return "";
}

static bool isClusterPointer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() ==
                        getAddressSpace(ISA::StateSpace::SharedCluster);
}

/// A statement that is available wherever LLVM can write the op.
static StringRef getStatement(Operation *op) {
  if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    return matchPattern(alloca.getArraySize(), m_Constant())
               ? ""
               : "alloca.u64 %address, 8;";
  if (!isa<LLVM::AddrSpaceCastOp, LLVM::AtomicCmpXchgOp, LLVM::AtomicRMWOp,
           LLVM::FenceOp, LLVM::LoadOp, LLVM::StoreOp>(op))
    return "";
  if (auto scope = op->getAttrOfType<StringAttr>("syncscope");
      scope && scope == "cluster")
    return "fence.acq_rel.cluster;";
  if (llvm::any_of(op->getOperandTypes(), isClusterPointer) ||
      (isa<LLVM::AddrSpaceCastOp>(op) &&
       isClusterPointer(op->getResult(0).getType())))
    return "cvta.shared::cluster.u64 %address, %address;";
  return "";
}

std::string lowering::writeFeatureSample(Operation *op) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  StringRef text = function ? getClusterDirectives(function) : getStatement(op);
  if (text.empty())
    return "";
  return function ? writeKernel(text, "")
                  : writeKernel("", ".reg .b64 %address;\n" + text);
}

//===----------------------------------------------------------------------===//
// Intrinsics
//===----------------------------------------------------------------------===//

/// Makes a module with one function, which holds a copy of the op, takes its
/// operands other than constant integers, and returns its result.
static OwningOpRef<mlir::ModuleOp> isolate(Operation *op) {
  Location loc = op->getLoc();
  OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(loc);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  Type result = op->getNumResults() == 1
                    ? op->getResult(0).getType()
                    : LLVM::LLVMVoidType::get(op->getContext());
  auto function = LLVM::LLVMFuncOp::create(
      builder, loc, "sample",
      LLVM::LLVMFunctionType::get(result,
                                  llvm::to_vector(op->getOperandTypes())));
  builder.setInsertionPointToEnd(function.addEntryBlock(builder));
  SmallVector<Value> operands(function.getArguments());
  for (auto [operand, original] : llvm::zip_equal(operands, op->getOperands()))
    if (IntegerAttr value; matchPattern(original, m_Constant(&value)))
      operand =
          LLVM::ConstantOp::create(builder, loc, operand.getType(), value);
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  copy->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  LLVM::ReturnOp::create(builder, loc,
                         copy->getNumResults() == 1
                             ? ValueRange(copy->getResults())
                             : ValueRange());
  return module;
}

/// A machine on which LLVM can select the intrinsic. No chip has all
/// of them; the first row that matches its name says where to find it.
static std::unique_ptr<llvm::TargetMachine>
createMachineFor(StringRef intrinsic) {
  static constexpr std::pair<StringLiteral, StringLiteral> homes[] = {
      {R"(^llvm\.nvvm\.wgmma\.)", "sm_90a"},
      {R"(^llvm\.nvvm\.mma\..*(kind|scale))", "sm_120a"},
      {R"(^llvm\.nvvm\.tcgen05\.ld\.red)", "sm_103a"},
      {R"(^llvm\.nvvm\.(shfl\.(up|down|bfly|idx)|vote\.[a-z]+$))", "sm_62"},
      {R"(^llvm\.)", "sm_100a"}};
  for (auto [pattern, chip] : homes)
    if (llvm::Regex(pattern).match(intrinsic))
      return createTargetMachine(ISA::Version::latest(),
                                 *ISA::Target::lookup(chip), /*optLevel=*/0);
  return nullptr;
}

namespace {
/// Compiling the real module reports the same faults, with their places.
struct DiagnosticDropper : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &) override { return true; }
};
} // namespace

std::string lowering::generateSample(Operation *op, std::string &intrinsic) {
  auto isCompatible = [](Type type) { return LLVM::isCompatibleType(type); };
  if (!llvm::all_of(op->getOperandTypes(), isCompatible) ||
      !llvm::all_of(op->getResultTypes(), isCompatible))
    return "";
  OwningOpRef<mlir::ModuleOp> module = isolate(op);
  if (isa<NVVM::BasicPtxBuilderInterface>(op)) {
    RewritePatternSet patterns(op->getContext());
    populateNVVMToLLVMConversionPatterns(patterns);
    walkAndApplyPatterns(*module, std::move(patterns));
    std::string sample;
    module->walk([&](LLVM::InlineAsmOp assembly) {
      sample = writeAssemblySample(assembly);
    });
    if (!sample.empty())
      return sample;
  }

  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<DiagnosticDropper>());
  std::unique_ptr<llvm::Module> translated = translateModuleToLLVMIR(
      *module, context, "sample", /*disableVerification=*/true);
  if (!translated || llvm::verifyModule(*translated))
    return "";
  for (const llvm::Function &function : *translated)
    if (function.isIntrinsic())
      intrinsic = function.getName();
  std::unique_ptr<llvm::TargetMachine> machine = createMachineFor(intrinsic);
  if (!machine)
    return "";
  translated->setTargetTriple(machine->getTargetTriple());
  translated->setDataLayout(machine->createDataLayout());
  std::string sample = generatePTX(*translated, *machine);
  setHeader(sample, ".version", unknownVersion);
  setHeader(sample, ".target", unknownTarget);
  return sample;
}
