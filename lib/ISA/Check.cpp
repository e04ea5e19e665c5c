//===- Check.cpp - Checking an instruction against the table --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Check.h"

#include "Expr.h"
#include "OperandChecker.h"
#include "ptx/ISA/Fragments.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;
using Shape = OperandSpec::Shape;

namespace {
/// Checks the rules of a variant whose operands have been lined up.
class RuleChecker {
public:
  RuleChecker(const Match &match, const Variant &variant,
              const OperandList &list, ArrayRef<const Operand *> bound,
              const Platform &platform)
      : match(match), variant(variant), list(list), bound(bound),
        platform(platform) {}

  MaybeFault checkRequirements() const;
  MaybeFault checkPlatform() const;
  Support getSupport() const;

private:
  bool holds(const Rule &rule) const {
    return !rule.readsOperands ||
           evaluate(*rule.condition, variant.getSlots(),
                    [&](const Expr &query) { return answer(query); });
  }
  int64_t answer(const Expr &query) const;
  std::optional<unsigned> findTerm(unsigned operandId) const;
  void locate(const Rule &rule, Fault &fault) const;
  std::string getSubject(const Rule &rule) const;

  const Match &match;
  const Variant &variant;
  const OperandList &list;
  ArrayRef<const Operand *> bound;
  const Platform &platform;
};
} // namespace

std::optional<unsigned> RuleChecker::findTerm(unsigned operandId) const {
  for (auto [index, operand] : llvm::enumerate(bound))
    if (operand->spec->id == operandId)
      return index;
  return std::nullopt;
}

/// A fragment answers as its registers in braces would.
static int64_t answerForFragment(const Expr &query, const ValueInfo &vector,
                                 unsigned numRegisters) {
  switch (query.op) {
  case Expr::Has:
  case Expr::IsRegister:
  case Expr::Braced:
    return 1;
  case Expr::Length:
    return numRegisters;
  case Expr::TypeOf:
    return static_cast<int64_t>(
        getPartInfo(vector, numRegisters).value_or(vector).type);
  default:
    return 0;
  }
}

int64_t RuleChecker::answer(const Expr &query) const {
  if (query.op == Expr::InKernel)
    return platform.inKernel;
  if (query.op == Expr::Independent)
    return platform.independentTextures;
  if (query.op == Expr::AddressSize)
    return platform.addressSize;
  std::optional<unsigned> at = findTerm(query.value);
  if (!at)
    return 0;
  if (unsigned count = countFragmentRegisters(list, bound, *at))
    return answerForFragment(query, *list.getInfo(list.terms[*at]), count);

  if (!query.operands.empty()) {
    int64_t element = query.operands.front()->value;
    if (element + 1 >= list.terms[*at].getSpan())
      return 0;
    *at += element + 1;
  }
  const Term &term = list.terms[*at];
  ArrayRef<Term> span = list.terms.slice(*at, term.getSpan());
  auto findInfo = [&](auto predicate) -> const ValueInfo * {
    for (const Term &inner : span)
      if (const ValueInfo *info = list.getInfo(inner))
        if (predicate(info->kind))
          return info;
    return nullptr;
  };
  auto holdsKind = [&](Kind kind) {
    return llvm::any_of(span, [&](const Term &t) { return t.kind == kind; });
  };
  using Is = ValueInfo::Kind;
  const ValueInfo *symbol = findInfo(
      [](Is kind) { return kind == Is::Variable || kind == Is::Function; });
  const ValueInfo *value = findInfo(
      [](Is kind) { return kind == Is::Register || kind == Is::Value; });

  switch (query.op) {
  case Expr::IsRegister:
    return value != nullptr;
  case Expr::IsLiteral:
    return llvm::any_of(span, [](const Term &t) { return t.isLiteral(); }) ||
           findInfo([](Is kind) { return kind == Is::None; });
  case Expr::IsVariable:
    return symbol != nullptr;
  case Expr::IsSpecialRegister:
    return holdsKind(Kind::SpecialRegister);
  case Expr::IsSink:
    return holdsKind(Kind::Sink);
  case Expr::Negated:
    return term.prefix != Term::Prefix::None;
  case Expr::Braced:
    return term.kind == Kind::Vector;
  case Expr::Value:
    return term.isLiteral() ? term.value : 0;
  case Expr::Length:
    if (term.kind == Kind::Vector)
      return term.value;
    return value && term.selector == Modifier::None ? value->lanes : 1;
  case Expr::TypeOf:
    if (const ValueInfo *info = symbol ? symbol : value)
      return static_cast<int64_t>(info->type);
    return 0;
  case Expr::SpaceOf:
    return symbol ? static_cast<int64_t>(lookupModifier(getName(symbol->space)))
                  : 0;
  case Expr::Selector:
    return static_cast<int64_t>(term.selector);
  default:
    return 1;
  }
}

