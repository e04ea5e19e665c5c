//===- EditTest.cpp - Changing instructions, and listeners ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParsedBody.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/DialectConversion.h"
#include "ptx/Dialect/PTX/IR/InstructionEdit.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Modifier;
using ISA::OperandName;
using ISA::SlotName;
using testing::HasSubstr;
using testing::Not;

namespace {
struct Edits : ParsedBody {
  InstructionOpInterface last() { return find<InstructionOpInterface>(); }
  InstructionEdit edit() { return InstructionEdit(last()); }

  std::string apply(const InstructionEdit &changes) {
    EXPECT_TRUE(succeeded(changes.apply(rewriter)));
    return print();
  }

  /// The reason why the changes are refused, which must leave the IR alone.
  std::string refuse(const InstructionEdit &changes) {
    std::string before = print();
    EXPECT_TRUE(failed(changes.apply(rewriter)));
    ISA::MaybeFault fault = changes.check();
    EXPECT_EQ(print(), before);
    return fault ? fault->message : "";
  }

  IRRewriter rewriter{&context};
};
} // namespace

static constexpr StringLiteral guardedLoad =
    R"(%v = ptx.ld "global.f32" %at if not %p else %x
         : (!ptx.addr<global>, i1, f32) -> f32)";

TEST_F(Edits, PutModifiersInTheirPlaces) {
  parse(guardedLoad);
  EXPECT_THAT(apply(edit().add(Modifier::Gpu).add(Modifier::Relaxed)),
              HasSubstr(R"("relaxed.gpu.global.f32" %0 if not %1 else %x)"));
  EXPECT_THAT(apply(edit().set(SlotName::Scope, Modifier::Sys)),
              HasSubstr(R"("relaxed.sys.global.f32")"));
  EXPECT_THAT(apply(edit()
                        .remove(Modifier::Relaxed)
                        .set(SlotName::Scope, Modifier::None)
                        .add(Modifier::Nc)),
              HasSubstr(R"(ptx.ld.global.nc "f32" %0 if not %1 else %x)"));
  EXPECT_THAT(apply(edit()
                        .replace(Modifier::F32, Modifier::B32)
                        .set(SlotName::Cop, Modifier::Cg)),
              HasSubstr(R"(ptx.ld.global.nc "global.cg.nc.b32")"));
}

TEST_F(Edits, TellEqualModifiersApartByTheirSlots) {
  parse(R"(%v = ptx.cvt "s32.s32" %n : (i32) -> i32)");
  EXPECT_THAT(apply(edit().set(SlotName::Atype, Modifier::S8)),
              HasSubstr(R"(ptx.cvt "s32.s8")"));
}

TEST_F(Edits, SayWhyNot) {
  parse(guardedLoad, "sm_70");
  EXPECT_THAT(refuse(edit().add(Modifier::Global)), HasSubstr("already has"));
  EXPECT_THAT(refuse(edit().remove(Modifier::Cg)), HasSubstr("has no '.cg'"));
  EXPECT_THAT(refuse(edit().add(Modifier::Sat)), HasSubstr(".sat"));
  EXPECT_THAT(refuse(edit().add(Modifier::Relaxed)),
              HasSubstr("needs a scope"));
  EXPECT_THAT(refuse(edit().add(Modifier::L2_128B)), HasSubstr("sm_75"));
  EXPECT_THAT(refuse(edit().set(SlotName::Scope, Modifier::Cg)),
              HasSubstr("has no slot"));
  EXPECT_THAT(refuse(edit().add(Modifier::L2CacheHint)),
              HasSubstr("takes 3 operands"));
  EXPECT_THAT(refuse(edit().set(OperandName::CachePolicy, 1)),
              HasSubstr("has no operand 'cache_policy'"));
  EXPECT_THAT(refuse(edit().set(OperandName::A, Value())), HasSubstr("null"));
  EXPECT_THAT(refuse(edit().set(last().getSource(5), 1)),
              HasSubstr("no such operand"));
  EXPECT_THAT(refuse(edit().set(OperandName::A, PTXBuilder::address(p))),
              HasSubstr("address"));
  EXPECT_THAT(refuse(edit().respell("")), HasSubstr("unknown instruction"));
  EXPECT_THAT(refuse(edit().respell("ld.a b")), HasSubstr("a b"));
  EXPECT_THAT(refuse(edit().respell("ret")), HasSubstr("branch or call"));
}

TEST_F(Edits, AddAndRemoveOperandsBeforeTheGuard) {
  parse(guardedLoad);
  Value base = kernel.getArgument(0);
  EXPECT_THAT(
      apply(edit()
                .add(Modifier::L2CacheHint)
                .set(OperandName::CachePolicy, base)),
      HasSubstr(R"("global.L2::cache_hint.f32" %0, %arg0 if not %1 else %x)"));
  EXPECT_THAT(
      apply(edit()
                .remove(Modifier::L2CacheHint)
                .remove(last().getSource(1))
                .set(last().getAddress(), PTXBuilder::address(base, 8))),
      HasSubstr(R"("global.f32" %2 if not %1 else %x)"));
  EXPECT_EQ(last().getAddress().getDefiningOp<AddressOp>().getOffset(), 8u);
}

