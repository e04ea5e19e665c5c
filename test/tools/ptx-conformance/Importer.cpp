//===- Importer.cpp - Asking the importer about probes --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

#include "mlir/IR/Diagnostics.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::conformance;

static bool survivesRoundTrip(StringRef text, MLIRContext &context) {
  ImportOptions options;
  options.keepLayout = true;
  OwningOpRef<mlir::ModuleOp> module =
      importPTX(text, "probes", &context, options);
  std::string exported;
  llvm::raw_string_ostream os(exported);
  return module && succeeded(exportPTX(*module, os)) && exported == text;
}

llvm::Expected<Verdicts>
conformance::askImporter(ArrayRef<const Probe *> probes) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  Batch batch(probes, /*separate=*/false);
  Verdicts verdicts(probes.size());
  {
    ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
      auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
      std::optional<size_t> at = batch.getProbeAt(place.getLine());
      if (at && diagnostic.getSeverity() == DiagnosticSeverity::Error)
        verdicts[*at] = diagnostic.str();
    });
    ImportOptions options;
    options.errorLimit = UINT_MAX;
    (void)importPTX(batch.text, "probes", &context, options);
  }

  std::vector<const Probe *> accepted;
  for (auto [probe, verdict] : llvm::zip_equal(probes, verdicts))
    if (verdict.empty())
      accepted.push_back(probe);
  if (accepted.empty())
    return verdicts;
  ScopedDiagnosticHandler ignoreWarnings(&context, [](Diagnostic &) {});
  std::string text = Batch(accepted, /*separate=*/false).text;
  if (!survivesRoundTrip(text, context))
    return llvm::createStringError("this does not survive a round trip:\n" +
                                   text);
  return verdicts;
}
