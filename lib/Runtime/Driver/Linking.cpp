//===- Linking.cpp - Linking at run time ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The result is PTX instead of a cubin. Programs only hand it back to the
// driver.
//
//===----------------------------------------------------------------------===//

#include "Driver/Modules.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
struct Link : Object {
  using Handle = CUlinkState;

  /// These point into the program's arrays, which must outlive the link.
  JitOptions options;
  std::vector<Source> sources;
  std::string result;
};
} // namespace

CUresult cuLinkCreate(unsigned count, CUjit_option *names, void **values,
                      CUlinkState *handle) {
  Call call;
  PTX_TRY(call.needContext());
  JitOptions options = {count, names, values};
  PTX_TRY(options.verify());
  PTX_REQUIRE(handle);
  Link &link = call.driver.create<Link>(call.context);
  link.options = options;
  return give(handle, getHandle(link));
}

static CUresult add(CUlinkState handle, CUjitInputType type,
                    function_ref<CUresult(const JitOptions &, Source &)> read) {
  Call call;
  Link *link = nullptr;
  PTX_TRY(call.need(handle, link));
  PTX_REQUIRE(unsigned(type) < CU_JIT_NUM_INPUT_TYPES);
  if (type > CU_JIT_INPUT_FATBINARY)
    return refuseUnsupported("linking a host object, an archive or LTO code");
  Source source;
  PTX_TRY(read(link->options, source));
  link->sources.push_back(std::move(source));
  return CUDA_SUCCESS;
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *data,
                       size_t size, const char *name, unsigned, CUjit_option *,
                       void **) {
  return add(link, type, [&](const JitOptions &options, Source &source) {
    PTX_REQUIRE(data);
    PTX_TRY(readBytes({static_cast<char *>(data), size}, options, source));
    if (name && *name)
      source.name = name;
    return CUDA_SUCCESS;
  });
}

CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path,
                       unsigned, CUjit_option *, void **) {
  return add(link, type, [&](const JitOptions &options, Source &source) {
    return readFile(path, options, source);
  });
}

CUresult cuLinkComplete(CUlinkState handle, void **image, size_t *size) {
  Call call;
  Link *link = nullptr;
  PTX_TRY(call.need(handle, link));
  PTX_REQUIRE(image && !link->sources.empty());
  PTX_TRY(
      link->options.finish(linkSources(link->sources).moveInto(link->result),
                           CUDA_ERROR_INVALID_PTX));
  giveIfWanted(size, link->result.size() + 1);
  return give(image, link->result.data());
}

CUresult cuLinkDestroy(CUlinkState handle) {
  Call call;
  Link *link = nullptr;
  PTX_TRY(call.need(handle, link));
  call.driver.destroy(*link);
  return CUDA_SUCCESS;
}
