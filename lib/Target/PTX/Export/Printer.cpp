//===- Printer.cpp - Printing declarations --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"

#include "../Syntax/Layout.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;

using Kind = ISA::Term::Kind;

std::optional<StringRef> Printer::getLayoutText(Operation *op) const {
  auto text = dyn_cast_or_null<StringAttr>(
      useLayout && op
          ? op->getDiscardableAttr(PTXDialect::LayoutAttrHelper::getNameStr())
          : nullptr);
  if (!text)
    return std::nullopt;
  return text.getValue();
}

Layout Printer::getLayout(Operation *op) const {
  std::optional<StringRef> text = getLayoutText(op);
  return text ? Layout::parse(*text) : Layout();
}

void Printer::statement(Operation *op, Margin margin,
                        function_ref<void()> write) {
  std::optional<StringRef> text = getLayoutText(op);
  if (!text)
    return writer.statement(nullptr, margin, write);
  auto &[start, layout] =
      layouts.getSlot(reinterpret_cast<uintptr_t>(text->data()));
  if (std::exchange(start, text->data()) != text->data() || text->empty())
    layout = Layout::parse(*text);
  writer.statement(layout.getPart(0), margin, write);
}

void Printer::checkPragmas(Operation *op) {
  if (ISA::MaybeFault fault = checkWithPragmas(op))
    fail(op, fault->message);
}

void Printer::printPragma(PragmaOp op, Margin margin) {
  checkPragmas(op);
  statement(op, margin, [&] {
    writer.token(".pragma");
    llvm::interleave(
        op.getStrings().getAsValueRange<StringAttr>(),
        [&](StringRef text) { writer.string(text); },
        [&] { writer.token(",", Gap::None); });
    writer.token(";", Gap::None);
  });
}

void Printer::printTarget(StringRef target, ArrayAttr options, Gap gap) {
  TargetList list;
  list.architecture.text = target;
  if (options)
    llvm::append_range(list.options, options.getAsValueRange<StringAttr>());
  writer.phrase(list, gap);
}

