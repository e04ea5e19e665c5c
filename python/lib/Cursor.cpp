//===- Cursor.cpp - Building instructions, labels and markers -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using ValueHandles = std::vector<ValueHandle>;

static Cursor makeCursor(const StateRef &state, std::optional<OpHandle> anchor,
                         bool isRegisterForm) {
  MLIRContext *context = &state->context;
  Cursor cursor{state, std::move(anchor),
                PTXBuilder(UnknownLoc::get(context), OpBuilder(context))};
  cursor.builder.setRegisterForm(isRegisterForm);
  return cursor;
}

static Cursor beside(const OpHandle &handle, bool isAfter) {
  Access access(handle.state);
  Operation *op = access.get(handle);
  Operation *anchor = isAfter ? op->getNextNode() : op;
  if (!anchor)
    access.fail(op->getLoc(), "nothing can follow a branch or return in its "
                              "block; build before the next instruction");
  return makeCursor(handle.state, access.track(anchor),
                    !handle.state->isValueForm);
}

static Cursor atEndOf(const StateRef &state, const std::string &name) {
  Access access(state);
  for (Region &body : access.lookup(name)->getRegions())
    for (Block &block : llvm::reverse(body))
      if (!block.empty())
        return makeCursor(state, access.track(&block.back()),
                          /*isRegisterForm=*/true);
  raise("VerificationError", "'" + name + "' has no body");
}

static std::pair<OpHandle, ValueHandles>
emit(Cursor &cursor, const std::string &spelling,
     const std::vector<nb::tuple> &destinations,
     const std::vector<nb::tuple> &sources,
     const std::optional<ValueHandle> &guard, bool isInverted,
     const ValueHandles &implicit, const ValueHandles &oldValues) {
  Access access(cursor.state);
  PTXBuilder &builder = cursor.enter(access);
  InstructionBuilder instruction = builder(spelling);
  OperandReader reader(access, builder);
  const ISA::Instruction *known = ISA::Instruction::resolve(spelling);
  reader.isCall = known && known->opcode == ISA::Opcode::Call;

  for (const nb::tuple &destination : destinations)
    instruction.into(reader.read(destination));
  if (guard && isInverted)
    instruction.unless(access.get(*guard));
  else if (guard)
    instruction.when(access.get(*guard));
  for (const ValueHandle &value : implicit)
    instruction.with(access.get(value));
  for (const ValueHandle &value : oldValues)
    instruction.otherwise(access.get(value));
  Built built = instruction.create(llvm::map_to_vector(
      sources, [&](const nb::tuple &source) { return reader.read(source); }));

  Operation *op = access.checked(built.getOp());
  if (auto branch = dyn_cast<BrxIdxOp>(op); branch && !reader.table.empty())
    branch.setTable(reader.table);
  ValueHandles values;
  for (Value value : built.getValues())
    values.push_back(access.track(value));
  return {access.track(op), values};
}

static BlockHandle createLabel(Cursor &cursor) {
  Access access(cursor.state);
  return access.track(access.checked(cursor.enter(access).label()));
}

static void placeLabel(Cursor &cursor, const BlockHandle &label,
                       const std::string &name) {
  Access access(cursor.state);
  PTXBuilder &builder = cursor.enter(access);
  Block *block = access.get(label);
  // The name is checked first, so that a bad one changes nothing.
  LabelOp named = name.empty()
                      ? nullptr
                      : access.checked(builder.createChecked<LabelOp>(name));
  if (named)
    named->remove();
  LogicalResult result = builder.place(block);
  if (named && succeeded(result))
    builder.insert(named);
  else if (named)
    named->erase();
  access.check(result);
}

/// Erases a label that was neither placed nor used. Gives false if it was used
/// but not placed.
static bool finishLabel(Cursor &cursor, const BlockHandle &label) {
  Access access(cursor.state);
  if (access->live.lookup(label.owner) != label.serial)
    return true;
  Block *block = access.get(label);
  if (!block->empty() || !block->use_empty())
    return !block->empty();
  access->invalidate();
  access->live.erase(block);
  block->erase();
  return true;
}

/// Binds a method that makes one op, from the arguments that `make` takes.
template <typename... Args, typename Make>
static void bindMarker(nb::class_<Cursor> &cursor, const char *name,
                       Make make) {
  cursor.def(name, [make](Cursor &self, const Args &...args) {
    Access access(self.state);
    access.checked(make(self.enter(access), args...));
  });
}

static ArrayAttr getStrings(Builder &builder, ArrayRef<std::string> strings) {
  return builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(strings));
}

static void bindMarkers(nb::class_<Cursor> &cursor) {
  using Strings = std::vector<std::string>;
  using Number = std::optional<int64_t>;
  bindMarker<>(cursor, "begin_scope",
               [](PTXBuilder &b) { return b.createChecked<ScopeBeginOp>(); });
  bindMarker<>(cursor, "end_scope",
               [](PTXBuilder &b) { return b.createChecked<ScopeEndOp>(); });
  bindMarker<Strings>(cursor, "pragma", [](PTXBuilder &b, auto &strings) {
    return b.createChecked<PragmaOp>(getStrings(b, strings));
  });
  bindMarker<std::string, Strings>(
      cursor, "branch_targets", [](PTXBuilder &b, auto &name, auto &labels) {
        return b.createChecked<BranchTargetsOp>(name, getStrings(b, labels));
      });
  bindMarker<std::string, std::string>(
      cursor, "alias", [](PTXBuilder &b, auto &alias, auto &aliasee) {
        return b.createChecked<AliasOp>(alias, aliasee);
      });
  bindMarker<std::vector<int64_t>>(
      cursor, "loc", [](PTXBuilder &b, auto &position) {
        return b.createChecked<LocOp>(b.getDenseI64ArrayAttr(position), nullptr,
                                      nullptr, nullptr);
      });
  bindMarker<int64_t, std::string, Number, Number>(
      cursor, "file",
      [](PTXBuilder &b, int64_t index, auto &path, Number time, Number size) {
        auto number = [&](Number value) {
          return value ? b.getI64IntegerAttr(*value) : nullptr;
        };
        return b.createChecked<FileOp>(number(index), b.getStringAttr(path),
                                       number(time), number(size));
      });
}

void python::bindCursor(nb::class_<Cursor> &cursor) {
  cursor.def_static("beside", beside)
      .def_static("at_end_of", atEndOf)
      .def_static("in_module",
                  [](const StateRef &state) {
                    Access access(state);
                    return makeCursor(state, std::nullopt, true);
                  })
      .def("locate",
           [](Cursor &self, const nb::bytes &file, unsigned line) {
             Access access(self.state);
             self.builder.setLoc(
                 FileLineColLoc::get(&access->context, getText(file), line, 0));
           })
      .def("emit", emit)
      .def("sreg",
           [](Cursor &self, const std::string &name) {
             Access access(self.state);
             return access.track(access.checked(self.enter(access).sreg(name)));
           })
      .def("label", createLabel)
      .def("place", placeLabel)
      .def("finish_label", finishLabel);
  bindMarkers(cursor);
}
