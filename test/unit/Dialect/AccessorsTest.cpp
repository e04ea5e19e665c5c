//===- AccessorsTest.cpp - Operands, modifiers and matchers ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParsedBody.h"
#include "ptx/Dialect/PTX/IR/InstructionOps.h"
#include "ptx/Dialect/PTX/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::Modifier;
using ISA::StateSpace;
using testing::ElementsAre;
using testing::HasSubstr;

using Accessors = ParsedBody;
using Matchers = ParsedBody;
using ResultTypes = ParsedBody;

TEST(Enumerators, NameTheirWords) {
  EXPECT_EQ(ISA::getName(Modifier::Global), "global");
  EXPECT_EQ(ISA::getName(Modifier::L2CacheHint), "L2::cache_hint");
  EXPECT_EQ(ISA::getName(Modifier::L2_128B), "L2::128B");
  EXPECT_EQ(ISA::getName(Modifier::_2d), "2d");
  EXPECT_EQ(ISA::getName(Modifier::M64n256k16), "m64n256k16");
  EXPECT_EQ(ISA::getModifier(DataType::F16x2), Modifier::F16x2);
  EXPECT_EQ(ISA::getName(ISA::OperandName::CachePolicy), "cache_policy");
  EXPECT_EQ(ISA::getMemoryScope(Modifier::Gpu), ISA::MemoryScope::Gpu);
  EXPECT_EQ(ISA::getMemoryScope(Modifier::Rn), ISA::MemoryScope::None);
}

TEST_F(Accessors, KeepLiteralsAndGuardsApart) {
  parse(R"(%d = ptx.fma "rn.f32" f32(2.0), %x, f64(0.1) if not %p else %y
             : (f32, i1, f32) -> f32)");
  auto fma = find<FmaOp>();
  EXPECT_EQ(fma.getSources().size(), 3u);
  EXPECT_TRUE(fma.getA().isLiteral());
  EXPECT_FALSE(fma.getA().getValue());
  EXPECT_EQ(fma.getA().getFloat(), 2.0);
  EXPECT_EQ(fma.getB().getValue(), x);
  EXPECT_EQ(fma.getSource(1).getName(), "b");
  EXPECT_EQ(fma.getC().getFloat(), double(0.1f));
  EXPECT_EQ(fma.getD().getValue(), fma.getResult(0));
  EXPECT_EQ(fma.getGuard(), p);
  EXPECT_EQ(fma.getOldValues().front(), y);
  EXPECT_FALSE(fma.getSource(3));
  EXPECT_FALSE(fma.getAddress().getValue());
  EXPECT_FALSE(fma.getAddress().getInteger());
}

TEST_F(Accessors, GiveNoValueForWhatChangesIt) {
  parse(R"(%a = ptx.add "s32" %n + 4, %n : (i32, i32) -> i32
           %q = ptx.and "pred" not %p, %p : (i1, i1) -> i1
           %v = ptx.vadd "s32.s32.s32" %n<b1>, %n : (i32, i32) -> i32)");
  for (InstructionOperand changed :
       {find<AddOp>().getA(), find<AndOp>().getA(), find<VaddOp>().getA()}) {
    EXPECT_FALSE(changed.getValue());
    EXPECT_TRUE(changed.getBase());
  }
  EXPECT_EQ(find<AddOp>().getA().getOffset(), 4);
  EXPECT_TRUE(find<AndOp>().getA().isNegated());
  EXPECT_EQ(ISA::getName(find<VaddOp>().getA().getSelector()), "b1");
}

TEST_F(Accessors, ReadIntegersInTheOperandsType) {
  parse(R"(%c = ptx.constant -1 : i32
           %a = ptx.add "u32" %c, 4294967297 : (i32) -> i32
           %s = ptx.sub "s32" %c, 4294967295 : (i32) -> i32)");
  EXPECT_EQ(find<AddOp>().getA().getInteger(), 0xffffffff);
  EXPECT_EQ(find<AddOp>().getB().getInteger(), 1);
  EXPECT_EQ(find<SubOp>().getA().getInteger(), -1);
  EXPECT_EQ(find<SubOp>().getB().getInteger(), -1);
  EXPECT_FALSE(find<SubOp>().getA().getFloat());
}

