//===- BuilderTest.cpp - Tests of PTXBuilder ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Builder.h"
#include "mlir/IR/Verifier.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "gmock/gmock.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
/// A builder in a kernel with the parameters `i64`, `i32` and `f32`.
struct Building : testing::Test {
  Building() {
    b.kernel(
        "k",
        {{b.getI64Type(), "p"}, {b.getI32Type(), "n"}, {b.getF32Type(), "x"}});
    p = b.argument(0);
    n = b.argument(1);
    x = b.argument(2);
  }

  std::string print() {
    EXPECT_TRUE(succeeded(verify(*module)));
    EXPECT_THAT(errors, ElementsAre());
    return debugString(*module);
  }

  template <typename T>
  static std::string debugString(T printed) {
    std::string text;
    llvm::raw_string_ostream(text) << printed;
    return text;
  }

  static std::string types(const Built &built) {
    return llvm::join(
        llvm::map_range(built.getValues(),
                        [](Value one) { return debugString(one.getType()); }),
        " ");
  }

  /// Expects one error from `build`, and no change to the module.
  void refuses(StringRef message, function_ref<void()> build) {
    std::string before = print();
    build();
    EXPECT_THAT(errors, ElementsAre(HasSubstr(message.str())));
    EXPECT_TRUE(failed(b.status()));
    errors.clear();
    EXPECT_EQ(print(), before);
  }

  MLIRContext context;
  std::vector<std::string> errors;
  ScopedDiagnosticHandler handler{
      &context, [this](Diagnostic &error) { errors.push_back(error.str()); }};
  OwningOpRef<ptx::ModuleOp> module =
      createModule(UnknownLoc::get(&context), "8.0", "sm_90a");
  PTXBuilder b{*module};
  Value p, n, x;
};
} // namespace

TEST(Chains, JoinWithDots) {
  EXPECT_EQ((Chain("ld") + ".global" + "" + Chain() + DataType::F32).str(),
            "ld.global.f32");
  EXPECT_EQ((Chain() + "v4.f32").str(), "v4.f32");
}

TEST_F(Building, ResultsFollowFromTheTable) {
  EXPECT_EQ(types(b("popc.b64")(p)), "i32");
  EXPECT_EQ(types(b("mul.wide.u32")(n, 4)), "i64");
  EXPECT_EQ(types(b("cvt.rn.f16x2.f32")(x, x)), "vector<2xf16>");
  EXPECT_EQ(types(b("setp.lt.f32")(x, 0.0)), "i1");
  EXPECT_EQ(types(b("ld.global.v2.f64")(b.address(p, 16))), "f64 f64");
  EXPECT_EQ(types(b("elect.sync")(-1)), "i32 i1");
  EXPECT_EQ(types(b("mov.b64")(b.vector({n, n}))), "i64");
  EXPECT_EQ(types(b("st.global.f32")(b.address(p), x)), "");
  EXPECT_EQ(types(b("mbarrier.arrive.shared::cluster.b64")(b.address(n))), "");
  EXPECT_EQ(b.sreg("%clock64").getType(), b.getI64Type());
  print();
  EXPECT_TRUE(succeeded(b.status()));
}

TEST_F(Building, DestinationsCanBeChosen) {
  EXPECT_EQ(types(b("ld.global.u8").into(b.getI32Type())(b.address(p))), "i32");
  EXPECT_EQ(types(b("mov.b64").into(b.vector({b.sink(), b.result()}))(p)),
            "i32");
  EXPECT_EQ(types(b("shfl.sync.up.b32")
                      .into(b.pair(b.getF32Type(), b.result()))(x, 1, 0, -1)),
            "f32 i1");
  EXPECT_THAT(print(), HasSubstr("\"b64\" {_, out}, %p"));
}

TEST_F(Building, LiteralsGetThePrecisionOfTheirOperand) {
  b("add.f32")(x, 0.5);
  b("mov.f64")(0.25F);
  b("mov.b32")(2.0);
  std::string text = print();
  EXPECT_THAT(text, HasSubstr("%x, f32(5.0"));
  EXPECT_THAT(text, HasSubstr("\"f64\" f64(2.5"));
  EXPECT_THAT(text, HasSubstr("\"b32\" f32(2.0"));
}

TEST_F(Building, AddressesGetTheSpaceOfTheirOperand) {
  b("cp.async.ca.shared.global")(b.address(n, 8), b.address(p), 4);
  b("st.global.v4.f32")(b.address(p), b("ld.shared.v4.f32")(b.address(n)));
  std::string text = print();
  EXPECT_THAT(text, HasSubstr("%n + 8 : i32 -> !ptx.addr<shared>"));
  EXPECT_THAT(text, HasSubstr("%p : i64 -> !ptx.addr<global>"));
}

TEST_F(Building, ImplicitValues) {
  Built low = b("add.cc.u32")(n, n);
  EXPECT_EQ(types(low), "i32 i1");
  EXPECT_EQ(types(b("addc.u32").with(low[1])(n, 0)), "i32");
  EXPECT_EQ(types(b("ld.global.b32").unless(low[1]).otherwise(x)(b.address(p))),
            "f32");
  Built fenced = b("wgmma.fence.sync.aligned").with({x, x, x, x})();
  EXPECT_EQ(types(b("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16")(
                fenced, p, p, low[1], 1, 1, 0, 0)),
            "f32 f32 f32 f32");
  print();
}