void Printer::printLinkage(std::optional<Linkage> linkage) {
  if (linkage)
    writer.token("." + stringifyLinkage(*linkage));
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

static Qualifiers getQualifiers(const Storage &storage) {
  Qualifiers qualifiers;
  auto variable = dyn_cast<VariableType>(storage.type);
  qualifiers.space = variable ? variable.getSpace() : ISA::StateSpace::Register;
  qualifiers.alignment = variable ? variable.getAlignment() : 0;
  qualifiers.managed = storage.managed;
  if (storage.unified)
    llvm::append_range(qualifiers.unified, storage.unified.asArrayRef());
  if (storage.bank)
    qualifiers.bank = storage.bank.getValue().getZExtValue();
  return qualifiers;
}

static std::pair<ISA::DataType, unsigned> getElementType(Type type) {
  if (auto variable = dyn_cast<VariableType>(type))
    return {variable.getDataType(), variable.getLanes()};
  return {cast<RegisterType>(type).getDataType(),
          cast<RegisterType>(type).getLanes()};
}

/// Whether one declaration can declare both.
static bool haveSameHead(const Storage &first, const Storage &second) {
  return first.linkage == second.linkage &&
         getElementType(first.type) == getElementType(second.type) &&
         getQualifiers(first).str() == getQualifiers(second).str();
}

void Printer::printElementType(Type type) {
  auto [dataType, lanes] = getElementType(type);
  if (lanes > 1)
    writer.token(".v" + Twine(lanes));
  writer.token("." + ISA::getName(dataType));
}

void Printer::printShape(Type type) {
  auto variable = dyn_cast<VariableType>(type);
  for (uint64_t size : variable ? variable.getShape() : ArrayRef<uint64_t>()) {
    writer.token("[", Gap::None);
    writer.phrase(
        size ? std::to_string(size) : "", Gap::None, [&](TokenStream &tokens) {
          uint64_t other = 0;
          return succeeded(parseIntegerLiteral(tokens, other)) && other == size;
        });
    writer.token("]", Gap::None);
  }
}

/// Gives the last op that the declarator covers: `x<3>` stands for three.
Operation *Printer::printDeclarator(Operation *place, const Storage &storage) {
  Operation *op = getDeclarationAt(place), *last = place;
  StringRef name = getName(op);
  auto isPlain = [&](Operation *member, const Storage &candidate) {
    auto range = dyn_cast<RegOp>(member);
    return !candidate.initializer && !(range && range.getCount()) &&
           !getValueInfo(candidate.type).isArray;
  };
  writer.phrase(name, Gap::Blank, [&](TokenStream &tokens) {
    StringRef stem = tokens.take().text;
    uint64_t count = 0;
    if (!tokens.consume("<") || parseIntegerLiteral(tokens, count) ||
        !tokens.consume(">") || !tokens.atEnd() || count == 0)
      return false;
    Operation *at = place;
    for (uint64_t index = 0; index < count; ++index) {
      at = index ? at->getNextNode() : at;
      Operation *member = at ? getDeclarationAt(at) : nullptr;
      std::optional<Storage> other = Storage::of(member);
      if (!other || !isPlain(member, *other) ||
          !haveSameHead(storage, *other) ||
          getName(member) != (stem + Twine(index)).str())
        return false;
    }
    last = at;
    return true;
  });

  auto range = dyn_cast<RegOp>(op);
  if (std::optional<uint64_t> count = range ? range.getCount() : std::nullopt) {
    writer.token("<", Gap::None);
    writer.literal(*count, Gap::None);
    writer.token(">", Gap::None);
  }
  printShape(storage.type);
  if (storage.initializer) {
    writer.token("=");
    printInitializer(op, storage.initializer, Gap::Blank);
  }
  return last;
}

bool Printer::isContinuedBy(Operation *place, const Storage &storage) {
  Operation *next = place ? getDeclarationAt(place) : nullptr;
  std::optional<StringRef> layout = getLayoutText(next);
  std::optional<Storage> other = Storage::of(next);
  return other && layout && !layout->empty() &&
         layout->front() == layout::continuationMark &&
         haveSameHead(storage, *other);
}

Operation *Printer::printVariables(Operation *place, Margin margin) {
  for (bool isFirst = true;; isFirst = false) {
    Operation *op = getDeclarationAt(place), *last = place;
    std::optional<Storage> storage = Storage::of(op);
    if (!storage)
      return place;
    Layout layout;
    if (std::optional<StringRef> text = getLayoutText(op)) {
      text->consume_front(StringRef(&layout::continuationMark, 1));
      layout = Layout::parse(*text);
    }
    bool goesOn = false;
    writer.statement(layout.getPart(0), margin, [&] {
      if (isFirst) {
        printLinkage(storage->linkage);
        writer.phrase(getQualifiers(*storage));
        printElementType(storage->type);
      }
      last = printDeclarator(place, *storage);
      goesOn = isContinuedBy(last->getNextNode(), *storage);
      writer.token(goesOn ? "," : ";", Gap::None);
    });
    if (!goesOn)
      return last;
    place = last->getNextNode();
  }
}

//===----------------------------------------------------------------------===//
// Initializers
//===----------------------------------------------------------------------===//

void Printer::printInitialNumber(Kind kind, int64_t bits, Gap gap) {
  writer.phrase(ISA::formatLiteral(kind, bits), gap, [&](TokenStream &tokens) {
    Constant other;
    return succeeded(parseInitialNumber(tokens, other)) && other.kind == kind &&
           other.bits == bits;
  });
}

void Printer::printAddressOf(Operation *op, AddressOfAttr address, Gap gap) {
  auto open = [&] {
    writer.token("(", Gap::None);
    gap = Gap::None;
  };
  if (uint64_t mask = address.getMask()) {
    writer.phrase(formatMask(mask), gap, [&](TokenStream &tokens) {
      uint64_t other = 0;
      return succeeded(parseMask(tokens, other)) && other == mask;
    });
    open();
  }
  if (address.getGeneric()) {
    writer.token("generic", gap);
    open();
  }
  if (auto symbol = dyn_cast<FlatSymbolRefAttr>(address.getSymbol()))
    writer.token(symbol.getValue(), gap);
  else
    writer.token(getName(op->getOperand(
                     cast<IntegerAttr>(address.getSymbol()).getInt())),
                 gap);
  if (address.getGeneric())
    writer.token(")", Gap::None);
  if (IntegerAttr offset = address.getOffset()) {
    writer.token("+", Gap::None);
    writer.constant(Kind::Integer, offset.getInt(), Gap::None);
  }
  if (address.getMask())
    writer.token(")", Gap::None);
}

void Printer::printInitializer(Operation *op, Attribute value, Gap gap) {
  auto printList = [&](auto elements, auto print) {
    writer.token("{", gap);
    for (auto [index, element] : llvm::enumerate(elements)) {
      if (index > 0)
        writer.token(",", Gap::None);
      print(element, index > 0 ? Gap::Blank : Gap::None);
    }
    writer.token("}", Gap::None);
  };

  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    printList(integers.asArrayRef(), [&](int64_t element, Gap before) {
      printInitialNumber(Kind::Integer, element, before);
    });
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    printList(list.getValue(), [&](Attribute element, Gap before) {
      printInitializer(op, element, before);
    });
  } else if (auto integer = dyn_cast<IntegerAttr>(value)) {
    printInitialNumber(Kind::Integer, integer.getInt(), gap);
  } else if (auto real = dyn_cast<FloatAttr>(value)) {
    printInitialNumber(
        real.getType().isF32() ? Kind::Single : Kind::Double,
        static_cast<int64_t>(real.getValue().bitcastToAPInt().getZExtValue()),
        gap);
  } else if (auto field = dyn_cast<FieldAttr>(value)) {
    writer.token(field.getName(), gap);
    writer.token("=");
    printInitializer(op, field.getValue(), Gap::Blank);
  } else if (auto name = dyn_cast<StringAttr>(value)) {
    writer.token(name.getValue(), gap);
  } else {
    printAddressOf(op, cast<AddressOfAttr>(value), gap);
  }
}

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

