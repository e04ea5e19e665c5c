//===- Builder.h - Building PTX in its own notation -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTXBuilder makes checked ops from the spellings of the manual:
//
//   OwningOpRef<ptx::ModuleOp> module = createModule(loc, "8.0", "sm_80");
//   PTXBuilder b(*module);
//   b.kernel("twice", {{b.getI64Type(), "data"}});
//   Value at = b("mad.wide.u32")(b.sreg("tid.x"), 4, b.argument(0));
//   Value x = b("ld.global.f32")(b.address(at));
//   b("st.global.f32")(b.address(at), b("mul.f32")(x, 2.0));
//   return b.status();
//
// A call that is wrong emits a diagnostic, adds nothing and gives null. A call
// with a null operand fails without a further diagnostic, so one look at
// `status()` after many calls is enough.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_BUILDER_H
#define PTX_DIALECT_PTX_IR_BUILDER_H

#include "mlir/IR/OwningOpRef.h"
#include "ptx/Dialect/PTX/IR/InstructionOperand.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir {
class RewriterBase;
} // namespace mlir

namespace mlir::ptx {

class PTXBuilder;
namespace detail {
struct Draft;
} // namespace detail

/// The spelling of an instruction, or a part of one. Parts are joined by dots,
/// and an empty part changes nothing:
///
///   Chain("ld") + space + (isReadOnly ? "nc" : "") + ISA::DataType::F32
class Chain {
public:
  Chain() = default;
  /// The text may start with a dot.
  Chain(StringRef text) : text(text.drop_front(text.starts_with("."))) {}
  Chain(const char *text) : Chain(StringRef(text)) {}
  Chain(const std::string &text) : Chain(StringRef(text)) {}
  Chain(ISA::Modifier modifier) : Chain(ISA::getName(modifier)) {}
  /// A data type, or another kind of modifier such as ISA::MemoryScope.
  template <typename KindT,
            typename = decltype(ISA::getModifier(std::declval<KindT>()))>
  Chain(KindT kind) : Chain(ISA::getModifier(kind)) {}
  /// All modifiers of an op.
  Chain(ModifiersAttr modifiers) : Chain(modifiers.getChain()) {}

  Chain operator+(const Chain &rest) const;
  StringRef str() const { return text; }

private:
  std::string text;
};

/// A new instruction, and what it gives: its results, or else the registers
/// that it writes. It converts to the first of them.
class Built {
public:
  Built() = default;
  Built(InstructionOpInterface op, ValueRange values)
      : op(op), values(values) {}

  /// Null if the instruction was wrong.
  InstructionOpInterface getOp() const { return op; }
  ArrayRef<Value> getValues() const { return values; }
  /// Null if there is no such value.
  Value operator[](size_t index) const {
    return index < values.size() ? values[index] : Value();
  }
  operator Value() const { return (*this)[0]; }

private:
  InstructionOpInterface op;
  SmallVector<Value, 4> values;
};

/// One operand of an instruction. Values and numbers convert to it, and the
/// static members of PTXBuilder make the other kinds.
class BuilderOperand {
public:
  BuilderOperand(Value value);
  /// Several values are a vector, so `st.v4` takes what `ld.v4` gives.
  BuilderOperand(const Built &built);
  /// An operand of another instruction, be it a value, a literal or a group. If
  /// it is a destination, it gives what that instruction wrote there.
  BuilderOperand(const InstructionOperand &operand);
  /// A destination that is a result of this type.
  BuilderOperand(Type type);
  /// A term that names no value, such as a literal with exactly these bits.
  BuilderOperand(ISA::Term term);
  /// The target of a branch, with the values of its arguments.
  BuilderOperand(Block *label, ValueRange arguments = {});

  /// A floating-point literal gets the precision of the operand that it is.
  template <typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  BuilderOperand(T number)
      : BuilderOperand(
            std::is_integral_v<T>
                ? ISA::Term::get(ISA::Term::Kind::Integer, int64_t(number))
                : ISA::Term::get(ISA::Term::Kind::Double,
                                 llvm::bit_cast<int64_t>(double(number)))) {
    nodes.front().isReal = !std::is_integral_v<T>;
  }

  /// A term, with what it names.
  struct Node {
    ISA::Term term;
    Value value;
    /// The type of a result; null if it is to be inferred from the table.
    Type type;
    /// The value or integer, with the offset, stands in brackets.
    bool isAddress = false;
    /// A floating-point literal whose precision is still open.
    bool isReal = false;
  };

private:
  friend class InstructionBuilder;
  friend class InstructionEdit;
  friend class PTXBuilder;

  BuilderOperand() = default;
  static BuilderOperand group(ISA::Term::Kind kind,
                              ArrayRef<BuilderOperand> members);
  void append(const BuilderOperand &other);

