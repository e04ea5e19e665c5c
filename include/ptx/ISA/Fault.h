//===- Fault.h - Why a piece of PTX is invalid ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_FAULT_H
#define PTX_ISA_FAULT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <cstdint>
#include <optional>
#include <string>

namespace mlir::ptx::ISA {

/// A broken rule, with enough detail to underline the token at fault.
struct Fault {
  enum class Place : uint8_t {
    Whole,
    /// The `index`th dot-separated segment of an instruction's spelling.
    Segment,
    /// The `index`th term of its operands.
    Term
  };
  /// The header directive that takes part in the fault.
  enum class Conflict : uint8_t { None, Version, Target };

  explicit Fault(const Twine &message, Place place = Place::Whole,
                 unsigned index = 0)
      : message(message.str()), place(place), index(index) {}

  std::string message;
  /// How to mend it, if the message does not say.
  std::string hint;
  Place place;
  unsigned index;
  Conflict conflict = Conflict::None;
};

/// Empty if all is well.
using MaybeFault = std::optional<Fault>;

/// The candidates that `name` is most likely a misspelling of, best first.
SmallVector<StringRef> findSimilar(StringRef name,
                                   ArrayRef<StringRef> candidates);

/// "; did you mean 'a' or 'b'?" for the similar candidates, each after
/// `prefix`. Empty if there are none, or too many to be of help.
std::string suggest(StringRef name, ArrayRef<StringRef> candidates,
                    StringRef prefix = "");

/// Joins alternatives as "a, b or c".
std::string joinAlternatives(ArrayRef<std::string> items);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_FAULT_H
