//===- Generator.cpp - Random programs ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

#include "Patterns.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::differential;

namespace {
/// The registers `%r0`, `%r1` and so on, which hold a value at all times.
struct RegisterClass {
  char letter;
  unsigned count;
  StringLiteral type;
  unsigned width;
};

constexpr RegisterClass registerClasses[] = {
    {'r', 4, "b32", 32}, {'d', 2, "b64", 64}, {'h', 2, "b16", 16},
    {'f', 2, "f32", 32}, {'g', 1, "f64", 64}, {'p', 3, "pred", 1}};

constexpr unsigned maxDepth = 3;

/// Where statements stand.
struct Place {
  bool isKernel = false;
  bool isConvergent = false;
  unsigned depth = 0;
  /// Labels further down that a thread may branch to on its own.
  SmallVector<std::string> waysOut;
};

/// What stays the same throughout one use of a pattern.
struct Instance {
  std::string number;
  const RegisterClass *width;
  char sign;
  /// Those of the current instruction, which must differ.
  SmallVector<std::string> destinations;
};

struct Callee {
  std::string call;
  bool needsConvergence;
};

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {}
  Piece generate(unsigned size);

private:
  // The standard's distributions differ between libraries.
  uint64_t below(uint64_t limit) { return random() % limit; }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  template <typename T>
  T pick(ArrayRef<T> choices) {
    return choices[below(choices.size())];
  }

  std::string pickLiteral(const RegisterClass &kind);
  std::string pickOperand(char mark, char letter, const Place &place,
                          Instance &instance);
  std::string pickAlternatives(StringRef &pattern);
  std::string pickPattern(const Place &place);
  Piece expand(StringRef pattern, const Place &place);
  void addStatements(Piece &piece, const Place &place, unsigned count);
  void addProviders(Piece &function, const Place &place);
  Piece generateFunction(StringRef name, unsigned size);
  Piece generateKernel(unsigned size);

  std::mt19937_64 random;
  unsigned instances = 0;
  /// How many more patterns the current function may get.
  unsigned budget = 0;
  SmallVector<Callee> callees;
};
} // namespace

//===----------------------------------------------------------------------===//
// Filling the holes of a pattern
//===----------------------------------------------------------------------===//

std::string Generator::pickLiteral(const RegisterClass &kind) {
  if (kind.letter == 'f')
    return pick<const char *>({"0f00000000", "0f80000000", "0f3F800000",
                               "0fC0490FDB", "0f7F800000", "0f00000001",
                               "0.1"});
  if (kind.letter == 'g')
    return pick<const char *>({"0d8000000000000000", "1.0", "-2.5", "1e300"});
  if (oneIn(2))
    return llvm::itostr(
        pick<int64_t>({0, 0, 1, 1, -1, -1, 2, -8, 31, 32, 255}));
  uint64_t sign = uint64_t(1) << (kind.width - 1), any = random();
  return "0x" + llvm::utohexstr(pick<uint64_t>(
                    {sign, sign - 1, any >> (64 - kind.width), any & 0xffff}));
}

std::string Generator::pickOperand(char mark, char letter, const Place &place,
                                   Instance &instance) {
  char lower = llvm::toLower(letter);
  const RegisterClass &kind =
      lower == 'x' ? *instance.width
                   : *llvm::find_if(registerClasses, [&](const auto &other) {
                       return other.letter == lower;
                     });
  bool isSource = lower == letter;
  if (isSource && mark == '$' && kind.width > 1 && oneIn(4))
    return pickLiteral(kind);
  while (true) {
    std::string name = {'%', kind.letter, char('0' + below(kind.count))};
    if (kind.letter == 'r' && mark != '&' && oneIn(12))
      name = pick<const char *>({"%v2.x", "%v2.y", "%v4.x", "%v4.z", "%v4.a"});
    else if (kind.letter == 'r' && !place.isKernel && oneIn(3))
      name = oneIn(2) ? "%in" : "%out";
    if (isSource)
      return name;
    if (!llvm::is_contained(instance.destinations, name))
      return instance.destinations.emplace_back(name);
  }
}

