//===- Transpiler.cpp - From PTX to Python --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/Python/Transpiler.h"

#include "ProgramWriter.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using Kind = ISA::Term::Kind;
using Texts = ProgramWriter::Texts;

/// Every name that a program may import or need.
static constexpr StringLiteral reservedNames[] = {
    "Module",       "address", "address_of", "branch_targets", "call_prototype",
    "call_targets", "f32",     "f64",        "Label",          "loc",
    "module",       "outs",    "param",      "pragma",         "print",
    "ptx",          "reg",     "regs",       "scope",          "sink",
    "special",      "sreg",    "targets",    "variable",       "brackets",
    "pair",         "element"};

ProgramWriter::ProgramWriter() {
  for (StringRef name : reservedNames)
    globalNames.add(name);
}

const std::string &ProgramWriter::getSymbol(StringRef name) {
  auto [entry, isNew] = symbols.try_emplace(name);
  if (isNew)
    entry->second = globalNames.add(name);
  return entry->second;
}

std::string ProgramWriter::define(Value value, StringRef wish) {
  return values[value] = localNames.add(wish);
}

static Texts quoteAll(ArrayAttr strings) {
  Texts quoted;
  for (StringRef text : strings.getAsValueRange<StringAttr>())
    quoted.push_back(quote(text));
  return quoted;
}

template <typename RangeT>
static Texts formatNumbers(const RangeT &numbers) {
  Texts texts;
  for (auto number : numbers)
    texts.push_back(std::to_string(number));
  return texts;
}

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

/// The keyword arguments for all of a type but its space and element.
static void appendShape(Type type, Texts &arguments) {
  if (unsigned lanes = getValueInfo(type).lanes; lanes > 1)
    arguments.push_back("lanes=" + std::to_string(lanes));
  auto variable = dyn_cast<VariableType>(type);
  if (variable && variable.isArray())
    arguments.push_back(
        enclose("shape=[", formatNumbers(variable.getShape()), "]"));
  if (variable && variable.getAlignment())
    arguments.push_back("align=" + std::to_string(variable.getAlignment()));
}

static std::string quoteElementType(Type type) {
  auto variable = dyn_cast<VariableType>(type);
  return quote(ISA::getName(variable ? variable.getDataType()
                                     : getValueInfo(type).type));
}

static std::string quoteSpace(Type type) {
  auto variable = dyn_cast<VariableType>(type);
  return quote(
      ISA::getName(variable ? variable.getSpace() : ISA::StateSpace::Register));
}

std::string ProgramWriter::formatInitializer(Attribute value) {
  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value))
    return enclose("[", formatNumbers(integers.asArrayRef()), "]");
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return std::to_string(integer.getInt());
  if (auto real = dyn_cast<FloatAttr>(value))
    return formatLiteral(
        real.getType().isF32() ? Kind::Single : Kind::Double,
        static_cast<int64_t>(real.getValue().bitcastToAPInt().getZExtValue()));
  if (auto name = dyn_cast<StringAttr>(value))
    return quote(name);
  if (auto field = dyn_cast<FieldAttr>(value))
    return quote(field.getName()) + ": " + formatInitializer(field.getValue());
  Texts parts;
  if (auto list = dyn_cast<ArrayAttr>(value)) {
    for (Attribute element : list)
      parts.push_back(formatInitializer(element));
    return !list.empty() && isa<FieldAttr>(list[0]) ? enclose("{", parts, "}")
                                                    : enclose("[", parts, "]");
  }
  auto address = cast<AddressOfAttr>(value);
  parts.push_back(
      quote(cast<FlatSymbolRefAttr>(address.getSymbol()).getValue()));
  if (IntegerAttr offset = address.getOffset())
    parts.push_back(std::to_string(offset.getInt()));
  if (address.getGeneric())
    parts.push_back("generic=True");
  if (address.getMask())
    parts.push_back("mask=0x" + llvm::utohexstr(address.getMask()));
  return call("address_of", parts);
}

Texts ProgramWriter::formatStorage(const Storage &storage) {
  Texts arguments = {quoteSpace(storage.type), quoteElementType(storage.type),
                     quote(storage.name)};
  appendShape(storage.type, arguments);
  if (storage.linkage)
    arguments.push_back("linkage=" + quote(stringifyLinkage(*storage.linkage)));
  if (storage.managed)
    arguments.push_back("managed=True");
  if (storage.initializer)
    arguments.push_back("init=" + formatInitializer(storage.initializer));
  return arguments;
}