  SmallVector<Node, 1> nodes;
  SmallVector<std::pair<Block *, SmallVector<Value, 0>>, 0> successors;
  FlatSymbolRefAttr callee;
  /// What is wrong with it. The instruction that uses it reports that.
  std::string problem;
};

/// A new instruction, which is made when it is called with its sources:
///
///   b("ld.global.f32").when(inside).otherwise(zero)(b.address(at))
class InstructionBuilder {
public:
  InstructionBuilder(PTXBuilder &builder, Chain chain)
      : builder(builder), chain(std::move(chain)) {}
  /// The modifiers must not make it another instruction.
  InstructionBuilder(PTXBuilder &builder, ISA::Opcode opcode,
                     const Chain &modifiers)
      : builder(builder), expected(&ISA::Instruction::get(opcode)),
        chain(expected->getSpelling(modifiers.str())) {}

  /// The guards `@p` and `@!p`.
  InstructionBuilder &when(Value predicate);
  InstructionBuilder &unless(Value predicate);
  /// The guard of `op`, if it has one.
  InstructionBuilder &guardedLike(InstructionOpInterface op);

  /// In value form, what the results are if the guard fails.
  InstructionBuilder &otherwise(ValueRange values);

  /// In value form, the operands that PTX does not write: the carry flag, the
  /// values that pass through a wait or fence, or those that `ret` returns.
  InstructionBuilder &with(ValueRange values);

  /// The destinations, if they are not the usual ones: registers, types of
  /// results, `result()` and `sink()`, alone or in groups.
  ///
  ///   b("add.s32").into(counter)(counter, 1);
  ///   b("ld.global.u8").into(b.getI32Type())(b.address(at));
  ///   b("shfl.sync.up.b32").into(b.pair(b.result(), b.result()))(x, 1, 0, -1);
  template <typename... Ts>
  InstructionBuilder &into(const Ts &...operands) {
    (destinations.append(operands), ...);
    return *this;
  }

  /// Makes the instruction from its operands after the destinations. In value
  /// form, it gives its destinations, then the operands that it updates, then
  /// the carry flag or the values that pass through it.
  template <typename... Ts>
  Built operator()(const Ts &...sources) {
    return create({BuilderOperand(sources)...});
  }
  Built create(ArrayRef<BuilderOperand> sources);

private:
  Built create(const ISA::Match &match, const BuilderOperand &sources);
  LogicalResult checkOperands(const BuilderOperand &sources);
  LogicalResult checkPlace(bool isTerminator);
  /// Appends the addresses and registers that it makes to `created`.
  detail::Draft makeDraft(const ISA::Match &match,
                          const BuilderOperand &sources,
                          SmallVectorImpl<Operation *> &created);

  PTXBuilder &builder;
  const ISA::Instruction *expected = nullptr;
  Chain chain;
  BuilderOperand destinations;
  Guard guard = Guard::None;
  Value predicate;
  SmallVector<Value, 2> oldValues, implicit;
};

/// An empty module with 64-bit addresses, or null after a diagnostic. It loads
/// the dialect.
OwningOpRef<ModuleOp> createModule(Location loc, StringRef version,
                                   StringRef target);

/// An OpBuilder for PTX. Instructions may be built in any function or region;
/// branches need a `ptx.kernel` or `ptx.func`.
class PTXBuilder : public ImplicitLocOpBuilder {
public:
  using Operand = BuilderOperand;

  /// Builds at the end of the module.
  explicit PTXBuilder(ModuleOp module);
  /// Builds where `builder` would, and tells its listener of each op and block
  /// that it creates, moves or erases. A call that fails tells it nothing.
  PTXBuilder(Location loc, const OpBuilder &builder);
  /// The same in a rewrite or conversion pattern. If a branch or label moves
  /// the op at the rewriter's insertion point, that point follows it.
  PTXBuilder(Location loc, RewriterBase &rewriter);

  /// Whether all calls so far have succeeded.
  LogicalResult status() const { return failure(hasFailed); }

  /// Starts an instruction.
  InstructionBuilder operator()(Chain chain) {
    return {*this, std::move(chain)};
  }

  /// Destinations that `into` does not give are results, or with this setting
  /// new registers.
  void setRegisterForm(bool enable) { registerForm = enable; }
  bool isRegisterForm() const { return registerForm; }

  /// Finds symbols in `tables`, and enters new ones there. Without them, each
  /// call that declares or names a symbol searches the module. Whoever else
  /// adds or erases a symbol must keep the tables up to date.
  void setSymbolTables(SymbolTableCollection *tables) { symbolTables = tables; }

  //===--------------------------------------------------------------------===//
  // Operands
  //===--------------------------------------------------------------------===//

  /// `[base+offset]`, in the state space that the instruction names.
  static Operand address(Operand base, std::optional<int64_t> offset = {});
  /// `{a, b}`
  static Operand vector(ArrayRef<Operand> elements);
  static Operand vectorOf(ValueRange elements);
  /// `d|p`
  static Operand pair(const Operand &first, const Operand &second);
  /// `[map, {x, y}]`
  static Operand brackets(ArrayRef<Operand> members);
  /// `(a, b)`: the arguments or results of a call.
  static Operand list(ArrayRef<Operand> members);
  /// `array[index]`
  static Operand element(const Operand &array, const Operand &index);
  /// `_`
  static Operand sink();
  /// A destination with the type that the table gives it.
  static Operand result();
  /// `!p`, `-a`, `a+4` and `a.b0`.
  static Operand inverted(Operand predicate);
  static Operand negated(Operand operand);
  static Operand plus(Operand operand, int64_t offset);
  static Operand select(Operand operand, StringRef selector);
  /// A special register that stands in the instruction itself, as in `mov`.
  static Operand special(StringRef name);
  /// The function of a direct call. The call's results follow from it.
  static Operand callee(FuncOp function);
  /// The table of `brx.idx`.
  static Operand targets(ArrayRef<Operand> labels);