TEST_F(Building, LoopsAndCalls) {
  Block *loop = b.label(b.getI32Type()), *done = b.label();
  FunctionOpInterface square;
  {
    OpBuilder::InsertionGuard restore(b);
    Signature signature;
    signature.name = b.getStringAttr("square");
    signature.parameters = {{b.getF32Type(), "", /*isResult=*/true, {}},
                            {b.getF32Type(), "a", /*isResult=*/false, {}}};
    square = b.function(signature);
    b("ret").with(b("mul.f32")(b.argument(0), b.argument(0)).getValues())();
  }
  ASSERT_TRUE(succeeded(b.place(loop, n)));
  EXPECT_EQ(types(b("call")(b.callee(cast<FuncOp>(*square)), b.list({x}))),
            "f32");
  Value next = b("sub.s32")(loop->getArgument(0), 1);
  b("bra").when(b("setp.eq.s32")(next, 0))(done);
  b("bra")(PTXBuilder::Operand(loop, next));
  ASSERT_TRUE(succeeded(b.place(done)));
  print();
  EXPECT_EQ(done->getParent()->getBlocks().size(), 4u);
  EXPECT_EQ(llvm::range_size(loop->getPredecessors()), 2u);
}

TEST_F(Building, RegisterForm) {
  b.setRegisterForm(true);
  Block *later = b.label();
  ASSERT_TRUE(succeeded(b.place(later)));
  Value sum = b.reg(DataType::U32, "sum");
  Built added = b("add.u32").into(sum)(b.sreg("tid.x"), 1);
  EXPECT_EQ(added[0], sum);
  EXPECT_EQ(added.getOp()->getNumResults(), 0u);
  EXPECT_EQ(types(b("cvt.rn.f32.u32")(sum)), "!ptx.reg<f32>");
  EXPECT_EQ(types(b("add.cc.u32")(sum, sum)), "!ptx.reg<b32>");
  EXPECT_TRUE(sum.getParentBlock()->isEntryBlock());
  EXPECT_THAT(print(), HasSubstr("sreg(\"tid.x\")"));
}

TEST_F(Building, MistakesAreDiagnosedAndLeaveNothing) {
  refuses("did you mean 'fma'", [&] { b("fmaa.rn.f32")(x, x, x); });
  refuses("needs one of", [&] { b("fma.f32")(x, x, x); });
  refuses("takes 3 operands", [&] { b("add.f32")(x); });
  refuses("operand 'b'", [&] { b("st.global.f32")(b.address(p), 1); });
  refuses("64 bits", [&] { b("ld.global.f32")(b.address(n)); });
  refuses("sm_100a", [&] { b("tcgen05.wait::st.sync.aligned")(); });
  refuses("a guard must be a predicate", [&] { b("ret").when(n)(); });
  refuses("need a guard", [&] { b("mov.f32").otherwise(x)(x); });
  refuses("carry flag", [&] { b("addc.u32")(n, n); });
  refuses("unknown selector", [&] { b("mov.b32")(b.select(n, "q7")); });
  refuses("at least one", [&] { b("mov.b64")(b.vector({})); });
  refuses("tid", [&] { b.sreg("tyd.x"); });
  refuses("entry block", [&] { b("bra")(p.getParentBlock()); });
  refuses("already declared", [&] { b.kernel("k"); });
  refuses("not a PTX identifier", [&] { b.kernel("a;b"); });
  refuses("no argument 3", [&] { b.argument(3); });
  b.setRegisterForm(true);
  refuses("operand 'b'", [&] { b("add.f32")(x, p); });
  b.kernel("other");
  refuses("another function", [&] { b("neg.f32")(x); });
}

TEST_F(Building, OneMistakeGivesOneDiagnostic) {
  refuses("needs one of", [&] {
    Value wrong = b("fma.f32")(x, x, x);
    EXPECT_FALSE(wrong);
    EXPECT_FALSE(b("st.global.f32")(b.address(p), wrong).getOp());
  });
}

TEST_F(Building, ModulesAreChecked) {
  EXPECT_FALSE(createModule(b.getLoc(), "7.0", "sm_90"));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("sm_90")));
}

TEST_F(Building, ListenersHearOnlyOfValidOps) {
  struct Counter : OpBuilder::Listener {
    void notifyOperationInserted(Operation *, OpBuilder::InsertPoint) override {
      ++count;
    }
    unsigned count = 0;
  } counter;
  b.setListener(&counter);
  b("ld.global.f32")(b.address(p));
  b("ld.global.f32")(b.address(x));
  EXPECT_EQ(counter.count, 2u);
}

TEST_F(Building, VectorsAndDescriptors) {
  ISA::MatrixLayout layout;
  layout.strideOffset = 1024;
  layout.swizzle = 128;
  Value matrix = b.createChecked<WgmmaDescriptorOp>(n, layout);
  Value sums =
      b("ld.global.v4.f32")
          .into(Type(VectorType::get(4, b.getF32Type())))(b.address(p));
  sums = b("wgmma.fence.sync.aligned").with(sums)();
  Built started = b("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16")(
      sums, matrix, matrix, 1, 1, 1, 0, 0);
  EXPECT_EQ(types(started), "vector<4xf32>");
  EXPECT_THAT(print(), HasSubstr("stride_offset(1024) swizzle(128) : i32"));

  ISA::MmaDescriptor product;
  product.kind = "f16";
  product.m = 128;
  product.n = 12;
  product.dType = DataType::F32;
  product.aType = product.bType = DataType::F16;
  refuses("'n' must be a multiple of 8",
          [&] { b.createChecked<Tcgen05InstructionDescriptorOp>(product); });
}
