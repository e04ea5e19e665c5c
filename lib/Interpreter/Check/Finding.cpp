//===- Finding.cpp - Findings as text and as JSON -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wording.h"
#include "ptx/Interpreter/Check.h"
#include "llvm/Support/JSON.h"

namespace mlir::ptx::interpreter {

namespace json = llvm::json;

static StringRef getName(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

void printFinding(raw_ostream &os, const Finding &finding) {
  os << getName(finding.getSeverity()) << ": " << finding.message << " ["
     << getName(finding.kind) << "]\n";
  for (const Finding::Access &access : finding.accesses) {
    os << "  " << access.action;
    if (access.thread)
      os << " by " << access.thread->str();
    os << (access.stack.empty() ? "\n" : ":\n");
    printStack(os, access.stack);
  }
  if (!finding.location.empty())
    os << "  location: " << finding.location << "\n";
  if (!finding.advice.empty())
    os << "  hint: " << finding.advice << "\n";
}

/// The names of files and symbols may be any bytes, but JSON is Unicode.
static json::Value toText(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

// The templates of llvm::json find these by the types of their arguments.

static json::Value toJSON(const SourceLine &line) {
  return json::Object{{"file", toText(line.file)},
                      {"line", line.line},
                      {"column", line.column}};
}

static bool fromJSON(const json::Value &value, SourceLine &line,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("file", line.file) &&
         object.map("line", line.line) && object.map("column", line.column);
}

static json::Value toJSON(const StackFrame &frame) {
  return json::Object{{"function", toText(frame.function)},
                      {"instruction", toText(frame.instruction)},
                      {"place", toJSON(frame.place)},
                      {"source", json::Array(frame.source)}};
}

static bool fromJSON(const json::Value &value, StackFrame &frame,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("function", frame.function) &&
         object.map("instruction", frame.instruction) &&
         object.map("place", frame.place) && object.map("source", frame.source);
}

static json::Value toJSON(const Finding::Access &access) {
  json::Object object{{"action", toText(access.action)},
                      {"stack", json::Array(access.stack)}};
  if (access.thread) {
    object["block"] = json::Array(access.thread->block);
    object["thread"] = json::Array(access.thread->thread);
  }
  return object;
}

static bool fromJSON(const json::Value &value, Finding::Access &access,
                     json::Path path) {
  json::ObjectMapper object(value, path);
  std::vector<uint32_t> block, thread;
  if (!object || !object.map("action", access.action) ||
      !object.map("stack", access.stack) ||
      !object.mapOptional("block", block) ||
      !object.mapOptional("thread", thread))
    return false;
  if (block.size() == 3 && thread.size() == 3)
    access.thread = {{block[0], block[1], block[2]},
                     {thread[0], thread[1], thread[2]}};
  return true;
}

json::Value toJSON(const Finding &finding) {
  return json::Object{{"kind", getName(finding.kind)},
                      {"severity", getName(finding.getSeverity())},
                      {"message", toText(finding.message)},
                      {"variable", toText(finding.variable)},
                      {"location", toText(finding.location)},
                      {"accesses", json::Array(finding.accesses)},
                      {"advice", toText(finding.advice)}};
}

bool fromJSON(const json::Value &value, Finding &finding, json::Path path) {
  json::ObjectMapper object(value, path);
  std::string name;
  if (!object || !object.map("kind", name))
    return false;
  std::optional<FindingKind> kind = lookupFindingKind(name);
  if (!kind) {
    path.field("kind").report("expected a kind of finding");
    return false;
  }
  finding.kind = *kind;
  return object.map("message", finding.message) &&
         object.map("variable", finding.variable) &&
         object.map("location", finding.location) &&
         object.map("accesses", finding.accesses) &&
         object.map("advice", finding.advice);
}

} // namespace mlir::ptx::interpreter