  /// Reads a special register such as "tid.x", with or without `%`.
  Value sreg(StringRef name);
  /// The name of a global, function or kernel as a value.
  Value symbol(Operation *declaration);

  //===--------------------------------------------------------------------===//
  // Declarations
  //===--------------------------------------------------------------------===//

  /// Adds a visible kernel to the module, and goes on in its body, which
  /// returns at its end. A parameter has a type of values, or is a `.param`
  /// variable.
  KernelOp kernel(StringRef name,
                  ArrayRef<std::pair<Type, StringRef>> parameters = {},
                  ArrayRef<DirectiveAttr> directives = {});
  /// The same for any signature. If the function returns values, its body must
  /// end with `b("ret").with(values)()`.
  FunctionOpInterface function(const Signature &signature);
  /// Adds a function without a body.
  FunctionOpInterface declareFunction(const Signature &signature);
  /// An argument of the function being built.
  Value argument(unsigned index);
  /// For `kernel`: `b.directive("maxntid", {256})`.
  DirectiveAttr directive(StringRef name, ArrayRef<int64_t> arguments = {});

  /// Adds a variable to the module. Instructions name it through `symbol`.
  GlobalOp global(const Storage &storage);
  /// Declares a register or variable, which all later code of the function can
  /// use. Export makes the names unique.
  Value reg(ISA::DataType type, StringRef name = "", unsigned lanes = 1);
  Value variable(VariableType type, StringRef name);
  /// Declares the range `stem<count>`, of at most `maxRange` registers.
  RegOp registers(ISA::DataType type, StringRef stem, uint64_t count,
                  unsigned lanes = 1);
  static constexpr uint64_t maxRange = 1 << 20;

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//
  //
  // After a branch, building goes on in a new block, as the text of PTX does:
  //
  //   Block *loop = b.label(b.getI32Type());
  //   b.place(loop, start);
  //   Value next = b("add.s32")(loop->getArgument(0), 1);
  //   Value again = b("setp.lt.s32")(next, 10);
  //   b("bra").when(again)(PTXBuilder::Operand(loop, next));

  /// A block to branch to, which must be placed once.
  Block *label(TypeRange argumentTypes = {});
  /// Puts the label here. Control that runs into it passes `arguments`.
  LogicalResult place(Block *label, ValueRange arguments = {});

  /// Makes any other op that has no successors, and verifies it at once.
  template <typename OpT, typename... Args>
  OpT createChecked(Args &&...args) {
    OpBuilder quiet = getQuietBuilder();
    return cast_or_null<OpT>(
        accept(OpT::create(quiet, getLoc(), std::forward<Args>(args)...)));
  }

  /// The same for a declaration in a function, such as a `ptx.call_prototype`.
  /// All later code of the function can use it.
  template <typename OpT, typename... Args>
  OpT createDeclaration(Args &&...args) {
    OpBuilder quiet = getQuietBuilder();
    return cast_or_null<OpT>(
        declare(OpT::create(quiet, getLoc(), std::forward<Args>(args)...)));
  }

private:
  friend class InstructionBuilder;

  /// Emits an error at the current location.
  LogicalResult fail(const Twine &message);
  /// Notes a failure that has its diagnostic already.
  LogicalResult fail();
  /// A builder at the same place that tells no listener.
  OpBuilder getQuietBuilder() const;
  /// The symbol of this name around `from`, or null.
  Operation *lookupSymbol(Operation *from, StringAttr name) const;
  LogicalResult checkSymbolUses(Operation *op) const;
  /// Erases a new op if it is not valid.
  LogicalResult checkOrErase(Operation *op);
  /// The same, but tells the listener of a valid op. Gives that op, or null.
  Operation *accept(Operation *op);
  /// The same for a declaration, which must dominate all later code.
  Operation *declare(Operation *op);
  /// Where a new symbol goes; null after a diagnostic.
  Block *getModuleBody(StringAttr newSymbol);
  FunctionOpInterface addFunction(const Signature &signature, bool hasBody);
  RegOp createTemporary(RegisterType type);
  LogicalResult checkVisible(ValueRange values);
  LogicalResult checkBranch(Block *label, ValueRange arguments);
  /// Moves the ops from the insertion point on to `next`, and goes on there.
  void continueIn(Block *next);

  /// Null unless the builder was made from a rewriter.
  RewriterBase *rewriter = nullptr;
  SymbolTableCollection *symbolTables = nullptr;
  bool registerForm = false;
  bool hasFailed = false;
  /// The block that was opened after the last unguarded branch.
  Block *unreachable = nullptr;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_BUILDER_H
