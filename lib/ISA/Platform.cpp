//===- Platform.cpp - Versions, targets and availability ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Platform.h"

#include "Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Alternative = Availability::Alternative;

/// The verifier parses a version for each op, and `getAsInteger` is slow.
static std::optional<unsigned> parseDecimal(StringRef digits, unsigned most) {
  unsigned number = 0;
  for (char digit : digits) {
    number = 10 * number + (digit - '0');
    if (!llvm::isDigit(digit) || number > most)
      return std::nullopt;
  }
  return digits.empty() ? std::nullopt : std::optional(number);
}

std::optional<Version> Version::parse(StringRef text) {
  StringRef majorText = text.split('.').first;
  std::optional<unsigned> majorPart = parseDecimal(majorText, UINT8_MAX);
  std::optional<unsigned> minorPart =
      parseDecimal(text.substr(majorText.size() + 1), 9);
  if (!majorPart || !minorPart)
    return std::nullopt;
  Version version(*majorPart, *minorPart);
  if (!llvm::binary_search(all(), version))
    return std::nullopt;
  return version;
}

std::string Version::str() const {
  return (Twine(code / 10) + "." + Twine(code % 10)).str();
}

const Target *Target::lookup(StringRef name) {
  if (!name.consume_front("sm_") && !name.consume_front("compute_"))
    return nullptr;
  static const llvm::StringMap<const Target *> bySuffix = [] {
    llvm::StringMap<const Target *> targets;
    for (const Target &target : all())
      targets[target.name.drop_front(strlen("sm_"))] = &target;
    return targets;
  }();
  return bySuffix.lookup(name);
}

bool Availability::mayCover(const Platform &platform) const {
  return llvm::any_of(alternatives, [&](const Alternative &alternative) {
    return (!platform.version || *platform.version >= alternative.since) &&
           (!platform.target || alternative.has(*platform.target));
  });
}

bool Availability::mustCover(const Platform &platform) const {
  Version least = platform.version.value_or(
      platform.target ? platform.target->since : Version::all().front());
  return llvm::any_of(alternatives, [&](const Alternative &alternative) {
    return least >= alternative.since &&
           (platform.target ? alternative.has(*platform.target)
                            : alternative.targetText.empty());
  });
}

static std::string describeTargets(ArrayRef<Alternative> alternatives) {
  SmallVector<std::string> items;
  for (const Alternative &alternative : alternatives) {
    for (StringRef name : llvm::split(alternative.targetText, '|')) {
      std::string item = name.ends_with("a")   ? name.str()
                         : name.ends_with("f") ? (name + " family").str()
                                               : (name + " or later").str();
      if (!name.empty() && !llvm::is_contained(items, item))
        items.push_back(item);
    }
  }
  return joinAlternatives(items);
}

std::string Availability::str() const {
  std::string text;
  llvm::ListSeparator separator("; or ");
  for (const Alternative &alternative : alternatives) {
    text += separator;
    std::string targets = describeTargets(alternative);
    if (targets.empty() || alternative.since != Version::all().front())
      text +=
          "PTX " + alternative.since.str() + (targets.empty() ? "" : " and ");
    text += targets;
  }
  return text;
}

MaybeFault ptx::ISA::checkAvailable(const Availability &availability,
                                    const Platform &platform,
                                    const Twine &subject) {
  if (availability.mayCover(platform))
    return std::nullopt;

  std::optional<Version> least, leastHere;
  for (const Alternative &alternative : availability.alternatives) {
    least = std::min(least.value_or(alternative.since), alternative.since);
    if (!platform.target || alternative.has(*platform.target))
      leastHere =
          std::min(leastHere.value_or(alternative.since), alternative.since);
  }
  if (leastHere && platform.version) {
    Fault fault(subject + " needs PTX " + leastHere->str() +
                " or later; this module has version " +
                platform.version->str());
    fault.conflict = Fault::Conflict::Version;
    return fault;
  }
  Fault fault(subject + " needs " + describeTargets(availability.alternatives) +
              "; this module targets " + platform.target->name);
  fault.conflict = Fault::Conflict::Target;
  if (least && platform.version && *platform.version < *least)
    fault.hint = "it also needs PTX " + least->str() + " or later";
  return fault;
}

std::string ptx::ISA::describeRemoval(const Availability &removal) {
  std::string where;
  for (const Alternative &alternative : removal.alternatives) {
    if (!where.empty())
      where += ", nor";
    if (!alternative.targetText.empty())
      where += " on " + describeTargets(alternative);
    if (alternative.since != Version::all().front())
      where += " from PTX " + alternative.since.str() + " on";
  }
  return where;
}

MaybeFault ptx::ISA::checkNotRemoved(const Availability &removal,
                                     const Platform &platform,
                                     const Twine &subject) {
  for (const Alternative &alternative : removal.alternatives) {
    if (!Availability{alternative}.mustCover(platform))
      continue;
    Fault fault(subject + " is not supported" + describeRemoval({alternative}));
    fault.conflict = alternative.targetText.empty() ? Fault::Conflict::Version
                                                    : Fault::Conflict::Target;
    return fault;
  }
  return std::nullopt;
}

static unsigned indexOf(Version version) {
  return llvm::lower_bound(Version::all(), version) - Version::all().begin();
}

static uint64_t versionsFrom(Version first) {
  return llvm::maskTrailingOnes<uint64_t>(Version::all().size()) &
         llvm::maskTrailingZeros<uint64_t>(indexOf(first));
}

Support Support::all() {
  Support support;
  for (const Target &target : Target::all())
    support.versions[target.getIndex()] = versionsFrom(target.since);
  return support;
}

Support Support::of(const Availability &availability) {
  Support support;
  for (const Alternative &alternative : availability.alternatives) {
    uint64_t covered = versionsFrom(alternative.since);
    for (const Target &target : Target::all())
      if (alternative.has(target))
        support.versions[target.getIndex()] |= covered;
  }
  return support;
}

void Support::keepOnly(const Availability &availability) {
  *this &= of(availability);
}

void Support::remove(const Availability &removal) {
  Support removed = of(removal);
  for (auto [mine, theirs] : llvm::zip(versions, removed.versions))
    mine &= ~theirs;
}

Support &Support::operator&=(const Support &other) {
  for (auto [mine, theirs] : llvm::zip(versions, other.versions))
    mine &= theirs;
  return *this;
}

Support &Support::operator|=(const Support &other) {
  for (auto [mine, theirs] : llvm::zip(versions, other.versions))
    mine |= theirs;
  return *this;
}

bool Support::contains(Version version, const Target &target) const {
  return versions[target.getIndex()] >> indexOf(version) & 1;
}

std::optional<Version> Support::getLeastVersion(const Target &target) const {
  uint64_t mask = versions[target.getIndex()];
  if (!mask)
    return std::nullopt;
  return Version::all()[llvm::countr_zero(mask)];
}
