//===- Language.cpp - Special registers, directives and features ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Language.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/bit.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

size_t ptx::ISA::getModifierLength(StringRef text) {
  size_t length = text.take_while(isNameCharacter).size();
  for (bool isQualified = false; length > 0; isQualified = true) {
    StringRef rest = text.drop_front(length);
    if (!rest.consume_front("::") && !(isQualified && rest.consume_front(":")))
      break;
    StringRef word = rest.take_while(isNameCharacter);
    if (word.empty())
      break;
    length = word.end() - text.begin();
  }
  return length;
}

bool ptx::ISA::isByteMask(uint64_t mask) {
  return mask != 0 && llvm::countr_zero(mask) % 8 == 0 &&
         mask >> llvm::countr_zero(mask) == 0xff;
}

MaybeFault ptx::ISA::checkVersion(StringRef text) {
  if (Version::parse(text))
    return std::nullopt;
  Fault fault("unknown PTX version '" + text + "'");
  SmallVector<std::string> near;
  for (Version version : Version::all())
    if (StringRef(version.str()).split('.').first == text.split('.').first)
      near.push_back(version.str());
  fault.hint = near.empty() ? "the newest is " + Version::latest().str()
                            : "expected " + joinAlternatives(near);
  return fault;
}

MaybeFault ptx::ISA::checkTarget(StringRef name,
                                 std::optional<Version> version) {
  const Target *target = Target::lookup(name);
  if (!target) {
    SmallVector<StringRef> names;
    for (const Target &known : Target::all())
      if (!known.obscure)
        names.push_back(known.name);
    return Fault("unknown target '" + name + "'" + suggest(name, names));
  }
  Availability::Alternative since{target->since, ~uint64_t(0), ""};
  Platform platform;
  platform.version = version;
  return checkAvailable({since}, platform, "the target " + name);
}

std::optional<Feature> ptx::ISA::lookupTargetOption(StringRef name) {
  return llvm::StringSwitch<std::optional<Feature>>(name)
      .Case("texmode_unified", Feature::TextureModeOption)
      .Case("texmode_independent", Feature::TextureModeOption)
      .Case("debug", Feature::DebugOption)
      .Case("map_f64_to_f32", Feature::MapF64Option)
      .Default(std::nullopt);
}

Fault ptx::ISA::explainUnknownSpecialRegister(StringRef name) {
  SmallVector<StringRef> names;
  for (const SpecialRegister &special : SpecialRegister::all())
    names.push_back(special.name);
  return Fault("unknown special register '%" + name + "'" +
               suggest(name.split('.').first, names, "%"));
}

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

const Pragma *Pragma::lookup(StringRef text) {
  const Pragma *found = llvm::find_if(
      all(), [&](const Pragma &row) { return text.starts_with(row.name); });
  return found == all().end() ? nullptr : found;
}

static const auto &getInfo(Feature feature) {
  return ptx::ISA::detail::featureInfos[static_cast<unsigned>(feature)];
}

MaybeFault ptx::ISA::checkFeature(Feature feature, const Platform &platform) {
  const auto &info = getInfo(feature);
  if (MaybeFault fault =
          checkAvailable(info.availability, platform, info.subject))
    return fault;
  return checkNotRemoved(info.removal, platform, info.subject);
}

Support ptx::ISA::getSupport(Feature feature) {
  Support support = Support::all();
  support.keepOnly(getInfo(feature).availability);
  support.remove(getInfo(feature).removal);
  return support;
}

StringRef ptx::ISA::getSubject(Feature feature) {
  return getInfo(feature).subject;
}