/// Points the fault at the operand, or else the modifier, that the rule is on.
void RuleChecker::locate(const Rule &rule, Fault &fault) const {
  std::optional<unsigned> id = findMentionedOperand(*rule.condition);
  if (std::optional<unsigned> at = id ? findTerm(*id) : std::nullopt) {
    fault.place = Fault::Place::Term;
    fault.index = *at;
    return;
  }
  SmallVector<Modifier> mentioned;
  collectMentioned(*rule.condition, variant.getSlots(), mentioned);
  if (!mentioned.empty()) {
    fault.place = Fault::Place::Segment;
    fault.index = match.getSegmentIndex(mentioned.front());
  }
}

std::string RuleChecker::getSubject(const Rule &rule) const {
  if (rule.kind == Rule::Kind::Needs && !rule.text.empty())
    return rule.text.str();
  SmallVector<Modifier> mentioned;
  collectMentioned(*rule.condition, variant.getSlots(), mentioned);
  if (rule.readsOperands)
    return ("'" + match.getSpelling() + "' with these operands").str();
  if (mentioned.empty() || rule.kind == Rule::Kind::Removed)
    return ("'" + match.getSpelling() + "'").str();
  std::string subject = ("'" + match.getInstruction().mnemonic + "'").str();
  for (auto [index, modifier] : llvm::enumerate(mentioned))
    subject +=
        ((index ? " and '." : " with '.") + getName(modifier) + "'").str();
  return subject;
}

MaybeFault RuleChecker::checkRequirements() const {
  for (const Rule *rule : variant.getOpenRules()) {
    if (rule->kind != Rule::Kind::Requires || holds(*rule))
      continue;
    Fault fault(rule->text);
    locate(*rule, fault);
    return fault;
  }
  return std::nullopt;
}

MaybeFault RuleChecker::checkPlatform() const {
  const Instruction &instruction = match.getInstruction();
  const Availability &availability = variant.getForm().availability;
  if (!availability.mayCover(platform)) {
    // Name the mnemonic alone if none of its forms is available.
    bool hasOther = llvm::any_of(instruction.forms, [&](const Form &form) {
      return form.availability.mayCover(platform);
    });
    StringRef subject =
        hasOther ? match.getSpelling() : StringRef(instruction.mnemonic);
    return checkAvailable(availability, platform, "'" + subject + "'");
  }

  for (const Rule *rule : variant.getOpenRules()) {
    bool isRemoval = rule->kind == Rule::Kind::Removed;
    if (rule->kind == Rule::Kind::Requires ||
        (isRemoval ? !rule->availability.mustCover(platform)
                   : rule->availability.mayCover(platform)) ||
        !holds(*rule))
      continue;
    MaybeFault fault = (isRemoval ? checkNotRemoved : checkAvailable)(
        rule->availability, platform, getSubject(*rule));
    if (!fault)
      continue;
    if (isRemoval && !rule->text.empty())
      fault->message += ("; " + rule->text).str();
    locate(*rule, *fault);
    return fault;
  }

  for (auto [index, term] : llvm::enumerate(list.terms)) {
    if (term.kind != Kind::SpecialRegister)
      continue;
    const SpecialRegister &special = term.getSpecialRegister();
    if (MaybeFault fault = checkAvailable(special.availability, platform,
                                          "'%" + special.name + "'")) {
      fault->place = Fault::Place::Term;
      fault->index = index;
      return fault;
    }
  }
  return std::nullopt;
}

Support RuleChecker::getSupport() const {
  Support support = Support::all();
  support.keepOnly(variant.getForm().availability);
  for (const Rule *rule : variant.getOpenRules()) {
    if (rule->kind == Rule::Kind::Needs && holds(*rule))
      support.keepOnly(rule->availability);
    else if (rule->kind == Rule::Kind::Removed && holds(*rule))
      support.remove(rule->availability);
  }
  for (const Term &term : list.terms)
    if (term.kind == Kind::SpecialRegister)
      support.keepOnly(term.getSpecialRegister().availability);
  return support;
}