std::string ProgramWriter::formatParameters(ArrayRef<Parameter> parameters) {
  Texts list;
  for (const Parameter &parameter : parameters) {
    Texts arguments = {quoteElementType(parameter.type)};
    if (!parameter.name.empty())
      arguments.push_back(quote(parameter.name));
    if (isa<RegisterType>(parameter.type))
      arguments.push_back("space=" + quoteSpace(parameter.type));
    appendShape(parameter.type, arguments);
    PointerAttr pointer = parameter.pointer;
    if (pointer && pointer.getIsPointer())
      arguments.push_back("ptr=" +
                          quote(pointer.getPointee() == ISA::Modifier::None
                                    ? "generic"
                                    : ISA::getName(pointer.getPointee())));
    if (pointer && pointer.getAlignment())
      arguments.push_back("ptr_align=" +
                          std::to_string(pointer.getAlignment()));
    list.push_back(call("param", arguments));
  }
  return enclose("[", list, "]");
}

Texts ProgramWriter::formatSignature(const Signature &signature) {
  Texts arguments = {quote(signature.name),
                     formatParameters(signature.getInputs())};
  if (!signature.getResults().empty())
    arguments.push_back("results=" + formatParameters(signature.getResults()));
  // The verifier allows only the table's directives, whose names are words.
  for (DirectiveAttr directive : signature.directives) {
    Texts given;
    for (Attribute argument : directive.getArguments())
      given.push_back(formatInitializer(argument));
    arguments.push_back(directive.getName().str() + "=" +
                        (given.empty()       ? "True"
                         : given.size() == 1 ? given.front()
                                             : enclose("(", given, ")")));
  }
  return arguments;
}

void ProgramWriter::writeRegisters(RegOp op) {
  Type type = op.getTypeAttr().getValue();
  Texts arguments = {quoteElementType(type), quote(op.getName())};
  std::optional<uint64_t> count = op.getCount();
  if (count)
    arguments.push_back(std::to_string(*count));
  appendShape(type, arguments);
  std::string name = localNames.add(op.getName());
  line(name + " = " + call(count ? "regs" : "reg", arguments));
  for (OpResult result : op.getResults())
    values[result] =
        count ? name + "[" +
                    std::to_string(
                        op.getIndicesAttr()[result.getResultNumber()]) +
                    "]"
              : name;
}

void ProgramWriter::writeDeclaration(Operation *op) {
  if (auto registers = dyn_cast<RegOp>(op))
    return writeRegisters(registers);
  std::string name =
      define(op->getResult(0), op->getAttrOfType<StringAttr>("name"));
  if (std::optional<Storage> storage = Storage::of(op))
    return line(name + " = " + call("variable", formatStorage(*storage)));
  if (std::optional<Signature> signature = Signature::of(op))
    return line(name + " = " +
                call("call_prototype", formatSignature(*signature)));
  auto targets = cast<CallTargetsOp>(op);
  Texts callees;
  for (auto callee : targets.getCallees().getAsRange<FlatSymbolRefAttr>())
    callees.push_back(getSymbol(callee.getValue()));
  line(name + " = " +
       call("call_targets",
            {quote(targets.getName()), enclose("[", callees, "]")}));
}

//===----------------------------------------------------------------------===//
// Functions and the module
//===----------------------------------------------------------------------===//

void ProgramWriter::writeStatementOf(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](InstructionOpInterface typed) { writeInstruction(typed); })
      .Case<RegOp, VarOp, CallPrototypeOp, CallTargetsOp>([&](auto) {
        if (!displaced.contains(op))
          writeDeclaration(op);
      })
      .Case([&](DeclaredHereOp marker) {
        writeDeclaration(marker.getDeclared().getDefiningOp());
      })
      .Case([&](LabelOp) { line(labels.lookup(op) + ".place()"); })
      .Case([&](ScopeBeginOp) {
        line("with " + call("scope", {}) + ":");
        ++depth;
      })
      .Case([&](ScopeEndOp) {
        if (StringRef(text).ends_with(":\n"))
          line("pass");
        --depth;
      })
      .Case([&](PragmaOp pragma) {
        line(call("pragma", quoteAll(pragma.getStrings())));
      })
      .Case([&](LocOp loc) {
        line(call("loc", formatNumbers(loc.getPosition())));
      })
      .Case([&](BranchTargetsOp table) {
        line(call("branch_targets",
                  {quote(table.getName()),
                   enclose("[", quoteAll(table.getLabels()), "]")}));
      });
}

