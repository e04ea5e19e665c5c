//===- Language.h - Special registers, directives and features ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_LANGUAGE_H
#define PTX_ISA_LANGUAGE_H

#include "ptx/ISA/Modifier.h"
#include "ptx/ISA/Platform.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::ISA {

/// The value of `WARP_SZ`.
constexpr unsigned warpSize = 32;

/// The number of the oldest chip that current assemblers generate code for.
constexpr unsigned oldestChip = 75;

/// The bytes of parameters that a kernel may have, with and without
/// Feature::LargeParameters.
constexpr unsigned maxParameterBytes = 32764, maxSmallParameterBytes = 4352;

/// Whether the character can continue an identifier or modifier.
inline bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$';
}

/// The length of the modifier, without its dot, that `text` starts with. It may
/// have qualifiers, as `shared::cta` and `sp::2:4` do.
size_t getModifierLength(StringRef text);

/// Whether a mask in an initializer picks one byte, as 0xff00 does.
bool isByteMask(uint64_t mask);

/// Checks the arguments of `.version` and `.target`.
MaybeFault checkVersion(StringRef text);
MaybeFault checkTarget(StringRef name, std::optional<Version> version);
/// The feature that an option of `.target`, such as `debug`, is.
std::optional<Feature> lookupTargetOption(StringRef name);

struct SpecialRegister {
  /// Without the `%`.
  StringLiteral name;
  DataType type;
  unsigned lanes;
  /// Old code may `mov` as few low bits as this; 0 if the size must match.
  unsigned narrowestRead;
  /// Two reads by one thread may differ.
  bool isVolatile;
  /// If not empty, only kernels that have this directive may read it.
  StringLiteral directive;
  Availability availability;
  /// The least value, and the greatest of `.x`, `.y` and `.z` or of a scalar.
  /// A lane that `greatest` does not list may have any value.
  uint32_t least;
  ArrayRef<uint32_t> greatest;
  /// What the register is an index into, if `least` is 0, or the size of.
  enum class Extent : uint8_t { None, Block, Grid, Cluster } extent;

  static ArrayRef<SpecialRegister> all();
  /// `name` may start with `%`, and has no component.
  static const SpecialRegister *lookup(StringRef name);
  unsigned getIndex() const { return this - all().data(); }
};

/// Says that `name` is unknown, and what may have been meant.
Fault explainUnknownSpecialRegister(StringRef name);

/// A directive between a function's parameters and its body.
struct FunctionDirective {
  /// Without the dot.
  StringLiteral name;
  /// It takes from one to this many arguments, or none if this is 0.
  unsigned maxArguments;
  bool onKernels, onFunctions;
  bool takesIntegers, takesStrings;
  int64_t minValue, maxValue;
  bool endsWithSemicolon;
  /// Directives that may not, or that must, stand on the same function.
  ArrayRef<StringLiteral> excluded, required;
  Availability availability;
  /// The platforms that no longer have it.
  Availability removal;

  static ArrayRef<FunctionDirective> all();
  static const FunctionDirective *lookup(StringRef name);
};

/// A string of `.pragma` that ptxas knows.
struct Pragma {
  /// Where it may stand. `Anywhere` includes module scope and the directives
  /// before a kernel's body.
  enum class Scope : uint8_t { Anywhere, Body, KernelBody };

  StringLiteral name;
  Scope scope;
  Availability availability;

  static ArrayRef<Pragma> all();
  /// The pragma whose name `text` starts with, or null.
  static const Pragma *lookup(StringRef text);
};

MaybeFault checkFeature(Feature feature, const Platform &platform);
Support getSupport(Feature feature);
/// The feature in words, as in "'.alias'".
StringRef getSubject(Feature feature);

/// The members that the initializer of a texture, sampler or surface may set,
/// and the names that stand for their values.
ArrayRef<StringLiteral> getHandleFieldNames();
ArrayRef<StringLiteral> getHandleFieldValues();

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_LANGUAGE_H
