//===- ptx-fuzz.cpp - The entry points of libFuzzer -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `ptx-fuzz --target=NAME FILES`. Built without libFuzzer, it tries
// each file once. docs/fuzzing.md has the commands.
//
//===----------------------------------------------------------------------===//

#include "Targets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/FuzzMutate/FuzzerCLI.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::fuzz;

using Target = void (*)(Session &, StringRef);
static Target target = nullptr;

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

/// LLVM's libraries are seldom instrumented, and then do not undo the marks
/// that their inline functions make here.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0:"
         "allocator_may_return_null=1:quarantine_size_mb=32:"
         "malloc_context_size=4";
}

/// libFuzzer leaves alone the flags that start with two dashes.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (StringRef flag : ArrayRef(*argv, *argc))
    target = llvm::StringSwitch<Target>(flag)
                 .Case("--target=import", fuzzImport)
                 .Case("--target=mlir", fuzzMLIR)
                 .Case("--target=run", fuzzRun)
                 .Case("--target=asm", fuzzInlineAsm)
                 .Case("--target=options", fuzzOptions)
#ifdef MLIRPTX_HAS_RUNTIME
                 .Case("--target=image", fuzzImage)
#endif
                 .Default(target);
  if (target)
    return 0;
  llvm::errs() << "ptx-fuzz: error: pass --target=import, mlir, run, asm, "
                  "options or image\n";
  std::exit(1);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  // A context is slow to make, but frees nothing as long as it lives.
  constexpr unsigned runsPerSession = 500;
  static std::optional<Session> session;
  static unsigned runs = 0;
  if (runs++ % runsPerSession == 0)
    session.emplace();
  target(*session, StringRef(reinterpret_cast<const char *>(data), size));
  return 0;
}

#ifdef MLIRPTX_HAS_LIBFUZZER
extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t capacity, unsigned seed) {
  if (!llvm::toStringRef(ArrayRef(data, size)).starts_with("ML\xEFR"))
    return LLVMFuzzerMutate(data, size, capacity);
  mutateBytecode({data, size}, seed);
  return size;
}
#else
int main(int argc, char **argv) {
  return llvm::runFuzzerOnInputs(argc, argv, LLVMFuzzerTestOneInput,
                                 LLVMFuzzerInitialize);
}
#endif

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
