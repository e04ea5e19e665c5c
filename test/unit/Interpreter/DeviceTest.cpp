//===- DeviceTest.cpp - Lasting memory, and host threads ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Device.h"

#include "mlir/IR/BuiltinOps.h"
#include "ptx/Interpreter/Profile.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/SourceMgr.h"
#include "gmock/gmock.h"

#include <thread>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using llvm::cantFail;
using testing::HasSubstr;

constexpr StringLiteral text = R"(.version 8.0
.target sm_80
.address_size 64
.global .u32 _ZN2ns5totalE = 100;
.const .u32 step = 1;
.global .attribute(.managed) .u32 both = 7;
.global .u64 callback;
.extern .global .u32 elsewhere;
.extern .func (.param .u64 p) malloc(.param .u64 size);
.extern .func free(.param .u64 p);

.entry _Z5countv() {
  .reg .u32 n;
  ld.const.u32 n, [step];
  red.global.add.u32 [_ZN2ns5totalE], n;
}
.entry copy(.param .align 8 .b8 pair[16]) {
  .reg .u64 to, from;
  .reg .u32 v;
  ld.param.v2.u64 {to, from}, [pair];
  ld.u32 v, [from];
  st.u32 [to], v;
}
// Each block works for a while, and writes its number.
.entry number(.param .u64 out) {
  .reg .u32 i, block;
  .reg .u64 p;
  .reg .pred more;
  mov.u32 i, 0;
again:
  add.u32 i, i, 1;
  setp.lt.u32 more, i, 1000;
  @more bra again;
  ld.param.u64 p, [out];
  mov.u32 block, %ctaid.x;
  mad.wide.u32 p, block, 4, p;
  st.u32 [p], block;
}
// Each block takes and frees memory, and waits until `wanted` have done so.
.entry meet(.param .u64 counter, .param .u32 wanted) {
  .reg .u32 n, all;
  .reg .u64 p, own;
  .reg .pred early;
  call (own), malloc, (4);
  st.u32 [own], 1;
  call free, (own);
  ld.param.u64 p, [counter];
  ld.param.u32 all, [wanted];
  red.release.gpu.add.u32 [p], 1;
wait:
  ld.acquire.gpu.u32 n, [p];
  setp.lt.u32 early, n, all;
  @early bra wait;
}
.func bump() { red.global.add.u32 [both], 1; }
.func broken() { red.global.add.u32 [elsewhere], 1; }
.entry choose(.param .u32 which) {
  .reg .u32 n;
  .reg .u64 f;
  .reg .pred other;
  ld.param.u32 n, [which];
  setp.ne.u32 other, n, 0;
  mov.u64 f, bump;
  @other mov.u64 f, broken;
  st.global.u64 [callback], f;
}
.entry invoke() {
  .reg .u64 f;
  ld.global.u64 f, [callback];
type: .callprototype _ ();
  call f, type;
}
)";

template <typename T>
static MutableArrayRef<uint8_t> bytesOf(T &value) {
  return {reinterpret_cast<uint8_t *>(&value), sizeof(value)};
}

static Argument u32(uint32_t value) {
  return Argument::getScalar(Argument::Kind::Integer, value, 4);
}

template <typename T>
static Fault faultOf(llvm::Expected<T> result) {
  return result ? Fault(Fault::Kind::Cancelled, "no fault")
                : takeFault(result.takeError());
}

namespace {
class DeviceTest : public testing::Test {
protected:
  LoadedModule load() {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, "k.ptx"),
                               SMLoc());
    return cantFail(device.load(*ptx::importPTX(sources, &context)));
  }
  llvm::Expected<Progress> launch(StringRef name,
                                  ArrayRef<Argument> arguments = {}) {
    return cantFail(module.getKernel(name)).launch(options, arguments);
  }
  llvm::Expected<Progress> copy(DeviceAddress to, DeviceAddress from) {
    std::array<DeviceAddress, 2> pair = {to, from};
    return launch("copy", Argument::getBytes(bytesOf(pair)));
  }
  DeviceAddress find(StringRef name) {
    return cantFail(module.getVariable(name)).address;
  }
  uint32_t read(DeviceAddress address) {
    uint32_t value = 0;
    cantFail(device.read(address, bytesOf(value)));
    return value;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  Device device;
  LoadedModule module = load();
  LaunchOptions options;
};
} // namespace

TEST_F(DeviceTest, VariablesLastAndBelongToTheirModule) {
  cantFail(launch("count"));
  uint32_t step = 20;
  cantFail(device.write(find("step"), bytesOf(step)));
  cantFail(launch("count()"));
  EXPECT_EQ(read(find("ns::total")), 121U);

  DeviceAddress old = find("ns::total");
  module = load();
  EXPECT_EQ(read(find("_ZN2ns5totalE")), 100U);
  EXPECT_FALSE(device.findAllocation(old));
  EXPECT_EQ(faultOf(module.getVariable("none")).kind, Fault::Kind::NotFound);
  EXPECT_THAT(faultOf(module.getVariable("elsewhere")).message,
              HasSubstr("does not define"));
}

