//===- Composites.cpp - Building composite ops ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Composite ops have only a value form. Among registers, `mov` carries their
// operands and results across.
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Dialect/PTX/IR/CompositeOps.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using ValueHandles = std::vector<ValueHandle>;
using MaybeText = std::optional<std::string>;

namespace {
/// Builds one composite op, and takes its copies away again if it is refused.
class Composer {
public:
  explicit Composer(Cursor &cursor)
      : access(cursor.state), builder(cursor.enter(access)) {}
  ~Composer() {
    for (Operation *helper : llvm::reverse(helpers))
      if (helper->use_empty())
        helper->erase();
  }

  Value read(const ValueHandle &handle);
  Value read(const std::optional<ValueHandle> &handle) {
    return handle ? read(*handle) : Value();
  }
  SmallVector<Value> read(const ValueHandles &handles) {
    return llvm::map_to_vector(
        handles, [&](const ValueHandle &handle) { return read(handle); });
  }
  Type getType(const MaybeText &name) {
    return name ? getValueType(builder.getContext(), getDataType(name))
                : Type();
  }
  ISA::DataType getDataType(const MaybeText &name) {
    return name ? python::getDataType(access, builder.getLoc(), *name)
                : ISA::DataType::None;
  }
  Axis getAxis(StringRef name);
  /// The address and the type of the lanes for `ld` with these modifiers.
  std::pair<Value, Type> prepareLoad(const std::string &modifiers, Value base,
                                     int64_t offset);

  template <typename OpT, typename... Args>
  ValueHandles create(Args &&...args) {
    return write(access.checked(
        builder.createChecked<OpT>(std::forward<Args>(args)...)));
  }

private:
  ValueHandles write(Operation *op);

  Access access;
  PTXBuilder &builder;
  SmallVector<Operation *> helpers;
};
} // namespace

Value Composer::read(const ValueHandle &handle) {
  Value value = access.get(handle);
  if (value.getParentRegion() != builder.getInsertionBlock()->getParent())
    access.fail(builder.getLoc(), "an operand belongs to another function");
  auto type = dyn_cast<RegisterType>(value.getType());
  if (!type || type.getLanes() > 1)
    return value;
  value = createBitcast(builder, builder.getLoc(), value,
                        getValueType(builder.getContext(), type.getDataType()));
  helpers.push_back(value.getDefiningOp());
  return value;
}

ValueHandles Composer::write(Operation *op) {
  ValueHandles results;
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (builder.isRegisterForm())
      result = builder(getCopySpelling(getBitWidth(type))).into(type)(result);
    results.push_back(access.track(access.checked(result)));
  }
  return results;
}

Axis Composer::getAxis(StringRef name) {
  std::optional<Axis> axis = symbolizeAxis(name);
  if (!axis)
    access.fail(builder.getLoc(), "the axis must be 'x', 'y' or 'z'");
  return *axis;
}

std::pair<Value, Type> Composer::prepareLoad(const std::string &modifiers,
                                             Value base, int64_t offset) {
  std::string spelling = "ld." + modifiers;
  const ISA::Instruction &load = *ISA::Instruction::resolve(spelling);
  ISA::Match match(load, load.getChain(spelling));
  if (const ISA::MaybeFault &fault = match.getFault())
    access.fail(builder.getLoc(), fault->message);
  ArrayRef<ISA::Operand> operands = match.getVariants().front().getOperands();
  helpers.push_back(access.checked(builder.createChecked<AddressOp>(
      builder.getType<AddressType>(operands[1].space), base,
      offset ? builder.getI64IntegerAttr(offset) : nullptr)));
  return {helpers.back()->getResult(0),
          getValueType(builder.getContext(), operands[0].types.front())};
}

template <typename OpT>
static ValueHandles createChain(Cursor &cursor, const ValueHandles &lhs,
                                const ValueHandles &rhs,
                                const std::optional<ValueHandle> &flag) {
  Composer c(cursor);
  return c.create<OpT>(c.read(lhs), c.read(rhs), c.read(flag));
}

