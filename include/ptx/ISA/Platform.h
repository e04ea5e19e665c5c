//===- Platform.h - Versions, targets and availability --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_PLATFORM_H
#define PTX_ISA_PLATFORM_H

#include "ptx/ISA/Fault.h"

#include <array>

namespace mlir::ptx::ISA {

/// A PTX ISA version.
class Version {
public:
  constexpr Version(unsigned majorPart, unsigned minorPart)
      : code(majorPart * 10 + minorPart) {}

  /// Parses "8.7". Fails unless that version was released.
  static std::optional<Version> parse(StringRef text);
  /// Every released version, oldest first.
  static ArrayRef<Version> all();
  static Version latest() { return all().back(); }

  std::string str() const;
  /// 87 for 8.7, as in LLVM's `+ptx87`.
  unsigned getCode() const { return code; }

  bool operator==(Version other) const { return code == other.code; }
  bool operator!=(Version other) const { return code != other.code; }
  bool operator<(Version other) const { return code < other.code; }
  bool operator>=(Version other) const { return code >= other.code; }

private:
  unsigned code;
};

/// An architecture that `.target` can name.
struct Target {
  StringLiteral name;
  /// The chip's present number: 110 for both sm_101 and sm_110.
  unsigned number;
  /// 'f' for family-specific, 'a' for architecture-specific, else 0.
  char suffix;
  Version since;
  /// ptxas takes it, but it should not be suggested.
  bool obscure;

  static constexpr unsigned maxCount = 64;

  /// Finds "sm_90a", or its synonym "compute_90a".
  static const Target *lookup(StringRef name);
  /// Every target, oldest first.
  static ArrayRef<Target> all();
  unsigned getIndex() const { return this - all().data(); }
};

/// What code is checked against. An unknown part rules nothing out.
struct Platform {
  std::optional<Version> version;
  const Target *target = nullptr;
  /// 0 if the module does not say.
  unsigned addressSize = 64;
  bool independentTextures = false;
  bool inKernel = true;
};

/// The versions and targets that have something.
struct Availability {
  struct Alternative {
    Version since;
    /// One bit for each index into Target::all().
    uint64_t targets;
    /// The targets as the table writes them; empty for all.
    StringLiteral targetText;

    bool has(const Target &target) const {
      return targets >> target.getIndex() & 1;
    }
  };
  ArrayRef<Alternative> alternatives;

  /// Whether the platform has it for some, or for all, values of unknown parts.
  bool mayCover(const Platform &platform) const;
  bool mustCover(const Platform &platform) const;

  /// In words: "PTX 8.0 and sm_90 or later".
  std::string str() const;
};

/// A fault that says what `subject` needs, unless `platform` has it.
MaybeFault checkAvailable(const Availability &availability,
                          const Platform &platform, const Twine &subject);
/// A fault if `platform` is among those that lost `subject`.
MaybeFault checkNotRemoved(const Availability &removal,
                           const Platform &platform, const Twine &subject);

/// A set of pairs of version and target.
class Support {
public:
  /// The empty set.
  Support() = default;
  /// Each target with every version that knows it.
  static Support all();

  void keepOnly(const Availability &availability);
  void remove(const Availability &removal);
  Support &operator&=(const Support &other);
  Support &operator|=(const Support &other);
  bool operator==(const Support &other) const {
    return versions == other.versions;
  }

  bool empty() const { return *this == Support(); }
  bool contains(Version version, const Target &target) const;
  std::optional<Version> getLeastVersion(const Target &target) const;

private:
  static Support of(const Availability &availability);

  /// For each target, one bit for each index into Version::all().
  std::array<uint64_t, Target::maxCount> versions = {};
};

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_PLATFORM_H