/// Takes text up to the end of an alternative, or of the whole pattern.
std::string Generator::pickAlternatives(StringRef &pattern) {
  std::string text;
  while (!pattern.empty() && !StringRef("|>").contains(pattern.front())) {
    if (!pattern.consume_front("<")) {
      text += pattern.front();
      pattern = pattern.drop_front();
      continue;
    }
    SmallVector<std::string> alternatives;
    do
      alternatives.push_back(pickAlternatives(pattern));
    while (pattern.consume_front("|"));
    pattern.consume_front(">");
    text += pick<std::string>(alternatives);
  }
  return text;
}

/// Starts a new line after each statement, label and brace of a scope.
static void append(std::string &text, char next, char following) {
  bool atLineStart = text.empty() || text.back() == '\n';
  if (atLineStart && next == ' ')
    return;
  text += next;
  if (next == ';' || (atLineStart && (next == '{' || next == '}')) ||
      (next == ':' && following != '.'))
    text += '\n';
}

Piece Generator::expand(StringRef pattern, const Place &place) {
  Instance instance = {llvm::utostr(instances++),
                       &registerClasses[below(3)],
                       oneIn(2) ? 's' : 'u',
                       {}};
  std::string chosen = pickAlternatives(pattern);
  Piece piece;
  std::string text;
  for (StringRef rest = chosen; !rest.empty();) {
    char mark = rest.front();
    rest = rest.drop_front();
    if (!StringRef("$#&").contains(mark)) {
      if (mark == ';')
        instance.destinations.clear();
      append(text, mark == '/' ? '|' : mark, rest.size() > 1 ? rest[1] : ' ');
      continue;
    }
    char letter = rest.front();
    rest = rest.drop_front();
    switch (letter) {
    case 'n':
      text += instance.number;
      break;
    case 'w':
      text += llvm::utostr(instance.width->width);
      break;
    case 's':
      text += instance.sign;
      break;
    case 'e':
      text += pick<std::string>(place.waysOut);
      break;
    case '?':
      if (oneIn(4)) {
        text += oneIn(2) ? "@" : "@!";
        text += pickOperand('&', 'p', place, instance) + " ";
      }
      break;
    case 'b':
    case 'B': {
      Place inner = place;
      ++inner.depth;
      inner.isConvergent &= letter == 'b';
      if (letter == 'B')
        inner.waysOut.push_back("end" + instance.number);
      piece.parts.push_back({std::exchange(text, "")});
      addStatements(piece, inner, 1 + below(3));
      break;
    }
    default:
      text += pickOperand(mark, letter, place, instance);
    }
  }
  piece.parts.push_back({text});
  return piece;
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

std::string Generator::pickPattern(const Place &place) {
  if (!callees.empty() && oneIn(8))
    if (Callee callee = pick<Callee>(callees);
        place.isConvergent || !callee.needsConvergence)
      return callee.call + "add.cc.u32 %t, #r, $r;";

  unsigned has = (place.isConvergent ? PatternGroup::Convergence : 0) |
                 (place.isKernel ? PatternGroup::Kernel : 0) |
                 (place.waysOut.empty() ? 0 : PatternGroup::WayOut) |
                 (place.depth < maxDepth ? PatternGroup::Depth : 0);
  const PatternGroup *chosen = nullptr;
  unsigned total = 0;
  for (const PatternGroup &group : getPatternGroups())
    if ((group.needs & ~has) == 0 &&
        below(total += group.weight) < group.weight)
      chosen = &group;
  return (chosen->mayBeGuarded ? "$?" : "") + pick(chosen->patterns).str();
}

void Generator::addStatements(Piece &piece, const Place &place,
                              unsigned count) {
  for (; count > 0 && budget > 0; --count) {
    --budget;
    piece.parts.push_back(expand(pickPattern(place), place));
    piece.parts.back().isOptional = true;
  }
}

void Generator::addProviders(Piece &function, const Place &place) {
  auto add = [&](StringRef name, const Twine &pattern) {
    function.parts.push_back(expand(pattern.str(), place));
    function.parts.back().provides = name;
  };
  for (const Provider &provider : getProviders())
    add(provider.name, provider.pattern);
  add("%sum", ".reg .b32 %sum; mov.b32 %sum, 1;");
  for (const RegisterClass &kind : registerClasses) {
    for (unsigned index = 0; index < kind.count; ++index) {
      std::string name = {'%', kind.letter, char('0' + index)};
      unsigned offset = 64 + 8 * below(8);
      std::string first;
      if (oneIn(4))
        first = llvm::formatv("mov.{0} {1}, {2};", kind.type, name,
                              kind.width > 1 ? pickLiteral(kind) : "<0|1>");
      else if (kind.width > 1)
        first = llvm::formatv("ld.global.{0} {1}, [%mine+{2}];", kind.type,
                              name, offset);
      else
        first = llvm::formatv(
            "ld.global.b32 %t, [%mine+{0}]; setp.lt.s32 {1}, %t, 0;", offset,
            name);
      add(name, ".reg ." + kind.type + " " + name + ";" + first);
    }
  }
}

static std::string replaceName(StringRef pattern, StringRef name) {
  return llvm::join(llvm::split(pattern, "NAME"), name);
}

Piece Generator::generateFunction(StringRef name, unsigned size) {
  CallingConvention convention = pick(getCallingConventions());
  Place place;
  place.isConvergent = oneIn(3);
  if (!place.isConvergent)
    place.waysOut.emplace_back("done");

  Piece function = {"\n" + replaceName(convention.header, name) + "\n{\n"};
  function.provides = name;
  function.parts.push_back(expand(convention.entry, place));
  addProviders(function, place);
  addStatements(function, place, budget = size);
  function.parts.push_back(
      expand("done: <mad.lo.u32 %out, %sum, #r, %out|xor.b32 %out, %out, "
             "%sum|mov.b32 %out, <5|%in>>;" +
                 convention.exit.str() + "}",
             place));
  StringRef call = convention.call;
  if (place.isConvergent)
    call.consume_front("$?");
  callees.push_back({replaceName(call, name), place.isConvergent});
  return function;
}

Piece Generator::generateKernel(unsigned size) {
  Place place;
  place.isKernel = place.isConvergent = true;
  Piece kernel = {"\n.visible .entry k(.param .u64 buffer) .reqntid 32\n{\n"};
  kernel.parts.push_back(expand(".reg .b64 %all; ld.param.u64 %all, [buffer];"
                                "cvta.to.global.u64 %all, %all;",
                                place));
  addProviders(kernel, place);
  Piece body;
  addStatements(body, place, budget = size);
  std::string text = body.render();
  kernel.parts.push_back(std::move(body));

  // A register that is left out is dead, which passes must handle too.
  unsigned offset = 128;
  auto store = [&](StringRef name, unsigned width) {
    if (!StringRef(text).contains(name) || oneIn(8))
      return;
    offset = llvm::alignTo(offset, std::max(width / 8, 1U));
    std::string type = name == "%v4"   ? "v4.b32"
                       : name == "%v2" ? "v2.b32"
                                       : "b" + llvm::utostr(width);
    Piece &piece = kernel.parts.emplace_back();
    piece.text =
        width == 1
            ? llvm::formatv("@{0} st.global.b8 [%mine+{1}], 1;\n", name, offset)
                  .str()
            : llvm::formatv("st.global.{0} [%mine+{1}], {2};\n", type, offset,
                            name)
                  .str();
    piece.isOptional = true;
    offset += std::max(width / 8, 1U);
  };
  store("%v4", 128);
  store("%wide", 128);
  store("%v2", 64);
  store("%sum", 32);
  for (const RegisterClass &kind : registerClasses)
    for (unsigned index = 0; index < kind.count; ++index)
      store(std::string{'%', kind.letter, char('0' + index)}, kind.width);
  kernel.parts.push_back(expand("<ret;|exit;|> }", place));
  return kernel;
}

Piece Generator::generate(unsigned size) {
  Piece module = {".version 8.3\n.target sm_80\n.address_size 64\n"};
  module.parts.push_back(
      {".const .b32 table[4] = {7, -1, 0, 99};\n", {}, "table"});
  module.parts.push_back({".shared .align 256 .b8 tile[256];\n", {}, "tile"});
  for (unsigned index = below(3); index > 0; --index)
    module.parts.push_back(
        generateFunction("helper" + llvm::utostr(index), size / 4));
  module.parts.push_back(generateKernel(size));
  return module;
}

Piece differential::generateProgram(uint64_t seed, unsigned size) {
  return Generator(seed).generate(size);
}