void ProgramWriter::writeBody(Region &body) {
  ++depth;
  for (Operation &op : body.getOps()) {
    if (auto marker = dyn_cast<DeclaredHereOp>(op))
      displaced.insert(marker.getDeclared().getDefiningOp());
    if (auto label = dyn_cast<LabelOp>(op))
      line((labels[&op] = localNames.add(label.getName())) + " = " +
           call("Label", quote(label.getName())));
  }
  for (Operation &op : body.getOps())
    writeStatementOf(&op);
  if (StringRef(text).ends_with(":\n"))
    line("pass");
  --depth;
}

void ProgramWriter::writeFunction(Operation *op, const Signature &signature) {
  bool hasBody = op->getNumRegions() > 0 && !op->getRegion(0).empty();
  Texts arguments = formatSignature(signature);
  if (signature.linkage &&
      !(signature.isKernel && signature.linkage == Linkage::Visible))
    arguments.push_back("linkage=" +
                        quote(stringifyLinkage(*signature.linkage)));
  else if (signature.isKernel && !signature.linkage)
    arguments.push_back("linkage=None");
  if (!hasBody)
    arguments.push_back("body=False");
  std::string name = getSymbol(signature.name);
  os << '\n';
  line(name + " = " +
       enclose(signature.isKernel ? "module.kernel(" : "module.func(",
               arguments, ")"));
  if (!hasBody)
    return;

  localNames = Names(&globalNames);
  Region &body = op->getRegion(0);
  Texts bound;
  for (auto [argument, parameter] :
       llvm::zip(body.getArguments(), signature.parameters)) {
    StringRef wish = parameter.name;
    wish.consume_front(signature.name);
    bound.push_back(define(argument, wish));
  }
  line("with " + name + (bound.empty() ? "" : enclose(" as [", bound, "]")) +
       ":");
  writeBody(body);
}

void ProgramWriter::writeTopLevel(Operation *op) {
  if (std::optional<Signature> signature = Signature::of(op))
    return writeFunction(op, *signature);
  if (std::optional<Storage> storage = Storage::of(op))
    return line(getSymbol(storage->name) + " = " +
                enclose("module.variable(", formatStorage(*storage), ")"));
  if (auto pragma = dyn_cast<PragmaOp>(op))
    return line(enclose("module.pragma(", quoteAll(pragma.getStrings()), ")"));
  if (auto alias = dyn_cast<AliasOp>(op))
    return line("module.alias(" + getSymbol(alias.getAlias()) + ", " +
                getSymbol(alias.getAliasee()) + ")");
  auto file = cast<FileOp>(op);
  Texts arguments = {std::to_string(file.getIndexAttr().getInt()),
                     quote(file.getPath())};
  for (IntegerAttr number : {file.getTimestampAttr(), file.getSizeAttr()})
    if (number)
      arguments.push_back(std::to_string(number.getInt()));
  line(enclose("module.file(", arguments, ")"));
}

void ProgramWriter::write(ptx::ModuleOp module, raw_ostream &out) {
  Texts arguments = {quote(module.getVersion()), quote(module.getTarget())};
  if (ArrayAttr options = module.getOptionsAttr())
    arguments.push_back(enclose("options=[", quoteAll(options), "]"));
  if (std::optional<uint32_t> size = module.getAddressSize(); size != 64u)
    arguments.push_back("address_size=" +
                        (size ? std::to_string(*size) : "None"));
  line("module = " + call("Module", arguments));
  // No function may take the name of a later symbol.
  for (auto symbol : module.getOps<SymbolOpInterface>())
    getSymbol(symbol.getName());
  for (Operation &op : *module.getBody())
    writeTopLevel(&op);

  out << "\"\"\"Builds a PTX module, and prints it when run as a "
         "script.\"\"\"\n\n";
  writeStatement(out, 0,
                 enclose("from mlir_ptx import (",
                         Texts(imports.begin(), imports.end()), ")"));
  out << '\n'
      << text
      << "\nif __name__ == \"__main__\":\n"
         "    print(module.to_ptx(), end=\"\")\n";
}

LogicalResult python::transpile(mlir::ModuleOp module, raw_ostream &os) {
  // Export settles the form, the names and the order of declarations.
  std::string text;
  llvm::raw_string_ostream exported(text);
  if (failed(checkTranspilable(module)) ||
      failed(exportPTX(module, exported, {/*useLayout=*/false})))
    return failure();
  OwningOpRef<mlir::ModuleOp> plain =
      importPTX(text, "<exported>", module.getContext());
  if (!plain || failed(checkTranspilable(*plain)))
    return failure();
  ProgramWriter().write(*plain->getOps<ptx::ModuleOp>().begin(), os);
  return success();
}