void Printer::printParameter(const Parameter &parameter, Gap gap) {
  Storage storage;
  storage.type = parameter.type;
  writer.phrase(getQualifiers(storage), gap);
  printElementType(parameter.type);
  if (PointerAttr pointer = parameter.pointer) {
    if (pointer.getIsPointer())
      writer.token(".ptr");
    if (pointer.getPointee() != ISA::Modifier::None)
      writer.token("." + ISA::getName(pointer.getPointee()));
    if (pointer.getAlignment()) {
      writer.token(".align");
      writer.literal(pointer.getAlignment());
    }
  }
  writer.token(parameter.name.empty() ? "_" : parameter.name);
  printShape(parameter.type);
}

void Printer::printParameters(ArrayRef<Parameter> parameters, bool areResults,
                              bool onOwnLines) {
  Gap gap = onOwnLines ? Gap::None : Gap::Blank;
  if (parameters.empty())
    return writer.phrase(areResults ? "" : "()", gap, [](TokenStream &tokens) {
      return !tokens.consume("(") || tokens.consume(")");
    });
  writer.token("(", gap);
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (index > 0)
      writer.token(",", Gap::None);
    printParameter(parameter, onOwnLines ? Gap::IndentedLine
                              : index    ? Gap::Blank
                                         : Gap::None);
  }
  writer.token(")", onOwnLines ? Gap::Line : Gap::None);
}

void Printer::printSignature(const Signature &signature, bool isPrototype) {
  if (!isPrototype) {
    printLinkage(signature.linkage);
    writer.token(signature.isKernel ? ".entry" : ".func");
    Qualifiers attributes;
    if (signature.unified)
      llvm::append_range(attributes.unified, signature.unified.asArrayRef());
    writer.phrase(attributes);
  }
  printParameters(signature.getResults(), /*areResults=*/true, false);
  writer.token(isPrototype ? "_" : signature.name.getValue());
  printParameters(signature.getInputs(), /*areResults=*/false, !isPrototype);

  for (DirectiveAttr directive : signature.directives) {
    writer.token("." + directive.getName(),
                 isPrototype ? Gap::Blank : Gap::Line);
    llvm::interleave(
        directive.getArguments(),
        [&](Attribute argument) {
          if (auto text = dyn_cast<StringAttr>(argument))
            writer.string(text);
          else
            writer.literal(cast<IntegerAttr>(argument).getInt());
        },
        [&] { writer.token(",", Gap::None); });
    if (ISA::FunctionDirective::lookup(directive.getName())->endsWithSemicolon)
      writer.token(";", Gap::None);
  }
}

void Printer::printFunctionDeclaration(Operation *op, Margin margin) {
  std::optional<Signature> signature = Signature::of(op);
  if (!signature)
    return;
  // A declaration that is made from a definition does not use its layout.
  bool isDefinition = op->getNumRegions() > 0 && !op->getRegion(0).empty();
  if (isDefinition && signature->isKernel)
    signature->directives.clear();
  // Only kernels and prototypes may leave parameters without names.
  for (Parameter &parameter : signature->parameters)
    if (parameter.name.empty() && !signature->isKernel)
      parameter.name = "unnamed";
  bool needsSemicolon =
      signature->isKernel || !isa<ptx::ModuleOp>(op->getParentOp());
  statement(isDefinition ? nullptr : op, margin, [&] {
    printSignature(*signature, /*isPrototype=*/false);
    writer.phrase(";", Gap::None, [&](TokenStream &tokens) {
      return tokens.atEnd() && !needsSemicolon;
    });
  });
}