TEST_F(Accessors, LookIntoGroups) {
  parse(R"(ptx.st "global.v2.f32" %at, {%x, f32(1.0)} : (!ptx.addr<global>, f32)
           %d, %ok = ptx.shfl.sync "up.b32" %n, 1, 0, -1 : (i32) -> (i32, i1))");
  auto store = find<StOp>();
  EXPECT_TRUE(store.getAddress().getDefiningOp<AddressOp>());
  EXPECT_EQ(store.getAddress().getStateSpace(), StateSpace::Global);
  EXPECT_FALSE(store.getCachePolicy());
  auto elements = store.getB().getElements();
  ASSERT_EQ(elements.size(), 2u);
  EXPECT_EQ(elements[0].getValue(), x);
  EXPECT_EQ(elements[1].getFloat(), 1.0);

  auto shuffle = find<ShflSyncOp>();
  EXPECT_EQ(shuffle.getDestinations().size(), 1u);
  EXPECT_EQ(shuffle.getD().getValue(), shuffle.getResult(0));
  EXPECT_EQ(shuffle.getP().getValue(), shuffle.getResult(1));
  EXPECT_EQ(shuffle.getMembermask().getInteger(), 0xffffffff);
}

TEST_F(Accessors, WorkInRegisterForm) {
  parse(R"(%r = ptx.reg "r" : !ptx.reg<b32>
           ptx.add "s32" %r, 7, %n : (!ptx.reg<b32>, i32))");
  auto add = find<AddOp>();
  EXPECT_EQ(add.getD().getValue(), find<RegOp>().getResult(0));
  EXPECT_EQ(add.getSource(0).getInteger(), 7);
  EXPECT_EQ(add.getB().getValue(), n);
}

TEST_F(Accessors, AnswerAboutModifiers) {
  parse(R"(%v:2 = ptx.ld "v2.f32.gpu.global.acquire" %at
             : (!ptx.addr<global>) -> (f32, f32)
           %g = ptx.address %base : i64 -> !ptx.addr<generic>
           ptx.st "f32" %g, %x : (!ptx.addr<generic>, f32)
           %i = ptx.cvt "rzi.s32.f32" %x : (f32) -> i32
           ptx.bar.warp.sync -1 : ())");
  auto load = find<LdOp>();
  EXPECT_TRUE(load.has(Modifier::Global));
  EXPECT_FALSE(load.has(Modifier::Shared));
  EXPECT_FALSE(load.has(Modifier::None));
  EXPECT_EQ(load.getStateSpace(), StateSpace::Global);
  EXPECT_EQ(load.getVectorLength(), 2u);
  EXPECT_EQ(load.getMemoryScope(), ISA::MemoryScope::Gpu);
  EXPECT_EQ(load.getMemoryOrder(), ISA::MemoryOrder::Acquire);
  EXPECT_EQ(load.getModifier(ISA::SlotName::Sem), Modifier::Acquire);
  EXPECT_EQ(load.getRounding(), ISA::RoundingModifier::None);
  EXPECT_EQ(find<StOp>().getStateSpace(), StateSpace::Generic);
  EXPECT_EQ(find<StOp>().getVectorLength(), 1u);

  auto convert = find<CvtOp>();
  EXPECT_THAT(convert.getDataTypes(),
              ElementsAre(DataType::S32, DataType::F32));
  EXPECT_EQ(convert.getRounding(), ISA::RoundingModifier::Rzi);
  EXPECT_FALSE(convert.getStateSpace());
  EXPECT_TRUE(find<BarWarpSyncOp>().has(Modifier::Sync));
}

TEST_F(Accessors, CreateCheckedOps) {
  parse(R"(%a = ptx.add "f32" %x, f32(3.0) : (f32) -> f32)");
  auto add = find<AddOp>();
  OpBuilder builder(kernel.front().getTerminator());
  FmaOp::create(builder, add.getLoc(), Chain(Modifier::Rn) + add.getDataType(),
                {add.getD(), 2.0, add.getB()});
  EXPECT_THAT(print(),
              HasSubstr(R"(ptx.fma "rn.f32" %2, f32(2.000000e+00), f32(3.0)"));

  Value at = find<AddressOp>();
  EXPECT_FALSE(LdOp::create(builder, add.getLoc(), "global.nc.f32", {at}));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("the instruction 'ld.global.nc'")));

  PTXBuilder b(add.getLoc(), builder);
  b.setRegisterForm(true);
  EXPECT_EQ(NegOp::create(b, "f32", {x})->getNumResults(), 0u);
  EXPECT_FALSE(NegOp::create(b, "f32", {x, y}));
  EXPECT_TRUE(failed(b.status()));
}

