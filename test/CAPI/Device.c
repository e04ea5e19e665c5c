//===- Device.c - Tests of the device -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Device.h"
#include "Check.h"
#include "ptx-c/Target.h"

static const char source[] = ".version 8.0\n"
                             ".target sm_80\n"
                             ".address_size 64\n"
                             ".file 1 \"count.cu\"\n"
                             ".global .u32 total = 5;\n"
                             ".entry _Z5countPj(.param .u64 out) .reqntid 4 {\n"
                             "  .reg .b64 p; .reg .b32 i;\n"
                             "  ld.param.u64 p, [out];\n"
                             "  mov.u32 i, %tid.x;\n"
                             "  mad.wide.u32 p, i, 4, p;\n"
                             "  .loc 1 9 3\n"
                             "  st.global.u32 [p], i;\n"
                             "  .loc 1 10 3\n"
                             "  red.global.add.u32 [total], 1;\n"
                             "}\n"
                             ".entry clash() {\n"
                             "  .reg .b32 i;\n"
                             "  mov.u32 i, %tid.x;\n"
                             "  st.global.u32 [total], i;\n"
                             "}\n";

static bool works(MlirPTXFault fault) {
  if (mlirPTXFaultIsNull(fault))
    return true;
  mlirPTXFaultDestroy(fault);
  return false;
}

static bool fails(MlirPTXFault fault, MlirPTXFaultKind kind, const char *part) {
  if (mlirPTXFaultIsNull(fault))
    return false;
  Text text = {0};
  mlirPTXFaultPrint(fault, append, &text);
  bool matches = mlirPTXFaultGetKind(fault) == kind && contains(&text, part);
  mlirPTXFaultDestroy(fault);
  return matches;
}

static MlirPTXLoadedModule load(MlirContext context, MlirPTXDevice device) {
  MlirModule module = mlirPTXImport(context, ref(source), ref("k.ptx"), 0);
  MlirPTXLoadedModule loaded = {0};
  CHECK(works(
      mlirPTXDeviceLoad(device, mlirModuleGetOperation(module), &loaded)));
  mlirModuleDestroy(module);
  return loaded;
}

static void keepStore(const MlirPTXLineCounts *counts, void *kept) {
  if (equals(counts->line.file, "count.cu") && counts->line.line == 9)
    *(MlirPTXLineCounts *)kept = *counts;
}

static void checkOverrun(MlirPTXFault fault) {
  MlirPTXEvent event = mlirPTXFaultGetEvent(fault);
  CHECK(event.hasThread && event.thread.x == 3 && event.numFrames == 1);
  CHECK(event.frames[0].place.line == 12);
  CHECK(event.frames[0].numSourceLines == 1);
  CHECK(equals(event.frames[0].sourceLines[0].file, "count.cu"));
  CHECK(fails(fault, MlirPTXFaultIllegalAddress, "count.cu:9:3"));
}