TEST_F(DeviceTest, KernelReachesOnlyWhatIsMapped) {
  uint32_t host = 5;
  auto own = reinterpret_cast<DeviceAddress>(&host);
  DeviceAddress out = cantFail(device.allocate(4));
  EXPECT_EQ(faultOf(copy(out, own)).kind, Fault::Kind::IllegalAddress);

  cantFail(device.mapUnified(bytesOf(host)));
  EXPECT_THAT(toString(device.mapUnified(bytesOf(host))), HasSubstr("already"));
  cantFail(copy(out, own));
  EXPECT_EQ(read(out), 5U);
  cantFail(copy(cantFail(device.map(bytesOf(host))), find("both")));
  EXPECT_EQ(host, 7U);

  cantFail(device.free(own));
  EXPECT_THAT(faultOf(copy(out, own)).message, HasSubstr("no longer mapped"));
  cantFail(device.free(out));
  EXPECT_THAT(faultOf(copy(out, find("both"))).message, HasSubstr("was freed"));
  EXPECT_THAT(toString(device.free(out)), HasSubstr("was freed"));
  EXPECT_THAT(toString(device.free(find("both"))), HasSubstr("a variable"));
}

TEST_F(DeviceTest, HostCopiesStayWithinAnAllocation) {
  uint64_t before = device.getFreeBytes();
  DeviceAddress at = cantFail(device.allocate(14));
  EXPECT_EQ(device.getFreeBytes(), before - 14);
  cantFail(device.fill(at, {1, 2}, 7));
  cantFail(device.copy(at, at + 1, 3));
  EXPECT_EQ(read(at), 0x02020102U);
  EXPECT_EQ(read(at + 10), 0x02010201U);
  EXPECT_THAT(toString(device.fill(at, {1, 2}, 8)), HasSubstr("is 14 bytes"));
  EXPECT_EQ(faultOf(device.allocate(before)).kind, Fault::Kind::OutOfMemory);
}

TEST_F(DeviceTest, FunctionPointersPassBetweenKernels) {
  cantFail(launch("choose", u32(0)));
  cantFail(launch("invoke"));
  EXPECT_EQ(read(find("both")), 8U);
  cantFail(launch("choose", u32(1)));
  EXPECT_THAT(
      faultOf(launch("invoke")).message,
      testing::MatchesRegex("cannot call 'broken': k.ptx:.*elsewhere.*"));
}

TEST_F(DeviceTest, ThreadsRunEachBlockOnce) {
  std::array<uint32_t, 200> out{};
  options.grid = {200, 1, 1};
  options.threads = 4;
  Progress done = cantFail(launch("number", Argument::getBuffer(bytesOf(out))));
  EXPECT_EQ(done.finishedBlocks, 200U);
  EXPECT_EQ(done.threadInstructions, 200U * 3005);
  for (auto [index, value] : llvm::enumerate(out))
    EXPECT_EQ(value, index);
}

TEST_F(DeviceTest, ThreadsReportTheFaultOfTheLowestBlock) {
  std::array<uint32_t, 100> out{};
  options.grid = {200, 1, 1};
  options.threads = 4;
  Fault fault = faultOf(launch("number", Argument::getBuffer(bytesOf(out))));
  EXPECT_THAT(fault.getSummary(), HasSubstr("block (100,0,0)"));
  EXPECT_EQ(out.back(), 99U);
}

TEST_F(DeviceTest, ThreadsStopWhenCancelled) {
  options.grid = {1U << 20, 1, 1};
  options.threads = 3;
  options.onProgress = [caller = std::this_thread::get_id()](const Progress &) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return false;
  };
  Argument out = Argument::getAddress(cantFail(device.allocate(4U << 20)));
  EXPECT_EQ(faultOf(launch("number", out)).kind, Fault::Kind::Cancelled);
}

TEST_F(DeviceTest, BlocksWaitForEachOtherOnAnyNumberOfThreads) {
  options.grid = {300, 1, 1};
  for (unsigned threads : {0, 1, 4}) {
    options.threads = threads;
    uint32_t counter = 0;
    Argument shared = Argument::getBuffer(bytesOf(counter));
    cantFail(launch("meet", {shared, u32(300)}));
    EXPECT_EQ(counter, 300U);
    EXPECT_EQ(faultOf(launch("meet", {shared, u32(601)})).kind,
              Fault::Kind::Deadlock);
    EXPECT_EQ(counter, 600U);
  }
}

TEST_F(DeviceTest, CooperativeGridMustFitTheChip) {
  options.isCooperative = true;
  options.block = {1024, 1, 1};
  options.grid = {2 * device.getOptions().chip.multiprocessors, 1, 1};
  cantFail(launch("count"));
  ++options.grid[0];
  EXPECT_EQ(faultOf(launch("count")).kind,
            Fault::Kind::CooperativeLaunchTooLarge);
}

TEST_F(DeviceTest, HostThreadsShareADevice) {
  std::vector<std::thread> threads(4);
  for (std::thread &thread : threads)
    thread = std::thread([this] {
      for (unsigned i = 0; i < 50; ++i) {
        cantFail(launch("count"));
        cantFail(device.free(cantFail(device.allocate(i))));
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  EXPECT_EQ(read(find("ns::total")), 300U);
}

TEST_F(DeviceTest, ProfileAddsUpOverLaunches) {
  Profile profile;
  options.profile = &profile;
  options.block = {40, 1, 1};
  cantFail(launch("count"));
  cantFail(launch("count"));
  const LineCounts &atomic = profile.lines[{"k.ptx", 15}];
  EXPECT_EQ(atomic.warpInstructions, 4U);
  EXPECT_EQ(atomic.threadInstructions, 80U);
  EXPECT_EQ(atomic.globalSectors, 4U);
}
