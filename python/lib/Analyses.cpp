//===- Analyses.cpp - Blocks, uses, liveness and source positions ---------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analyses.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

Analyses &Analyses::of(Access &access) {
  if (!access->analyses)
    access->analyses = std::make_shared<Analyses>();
  return *access->analyses;
}

static FunctionOpInterface getFunctionOf(Operation *op) {
  while (op && !isa<KernelOp, FuncOp>(op))
    op = op->getParentOp();
  assert(op && "handles are of what functions hold");
  return cast<FunctionOpInterface>(op);
}

template <typename T, typename... Args>
static T &getOrMake(std::unique_ptr<T> &slot, Args &&...args) {
  if (!slot)
    slot = std::make_unique<T>(std::forward<Args>(args)...);
  return *slot;
}

Listing &Analyses::getListing(Access &access, Operation *op) {
  FunctionOpInterface function = getFunctionOf(op);
  // A listing takes much memory, however small its function.
  constexpr size_t maxListings = 64;
  if (Cache<Listing> &all = of(access).listings;
      all.size() == maxListings && !all.contains(function))
    all.clear();
  return getOrMake(
      of(access).listings[function], function,
      access->symbolTables->getSymbolTable(function->getParentOp()));
}

const RegisterUses &Analyses::getUses(Access &access, Operation *op) {
  FunctionOpInterface function = getFunctionOf(op);
  return getOrMake(of(access).uses[function], function);
}

const RegisterLiveness &Analyses::getLiveness(Access &access, Operation *op) {
  FunctionOpInterface function = getFunctionOf(op);
  if (!of(access).liveness.contains(function) && !access->isVerified)
    access.check(mlir::verify(function));
  return getOrMake(of(access).liveness[function], function);
}

SourcePositions &Analyses::getPositions(Access &access, Operation *op) {
  auto module = op->getParentOfType<ptx::ModuleOp>();
  return getOrMake(of(access).positions[module], module);
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

/// Labels that are not placed yet are left out.
static std::vector<BlockHandle> getBlocks(const StateRef &state,
                                          const std::string &name) {
  Access access(state);
  std::vector<BlockHandle> handles;
  for (Block &block : access.lookupFunction(name).getFunctionBody())
    if (!block.empty() || block.isEntryBlock())
      handles.push_back(access.track(&block));
  return handles;
}

/// The op, or the one around it, that stands in a block of the function.
static Operation *getOutermost(Operation *op) {
  return getFunctionOf(op).getFunctionBody().findAncestorOpInRegion(*op);
}

static std::vector<OpHandle> getInstructions(const BlockHandle &handle) {
  Access access(handle.state);
  std::vector<OpHandle> handles;
  access.get(handle)->walk([&](InstructionOpInterface op) {
    handles.push_back(access.track(op.getOperation()));
  });
  return handles;
}

static std::vector<BlockHandle> getSuccessors(const BlockHandle &handle) {
  Access access(handle.state);
  SuccessorRange all = access.get(handle)->getSuccessors();
  return trackAll(access, SetVector<Block *>(all.begin(), all.end()));
}

static std::vector<BlockHandle> getPredecessors(const BlockHandle &handle) {
  Access access(handle.state);
  Block *block = access.get(handle);
  const Listing &listing = Analyses::getListing(access, block->getParentOp());
  auto blocks = llvm::to_vector(block->getPredecessors());
  llvm::sort(blocks, [&](Block *first, Block *second) {
    return listing.getNumber(first) < listing.getNumber(second);
  });
  blocks.erase(llvm::unique(blocks), blocks.end());
  return trackAll(access, blocks);
}

//===----------------------------------------------------------------------===//
// Uses and liveness
//===----------------------------------------------------------------------===//

/// The registers and values that it reads, or else writes.
static std::vector<ValueHandle> getAccessed(const OpHandle &handle,
                                            bool areRead) {
  Access access(handle.state);
  auto accesses = RegisterAccesses::of(access.get(handle));
  return trackAll(access, llvm::make_filter_range(areRead ? accesses.reads
                                                          : accesses.writes,
                                                  needsRegister));
}

static std::vector<OpHandle> getAccessors(const ValueHandle &handle,
                                          bool areReaders) {
  Access access(handle.state);
  Value value = access.get(handle);
  const RegisterUses &uses =
      Analyses::getUses(access, value.getParentBlock()->getParentOp());
  return trackAll(access,
                  areReaders ? uses.getReaders(value) : uses.getWriters(value));
}

/// The instructions that name a symbol, in the order of the text.
static std::vector<OpHandle> getSymbolUsers(const StateRef &state,
                                            const std::string &name) {
  Access access(state);
  auto isNamed = [&](Value value) {
    auto symbol = value.getDefiningOp<SymbolOp>();
    return symbol && symbol.getSymbol() == name;
  };
  std::vector<OpHandle> handles;
  access.lookup(name)->getParentOp()->walk([&](Operation *op) {
    auto accesses = RegisterAccesses::of(op);
    auto call = dyn_cast<CallOp>(op);
    if ((call && call.getCallee() == name) ||
        llvm::any_of(accesses.reads, isNamed) ||
        llvm::any_of(accesses.writes, isNamed))
      handles.push_back(access.track(op));
  });
  return handles;
}

static std::vector<ValueHandle> getLiveAtOp(const OpHandle &handle,
                                            bool isAfter) {
  Access access(handle.state);
  Operation *op = access.get(handle);
  if (getOutermost(op) != op)
    access.fail(op->getLoc(),
                "liveness is not known inside the region of '" +
                    op->getParentOp()->getName().getStringRef() + "'",
                "Error");
  const RegisterLiveness &liveness = Analyses::getLiveness(access, op);
  return trackAll(access,
                  isAfter ? liveness.getLiveOut(op) : liveness.getLiveIn(op));
}

static std::vector<ValueHandle> getLiveAtBlock(const BlockHandle &handle,
                                               bool isAfter) {
  Access access(handle.state);
  Block *block = access.get(handle);
  const RegisterLiveness &liveness =
      Analyses::getLiveness(access, block->getParentOp());
  return trackAll(access, isAfter ? liveness.getLiveOut(block)
                                  : liveness.getLiveIn(block));
}

/// A file, line, column and function for the op, then for each call that it is
/// inlined at.
static auto getSourcePositions(const OpHandle &handle) {
  Access access(handle.state);
  Operation *op = access.get(handle);
  std::vector<std::tuple<nb::bytes, int64_t, int64_t, nb::bytes>> chain;
  for (const SourcePosition *at = Analyses::getPositions(access, op).lookup(op);
       at; at = at->inlinedAt)
    chain.emplace_back(toBytes(at->file), at->line, at->column,
                       toBytes(at->function));
  return chain;
}

void python::bindAnalyses(nb::class_<OpHandle> &op,
                          nb::class_<BlockHandle> &block,
                          nb::class_<ValueHandle> &value,
                          nb::class_<State> &state) {
  op.def("accessed", getAccessed)
      .def("live", getLiveAtOp)
      .def("source_positions", getSourcePositions)
      .def("block", [](const OpHandle &self) {
        Access access(self.state);
        return access.track(getOutermost(access.get(self))->getBlock());
      });
  block.def("instructions", getInstructions)
      .def("successors", getSuccessors)
      .def("predecessors", getPredecessors)
      .def("live", getLiveAtBlock);
  value.def("accessors", getAccessors);
  state.def("blocks", getBlocks).def("users", getSymbolUsers);
}