MaybeFault ptx::ISA::check(const Match &match, const OperandList &operands,
                           const Platform &platform, Binding *binding) {
  if (match.getFault())
    return match.getFault();

  // Of the faults in different forms, the one found last in this order is the
  // nearest miss: operands, the rules on them, the platform.
  MaybeFault ruleFault, platformFault;
  OperandChecker quiet(match, operands, platform, /*explains=*/false);
  for (const Variant &variant : match.getVariants()) {
    if (!quiet.run(variant))
      continue;
    RuleChecker rules(match, variant, operands, quiet.getBound(), platform);
    if (MaybeFault fault = rules.checkRequirements()) {
      if (!ruleFault)
        ruleFault = std::move(fault);
    } else if (MaybeFault fault = rules.checkPlatform()) {
      if (!platformFault)
        platformFault = std::move(fault);
    } else {
      if (binding) {
        binding->variant = &variant;
        binding->operands = llvm::to_vector<8>(quiet.getBound());
      }
      return std::nullopt;
    }
  }
  if (platformFault || ruleFault)
    return platformFault ? platformFault : ruleFault;

  OperandChecker verbose(match, operands, platform, /*explains=*/true);
  for (const Variant &variant : match.getVariants())
    verbose.run(variant);
  return verbose.getFault().value_or(
      Fault("'" + match.getSpelling() + "' does not take these operands"));
}

Support ptx::ISA::getSupport(const Match &match, const OperandList &operands,
                             const Platform &platform) {
  Support support;
  OperandChecker quiet(match, operands, platform, /*explains=*/false);
  for (const Variant &variant : match.getVariants()) {
    if (!quiet.run(variant))
      continue;
    RuleChecker rules(match, variant, operands, quiet.getBound(), platform);
    if (!rules.checkRequirements())
      support |= rules.getSupport();
  }
  return support;
}

/// Appends the terms for a destination, taking its results from `unused`.
static bool appendDestination(const Operand &operand,
                              ArrayRef<ValueInfo> &unused,
                              SmallVectorImpl<Term> &terms) {
  const OperandSpec &spec = *operand.spec;
  if (spec.has(Allows::OnlySink)) {
    terms.push_back(Term::get(Kind::Sink));
    return true;
  }
  if (unused.empty())
    return spec.optional;
  if (spec.shape == Shape::Pair) {
    size_t start = terms.size();
    if (!appendDestination(operand.parts.front(), unused, terms))
      return false;
    size_t middle = terms.size();
    if (!appendDestination(operand.parts.back(), unused, terms))
      return false;
    if (terms.size() > middle)
      terms.insert(terms.begin() + start,
                   Term::get(Kind::Pair, int64_t(terms.size() - start)));
    return true;
  }

  unsigned count = spec.shape == Shape::Vector ? operand.lengths.front()
                   : spec.shape == Shape::List ? unused.size()
                                               : 1;
  // A vector that one register holds stands in the braces around that register.
  if (countFragmentRegisters(unused.front(), operand) >
      unsigned(unused.front().isRegisterOrValue()))
    count = 1;
  else if (count > unused.size())
    return false;
  else if (spec.shape == Shape::List)
    terms.push_back(Term::get(Kind::List, count));
  else if (spec.shape == Shape::Vector &&
           (count > 1 || !spec.has(Allows::NoBraces)))
    terms.push_back(Term::get(Kind::Vector, count));
  terms.append(count, Term::get(Kind::Result));
  unused = unused.drop_front(count);
  return true;
}

SmallVector<Term> ptx::ISA::inferDestinations(const Match &match,
                                              ArrayRef<Term> sources,
                                              unsigned numResults) {
  return inferDestinations(match, sources, SmallVector<ValueInfo>(numResults));
}

SmallVector<Term> ptx::ISA::inferDestinations(const Match &match,
                                              ArrayRef<Term> sources,
                                              ArrayRef<ValueInfo> results) {
  size_t numSources = getOperandTerms(sources).size();
  unsigned numResults = results.size();
  bool hasDestination = false;
  for (const Variant &variant : match.getVariants()) {
    ArrayRef<Operand> destinations =
        variant.getOperands().take_while([](const Operand &operand) {
          return operand.spec->registerAccess == Access::Write;
        });
    hasDestination |= !destinations.empty();
    SmallVector<Term> terms;
    ArrayRef<ValueInfo> unused = results;
    if (!destinations.empty() &&
        numSources <= variant.getOperands().size() - destinations.size() &&
        llvm::all_of(destinations,
                     [&](const Operand &operand) {
                       return appendDestination(operand, unused, terms);
                     }) &&
        unused.empty())
      return terms;
  }
  if (!hasDestination)
    return {};
  // No form takes the vectors as fragments, so try each as one register.
  if (llvm::any_of(results, std::mem_fn(&ValueInfo::numElements)))
    return inferDestinations(match, sources, numResults);
  SmallVector<Term> guess(numResults, Term::get(Kind::Result));
  if (numResults > 1)
    guess.insert(guess.begin(), Term::get(Kind::Vector, numResults));
  return guess;
}