static void bindDescriptors(nb::class_<Cursor> &cursor) {
  using MaybeNumber = std::optional<int64_t>;
  cursor.def("matrix_descriptor",
             [](Cursor &self, bool isTcgen05, const ValueHandle &start,
                const std::optional<ValueHandle> &leadingAddress,
                MaybeNumber leadingOffset, int64_t strideOffset,
                int64_t swizzle, int64_t atomicity, int64_t baseOffset) {
               Composer c(self);
               ISA::MatrixLayout layout = {leadingOffset, strideOffset, swizzle,
                                           atomicity, baseOffset};
               if (!isTcgen05)
                 return c.create<WgmmaDescriptorOp>(c.read(start), layout);
               Value at = c.read(start);
               return c.create<Tcgen05DescriptorOp>(at, layout,
                                                    c.read(leadingAddress));
             });
  cursor.def("instruction_descriptor",
             [](Cursor &self, const std::string &kind, int64_t m, int64_t n,
                MaybeNumber k, const std::string &dType,
                const std::string &aType, const std::string &bType,
                const MaybeText &scaleType, int64_t scaleIdA, int64_t scaleIdB,
                bool transposeA, bool transposeB, bool negateA, bool negateB,
                bool saturate, bool sparse, int64_t selector, int64_t maxShift,
                int64_t ctaGroup, bool ws) {
               Composer c(self);
               return c.create<Tcgen05InstructionDescriptorOp>(
                   ISA::MmaDescriptor{kind,
                                      m,
                                      n,
                                      k,
                                      c.getDataType(dType),
                                      c.getDataType(aType),
                                      c.getDataType(bType),
                                      c.getDataType(scaleType),
                                      scaleIdA,
                                      scaleIdB,
                                      transposeA,
                                      transposeB,
                                      negateA,
                                      negateB,
                                      saturate,
                                      sparse,
                                      selector,
                                      maxShift,
                                      ctaGroup,
                                      ws});
             });
}

void python::bindComposites(nb::class_<Cursor> &cursor) {
  bindDescriptors(cursor);
  using Text = const std::string &;
  using In = const ValueHandle &;
  cursor.def("add_with_carry", createChain<AddWithCarryOp>)
      .def("sub_with_borrow", createChain<SubWithBorrowOp>)
      .def("mul_wide",
           [](Cursor &self, const ValueHandles &lhs, const ValueHandles &rhs) {
             Composer c(self);
             return c.create<MulWideOp>(c.read(lhs), c.read(rhs));
           })
      .def("masked_load",
           [](Cursor &self, Text modifiers, In base, int64_t offset,
              const std::vector<bool> &mask) {
             Composer c(self);
             auto [at, type] = c.prepareLoad(modifiers, c.read(base), offset);
             return c.create<MaskedLoadOp>(type, modifiers, at,
                                           llvm::to_vector_of<bool>(mask));
           })
      .def("global_index",
           [](Cursor &self, Text axis) {
             Composer c(self);
             return c.create<GlobalIndexOp>(c.getAxis(axis));
           })
      .def("load_element",
           [](Cursor &self, Text type, In base, In index,
              const MaybeText &stored) {
             Composer c(self);
             return c.create<LoadElementOp>(c.getType(type), c.read(base),
                                            c.read(index), c.getType(stored));
           })
      .def("store_element",
           [](Cursor &self, In value, In base, In index,
              const MaybeText &stored) {
             Composer c(self);
             c.create<StoreElementOp>(c.read(value), c.read(base),
                                      c.read(index), c.getType(stored));
           })
      .def("store_at_global_index",
           [](Cursor &self, In value, In base, Text axis,
              const MaybeText &stored) {
             Composer c(self);
             c.create<StoreAtGlobalIndexOp>(c.read(value), c.read(base),
                                            c.getAxis(axis), c.getType(stored));
           })
      .def("pred_to_int", [](Cursor &self, In predicate, Text type) {
        Composer c(self);
        return c.create<PredToIntOp>(c.getType(type), c.read(predicate));
      });
}