TEST_F(Matchers, SeeLiteralsAndNotGuards) {
  parse(R"(%s = ptx.shl "b32" %n, 3 : (i32) -> i32
           %o = ptx.or "b32" 1, %s if %p : (i32, i1) -> i32)");
  Value shifted;
  int64_t count = 0;
  auto shift =
      m_Instruction<ShlOp>(matchers::m_Any(&shifted), m_AnyInteger(&count));
  auto either = m_Instruction<OrOp>(shift, m_Integer(1));
  EXPECT_FALSE(matchPattern(find<OrOp>(), either.inEitherOrder()));
  EXPECT_FALSE(matchPattern(find<OrOp>(), either.withAnyGuard()));
  EXPECT_TRUE(
      matchPattern(find<OrOp>(), either.withAnyGuard().inEitherOrder()));
  EXPECT_EQ(shifted, n);
  EXPECT_EQ(count, 3);

  Value result = find<ShlOp>().getResult(0);
  EXPECT_TRUE(matchPattern(result, m_Instruction().with(Modifier::B32)));
  EXPECT_FALSE(matchPattern(result, m_Instruction().with(Modifier::B64)));
  EXPECT_FALSE(matchPattern(result, m_Instruction().without(Modifier::B32)));
  EXPECT_FALSE(matchPattern(result, m_Instruction(m_Operand())));
  EXPECT_FALSE(
      matchPattern(result, m_Instruction(m_Operand(), matchers::m_Any())));
  EXPECT_TRUE(matchPattern(
      find<OrOp>(), m_Instruction(m_Operand(), m_Op<ShlOp>()).withAnyGuard()));
}

TEST_F(Matchers, TellZerosApartAndSkipRegisters) {
  parse(R"(%r = ptx.reg "r" : !ptx.reg<f32>
           %m = ptx.mul "f32" %r, %x : (!ptx.reg<f32>, f32) -> f32
           %a = ptx.add "f32" %m, f32(-0.0) : (f32) -> f32)");
  auto add = find<AddOp>();
  EXPECT_TRUE(matchPattern(add, m_Instruction(m_Operand(), m_Float(-0.0))));
  EXPECT_FALSE(matchPattern(add, m_Instruction(m_Operand(), m_Float(0.0))));
  EXPECT_FALSE(
      matchPattern(add, m_Instruction(m_Instruction<MulOp>(), m_AnyFloat())));
}

static FailureOr<SmallVector<Type>> infer(Operation *op) {
  SmallVector<Type> types;
  if (failed(cast<InferTypeOpInterface>(op).inferReturnTypes(
          op->getContext(), op->getLoc(), op->getOperands(),
          op->getRawDictionaryAttrs(), op->getPropertiesStorage(), {}, types)))
    return failure();
  return types;
}

TEST_F(ResultTypes, FollowTheTable) {
  parse(R"(%w = ptx.mul "wide.s32" %n, 2 : (i32) -> i64
           %v:2 = ptx.ld "global.v2.f64" %at : (!ptx.addr<global>) -> (f64, f64)
           %one = ptx.ld "global.v4.f32" %at
             : (!ptx.addr<global>) -> vector<4xf32>
           %h = ptx.mov "b64" {_, out}, %base : (i64) -> i32
           %d, %ok = ptx.shfl.sync "up.b32" %n, 1, 0, -1 : (i32) -> (i32, i1)
           %s, %carry = ptx.add.cc "u32" %n, 1 : (i32) -> (i32, i1)
           %old = ptx.neg "f32" %x if %p else %n : (f32, i1, i32) -> i32
           %r = ptx.reg "r" : !ptx.reg<b32>
           ptx.add "s32" %r, 7, %n : (!ptx.reg<b32>, i32)
           %f = ptx.wgmma.fence "sync.aligned" with %x : (f32) -> f32
           ptx.st "global.f32" %at, %x : (!ptx.addr<global>, f32))");
  kernel.walk([&](InstructionOpInterface op) {
    EXPECT_TRUE(llvm::equal(infer(op).value_or(SmallVector<Type>{Type()}),
                            op->getResultTypes()))
        << op.getMatch().getSpelling().str();
  });
}

TEST_F(ResultTypes, AreOnlyTheUsualOnes) {
  parse(R"(%b = ptx.ld "global.u8" %at : (!ptx.addr<global>) -> i64)");
  auto load = find<LdOp>();
  Builder builder(&context);
  Type usual = builder.getI8Type(), predicate = builder.getI1Type();
  EXPECT_THAT(*infer(load), ElementsAre(usual));
  EXPECT_TRUE(LdOp::isCompatibleReturnTypes(usual, load.getResultTypes()));
  EXPECT_FALSE(LdOp::isCompatibleReturnTypes(usual, predicate));

  // PDL passes the properties of a new op as attributes.
  SmallVector<Type> types;
  EXPECT_TRUE(succeeded(
      LdOp::inferReturnTypes(&context, std::nullopt, load.getInputs(),
                             load->getAttrDictionary(), nullptr, {}, types)));
  EXPECT_THAT(types, ElementsAre(usual));

  load->setOperand(0, p);
  EXPECT_TRUE(failed(infer(load)));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("does not take these operands")));
}