TEST_F(Edits, ExchangeValuesAndLiterals) {
  parse(R"(ptx.st "global.v2.f32" %at, {%x, f32(1.0)} if %p
             : (!ptx.addr<global>, f32, i1))");
  auto elements = last().getSource(1).getElements();
  EXPECT_THAT(apply(edit().set(elements[0], 0.5).set(elements[1], y)),
              HasSubstr("%0, {f32(5.000000e-01), %y} if %1"));
}

TEST_F(Edits, ReplaceInRegisterForm) {
  parse(R"(%r = ptx.reg "r" : !ptx.reg<b32>
           ptx.mul "lo.s32" %r, %n + 1, 8 if %p : (!ptx.reg<b32>, i32, i1))");
  EXPECT_TRUE(succeeded(replaceInstruction(rewriter, last(), "shl.b32",
                                           {last().getSource(0), 3})));
  EXPECT_THAT(print(), HasSubstr(R"(ptx.shl "b32" %r, %n + 1, 3 if %1)"));
}

//===----------------------------------------------------------------------===//
// Listeners
//===----------------------------------------------------------------------===//

namespace {
/// Keeps its own record of where each op and block is, from notifications.
struct Mirror : RewriterBase::Listener {
  explicit Mirror(Operation *root) : root(root) {
    root->walk([&](Operation *op) { ops[op] = op->getBlock(); });
    root->walk([&](Block *block) { blocks.insert(block); });
  }

  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    EXPECT_EQ(ops.lookup(op), previous.getBlock());
    EXPECT_TRUE(blocks.contains(op->getBlock()));
    ops[op] = op->getBlock();
  }
  void notifyBlockInserted(Block *block, Region *previous,
                           Region::iterator) override {
    EXPECT_EQ(blocks.insert(block).second, !previous);
  }
  void notifyOperationErased(Operation *op) override { ops.erase(op); }
  void notifyBlockErased(Block *block) override { blocks.erase(block); }

  bool isCurrent() const {
    Mirror now(root);
    return now.ops == ops && now.blocks == blocks;
  }

  Operation *root;
  DenseMap<Operation *, Block *> ops;
  DenseSet<Block *> blocks;
};
} // namespace

/// Does each thing that makes a builder move or erase something.
static void buildLoop(PTXBuilder &b, Value start) {
  Block *loop = b.label(b.getI32Type()), *done = b.label();
  (void)b.place(loop, start);
  Value next = b("add.s32")(loop->getArgument(0), 1);
  b("mov.b32").into(b.reg(ISA::DataType::B32, "last"))(next);
  b("bra").when(b("setp.lt.s32")(next, 10))(PTXBuilder::Operand(loop, next));
  b("bra")(done);
  (void)b.place(done);
}

using Listeners = ParsedBody;

TEST_F(Listeners, HearOfAllThatABuilderDoes) {
  parse(guardedLoad);
  Mirror mirror(*module);
  auto load = find<InstructionOpInterface>();
  IRRewriter rewriter(load, &mirror);
  PTXBuilder b(load.getLoc(), rewriter);
  buildLoop(b, n);
  EXPECT_TRUE(mirror.isCurrent());
  EXPECT_EQ(rewriter.getInsertionBlock(), load->getBlock());

  b("st.global.f32").guardedLike(load)(b.address(kernel.getArgument(0), 4), x);
  EXPECT_TRUE(
      succeeded(InstructionEdit(load).add(Modifier::Cg).apply(rewriter)));
  b.kernel("other");
  b.setRegisterForm(true);
  b.sreg("tid.x");
  EXPECT_TRUE(succeeded(b.status()));
  EXPECT_THAT(print(), HasSubstr("%x if not %1 :"));

  b("ld.global.f32")(b.address(4), 1, 2);
  EXPECT_TRUE(failed(b.status()));
  EXPECT_TRUE(mirror.isCurrent());
}

namespace {
/// Puts a loop in place of each `pmevent`, and then gives up if it is to.
struct ExpandEvent : ConversionPattern {
  ExpandEvent(MLIRContext *context, Value start, bool leavesIllegalOp)
      : ConversionPattern("ptx.pmevent", 1, context), start(start),
        leavesIllegalOp(leavesIllegalOp) {}

  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value>,
                  ConversionPatternRewriter &rewriter) const override {
    PTXBuilder b(op->getLoc(), rewriter);
    buildLoop(b, start);
    if (leavesIllegalOp)
      b("brkpt")();
    rewriter.eraseOp(op);
    return b.status();
  }

  Value start;
  bool leavesIllegalOp;
};
} // namespace

TEST_F(Listeners, LetAConversionCommitOrRollBack) {
  parse("ptx.pmevent 1 : ()");
  auto convert = [&](bool leavesIllegalOp) {
    ConversionTarget target(context);
    target.addLegalDialect<PTXDialect>();
    for (StringRef name : {"ptx.pmevent", "ptx.brkpt"})
      target.addIllegalOp(OperationName(name, &context));
    RewritePatternSet patterns(&context);
    patterns.add<ExpandEvent>(&context, n, leavesIllegalOp);
    return applyPartialConversion(*module, target, std::move(patterns));
  };
  std::string before = print();
  EXPECT_TRUE(failed(convert(/*leavesIllegalOp=*/true)));
  errors.clear();
  EXPECT_EQ(print(), before);

  EXPECT_TRUE(succeeded(convert(/*leavesIllegalOp=*/false)));
  EXPECT_THAT(print(), HasSubstr("ptx.bra"));
  EXPECT_THAT(print(), Not(HasSubstr("pmevent")));
}