void testDevice(MlirContext context) {
  MlirPTXDevice device;
  CHECK(fails(mlirPTXDeviceCreate((MlirPTXDeviceOptions){.chip = ref("gfx90")},
                                  &device),
              MlirPTXFaultInvalidValue, "no chip 'gfx90'"));
  CHECK(works(mlirPTXDeviceCreate((MlirPTXDeviceOptions){0}, &device)));
  MlirPTXLoadedModule module = load(context, device);
  MlirPTXKernel kernel;
  CHECK(fails(mlirPTXLoadedModuleGetKernel(module, ref("other"), &kernel),
              MlirPTXFaultNotFound, "no kernel 'other'"));
  CHECK(works(mlirPTXLoadedModuleGetKernel(module, ref("count"), &kernel)));
  MlirPTXDeviceAddress total = 0, out = 0, mapped = 0;
  uint64_t size = 0;
  CHECK(works(
      mlirPTXLoadedModuleGetVariable(module, ref("total"), &total, &size)));
  mlirPTXLoadedModuleDestroy(module);

  MlirPTXLineCounts store = {0};
  MlirPTXLaunchOptions options = {.onLineCounts = keepStore,
                                  .userData = &store};
  MlirPTXKernelArgument argument = {&out, sizeof out};
  CHECK(works(mlirPTXDeviceAllocate(device, 16, &out)));
  CHECK(works(mlirPTXKernelLaunch(kernel, &options, 1, &argument)));
  CHECK(store.threadInstructions == 4 && store.globalSectors == 1);
  options.grid.x = 2;
  CHECK(works(mlirPTXKernelLaunch(kernel, &options, 1, &argument)));
  uint32_t count = 0, host[3] = {0};
  CHECK(works(mlirPTXDeviceRead(device, &count, total, size)) && count == 17);

  CHECK(works(mlirPTXDeviceMap(device, host, sizeof host, &mapped)));
  CHECK(works(mlirPTXDeviceWrite(device, out + 4, &count, 4)));
  CHECK(works(mlirPTXDeviceCopy(device, mapped, out + 4, sizeof host)));
  CHECK(host[0] == 17 && host[1] == 2 && host[2] == 3);

  CHECK(works(mlirPTXDeviceFree(device, out)));
  CHECK(fails(mlirPTXKernelLaunch(kernel, &options, 1, &argument),
              MlirPTXFaultIllegalAddress, "was freed"));
  argument.data = &mapped;
  checkOverrun(mlirPTXKernelLaunch(kernel, &options, 1, &argument));
  mlirPTXDeviceDestroy(device);
  argument.size = 4;
  CHECK(fails(mlirPTXKernelLaunch(kernel, &options, 1, &argument),
              MlirPTXFaultInvalidLaunch, "does not fit '.u64 out'"));
  mlirPTXKernelDestroy(kernel);
}

static void checkRace(const MlirPTXFinding *finding, void *count) {
  ++*(int *)count;
  CHECK(equals(finding->kind, "race") && finding->isError);
  CHECK(equals(finding->variable, "total") && finding->numAccesses == 2);
  CHECK(finding->accesses[1].frames[0].place.line == 19);
}

void testChecker(MlirContext context) {
  MlirPTXDeviceOptions options = {0};
  CHECK(fails(mlirPTXCheckerCreate(ref("rice"), ref(""), &options.checker),
              MlirPTXFaultInvalidValue, "rice"));
  CHECK(works(mlirPTXCheckerCreate(ref(""), ref(""), &options.checker)));
  MlirPTXDevice device;
  CHECK(works(mlirPTXDeviceCreate(options, &device)));
  MlirPTXLoadedModule module = load(context, device);
  MlirPTXKernel kernel;
  CHECK(works(mlirPTXLoadedModuleGetKernel(module, ref("clash"), &kernel)));
  CHECK(works(mlirPTXKernelLaunch(
      kernel, &(MlirPTXLaunchOptions){.block = {.x = 64}}, 0, NULL)));
  int races = 0;
  mlirPTXCheckerForEachFinding(options.checker, checkRace, &races);
  CHECK(races == 1);
  mlirPTXCheckerDestroy(options.checker);
  mlirPTXDeviceDestroy(device);
  mlirPTXLoadedModuleDestroy(module);
  mlirPTXKernelDestroy(kernel);
}

void testTensorMap(MlirContext context) {
  MlirPTXTiledTensor tensor = {.rank = 1,
                               .globalAddress = 0x1000,
                               .globalDim = {64},
                               .boxDim = {16},
                               .elementStrides = {1}};
  uint64_t map[16];
  CHECK(works(mlirPTXTensorMapEncodeTiled(&tensor, map)) && map[0] == 0x1000);
  tensor.boxDim[0] = 512;
  CHECK(fails(mlirPTXTensorMapEncodeTiled(&tensor, map),
              MlirPTXFaultInvalidValue, "boxDim"));
}
