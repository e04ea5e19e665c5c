//===- count-stores.cpp - A pass that instruments PTX ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `count-stores FILE` prints the file with one more parameter for each kernel:
// the address of a .u32, to which a thread adds 1 whenever it runs an
// instruction that writes to an address in global memory. All other text stays
// as it is. The address goes through a global variable, for the sake of device
// functions, so launches must not overlap.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Diagnostics.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "ptx/Dialect/PTX/IR/Builder.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;
namespace cl = llvm::cl;

/// The address that the instruction writes to, or null. The ISA table says what
/// each operand does, so this covers st, atom, red, bulk copies and the rest.
static AddressOp findWrittenAddress(InstructionOpInterface op) {
  FailureOr<ISA::Binding> binding = op.bind();
  if (failed(binding))
    return nullptr;
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding->operands))
    if (term.kind == ISA::Term::Kind::Input &&
        ISA::writes(operand->spec->memoryAccess))
      return op->getOperand(term.index).getDefiningOp<AddressOp>();
  return nullptr;
}

/// Generic only if the space is not known before the kernel runs.
static StateSpace getSpace(AddressOp address) {
  StateSpace space = address.getType().getSpace();
  if (space != StateSpace::Generic || !address.getBase())
    return space;
  Type base = address.getBase().getType();
  if (auto variable = dyn_cast<VariableType>(base))
    return variable.getSpace();
  // The few instructions that take a short generic address use shared memory.
  bool isShort = ISA::getBitWidth(cast<RegisterType>(base).getDataType()) < 64;
  return isShort ? StateSpace::Shared : space;
}

static void countStore(PTXBuilder &b, InstructionOpInterface op,
                       GlobalOp counterAddress) {
  AddressOp address = findWrittenAddress(op);
  if (!address || !llvm::is_contained({StateSpace::Global, StateSpace::Generic},
                                      getSpace(address)))
    return;
  b.setInsertionPoint(op);
  b.setLoc(op.getLoc());

  PTXBuilder::Operand amount = 1;
  if (getSpace(address) == StateSpace::Generic) {
    PTXBuilder::Operand base = 0;
    if (address.getBase())
      base = address.getBase();
    Value at = b("add.s64")(base, address.getOffset().value_or(0));
    amount = b("selp.u32")(1, 0, b("isspacep.global")(at));
  }
  Value counter = b("ld.global.u64")(b.address(b.symbol(counterAddress)));
  InstructionBuilder add = b("red.global.add.u32");
  if (op.getSyntaxAttr().getGuard() == Guard::IfTrue)
    add.when(op.getGuard());
  if (op.getSyntaxAttr().getGuard() == Guard::IfFalse)
    add.unless(op.getGuard());
  add(b.address(counter), amount);
}

static LogicalResult addCounterParameter(PTXBuilder &b, KernelOp kernel,
                                         GlobalOp counterAddress) {
  unsigned last = kernel.getNumArguments();
  auto type = b.getType<VariableType>(StateSpace::Param, 0, ISA::DataType::U64,
                                      1, ArrayRef<uint64_t>());
  auto name = b.getDictionaryAttr(
      b.getNamedAttr("ptx.name", b.getStringAttr("store_count")));
  if (failed(kernel.insertArgument(last, type, name, kernel.getLoc())))
    return failure();
  if (kernel.isExternal())
    return success();
  b.setInsertionPointToStart(&kernel.front());
  b.setLoc(kernel.getLoc());
  Value generic = b("ld.param.u64")(b.address(kernel.getArgument(last)));
  Value counter = b("cvta.to.global.u64")(generic);
  b("st.global.u64")(b.address(b.symbol(counterAddress)), counter);
  return b.status();
}

namespace {
struct CountStores : PassWrapper<CountStores, OperationPass<ptx::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CountStores)

  void runOnOperation() override {
    ptx::ModuleOp module = getOperation();
    if (module.getAddressSize() != 64) {
      emitError(module.getLoc(), "counting stores needs '.address_size 64'");
      return signalPassFailure();
    }
    SmallVector<InstructionOpInterface> instructions;
    module.walk([&](InstructionOpInterface op) { instructions.push_back(op); });

    PTXBuilder b(module);
    b.setRegisterForm(true);
    b.setInsertionPointToStart(module.getBody());
    Storage storage;
    storage.name = b.getStringAttr("store_count_address");
    storage.type = b.getType<VariableType>(
        StateSpace::Global, 0, ISA::DataType::U64, 1, ArrayRef<uint64_t>());
    GlobalOp counterAddress = b.global(storage);
    if (!counterAddress)
      return signalPassFailure();

    for (InstructionOpInterface op : instructions)
      countStore(b, op, counterAddress);
    for (KernelOp kernel : module.getOps<KernelOp>())
      if (failed(addCounterParameter(b, kernel, counterAddress)))
        return signalPassFailure();
    if (failed(b.status()))
      signalPassFailure();
  }
};
} // namespace

int main(int argc, char **argv) {
  cl::opt<std::string> fileName(cl::Positional, cl::Required,
                                cl::desc("<PTX file>"));
  cl::ParseCommandLineOptions(argc, argv);

  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(fileName, &error);
  if (!file) {
    llvm::errs() << error << '\n';
    return 1;
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), llvm::SMLoc());
  MLIRContext context;
  SourceMgrDiagnosticHandler handler(sources, &context);

  ImportOptions options;
  options.keepLayout = true;
  OwningOpRef<mlir::ModuleOp> module = importPTX(sources, &context, options);
  PassManager passes(&context);
  passes.addNestedPass<ptx::ModuleOp>(std::make_unique<CountStores>());
  return !module || failed(passes.run(*module)) ||
         failed(exportPTX(*module, llvm::outs()));
}
