//===- Language.cpp - Special registers, directives and features ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Language.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::isa;

template <typename Row>
static const Row *findByName(StringRef name) {
  const Row *found = llvm::find_if(
      Row::all(), [&](const Row &row) { return row.name == name; });
  return found == Row::all().end() ? nullptr : found;
}

const SpecialRegister *SpecialRegister::lookup(StringRef name) {
  name.consume_front("%");
  return findByName<SpecialRegister>(name);
}

const FunctionDirective *FunctionDirective::lookup(StringRef name) {
  return findByName<FunctionDirective>(name);
}

static const auto &getInfo(Feature feature) {
  return ptx::isa::detail::featureInfos[static_cast<unsigned>(feature)];
}

MaybeFault ptx::isa::checkFeature(Feature feature, const Platform &platform) {
  const auto &info = getInfo(feature);
  if (MaybeFault fault =
          checkAvailable(info.availability, platform, info.subject))
    return fault;
  return checkNotRemoved(info.removal, platform, info.subject);
}

Support ptx::isa::getSupport(Feature feature) {
  Support support = Support::all();
  support.keepOnly(getInfo(feature).availability);
  support.remove(getInfo(feature).removal);
  return support;
}

StringRef ptx::isa::getSubject(Feature feature) {
  return getInfo(feature).subject;
}
