//===- Module.cpp - Reading, transforming and writing modules -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/Transforms/Extract.h"
#include "ptx/Linker/Link.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "ptx/Target/Python/Transpiler.h"
#include "ptx/Tools/Driver.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using OwnedModule = OwningOpRef<mlir::ModuleOp>;

//===----------------------------------------------------------------------===//
// New modules
//===----------------------------------------------------------------------===//

/// `make` gives null, or IR that is verified.
static StateRef create(function_ref<OwnedModule(Access &)> make) {
  auto state = std::make_shared<State>();
  Access access(state);
  OwnedModule module = make(access);
  access.check(success(static_cast<bool>(module)));
  state->reset(std::move(module));
  return state;
}

static OwnedModule wrap(OwningOpRef<ptx::ModuleOp> inner) {
  if (!inner)
    return nullptr;
  OwnedModule outer = mlir::ModuleOp::create(inner->getLoc());
  outer->push_back(inner.release());
  return outer;
}

static StateRef createEmpty(const std::string &version,
                            const std::string &target,
                            const std::vector<std::string> &options,
                            std::optional<uint32_t> addressSize,
                            const nb::bytes &file, unsigned line) {
  return create([&](Access &access) {
    OpBuilder builder(&access->context);
    OwningOpRef<ptx::ModuleOp> module = ptx::ModuleOp::create(
        builder, FileLineColLoc::get(&access->context, getText(file), line, 0),
        version, target,
        options.empty()
            ? nullptr
            : builder.getStrArrayAttr(llvm::to_vector_of<StringRef>(options)),
        /*address_size=*/nullptr);
    module->setAddressSize(addressSize);
    module->getBodyRegion().emplaceBlock();
    access.check(verifyOp(*module));
    return wrap(std::move(module));
  });
}

static StateRef parsePTX(const nb::bytes &text, const nb::bytes &name,
                         bool allowUnknown) {
  StringRef source = getText(text), fileName = getText(name);
  return create([&](Access &access) {
    ImportOptions options;
    options.keepLayout = true;
    options.allowUnknown = allowUnknown;
    OwnedModule module;
    if (failed(access.runLong([&] {
          module = importPTX(source, fileName, &access->context, options);
          return success(static_cast<bool>(module));
        })))
      access.check(failure(), access.getImportException());
    return module;
  });
}

/// Reads MLIR text or bytecode, and does not verify it.
static OwnedModule read(Access &access, StringRef text, StringRef name) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, name),
                             SMLoc());
  // For unfit text, `loadModule` is called only to emit the reason.
  if (!isFitForMLIRReader(text) &&
      !loadModule(sources, &access->context, /*isPTX=*/false))
    access.check(failure(), "PTXSyntaxError");
  OwnedModule module;
  access.check(access.runLong([&] {
    module = parseSourceFile<mlir::ModuleOp>(
        sources, ParserConfig(&access->context, /*verifyAfterParse=*/false));
    return success(static_cast<bool>(module));
  }),
               "PTXSyntaxError");
  return module;
}

static StateRef parseMLIR(const nb::bytes &text, const nb::bytes &name) {
  return create([&](Access &access) {
    access->module = read(access, getText(text), getText(name));
    access.verify();
    return std::move(access->module);
  });
}

//===----------------------------------------------------------------------===//
// Output
//===----------------------------------------------------------------------===//

using Writer = function_ref<LogicalResult(mlir::ModuleOp, raw_ostream &)>;

static nb::bytes write(const StateRef &state, const char *exception,
                       Writer writer) {
  Access access(state);
  access.verify();
  std::string text;
  llvm::raw_string_ostream os(text);
  access.check(access.runLong([&] { return writer(*state->module, os); }),
               exception);
  return toBytes(text);
}

static nb::bytes toPTX(const StateRef &state, bool keepLayout) {
  return write(state, "ExportError", [&](Operation *op, raw_ostream &os) {
    return exportPTX(op, os, {keepLayout});
  });
}

static nb::bytes toMLIR(const StateRef &state, bool keepLayout) {
  return write(state, "ExportError", [&](mlir::ModuleOp op, raw_ostream &os) {
    OwnedModule copy = op.clone();
    if (!keepLayout)
      copy->walk([](Operation *inner) {
        inner->removeDiscardableAttr(
            PTXDialect::LayoutAttrHelper::getNameStr());
      });
    copy->print(os, OpPrintingFlags().assumeVerified());
    os << '\n';
    return success();
  });
}

static nb::bytes toBytecode(const StateRef &state) {
  return write(state, "ExportError", [](Operation *op, raw_ostream &os) {
    return writeBytecodeToFile(op, os);
  });
}

static nb::bytes compileModule(const StateRef &state, const std::string &output,
                               unsigned optLevel, const std::string &ptxas,
                               const std::vector<std::string> &ptxasArguments,
                               const std::string &gpuModule,
                               const std::string &libdevice,
                               bool verifyOutput) {
  using Output = CompileOptions::Output;
  CompileOptions options{output == "llvm"    ? Output::LLVM
                         : output == "cubin" ? Output::Cubin
                                             : Output::PTX,
                         optLevel,
                         ptxas,
                         ptxasArguments,
                         gpuModule,
                         libdevice,
                         verifyOutput};
  return write(state, "LoweringError", [&](mlir::ModuleOp op, raw_ostream &os) {
    OwnedModule copy = op.clone();
    auto passes = PassManager::on<mlir::ModuleOp>(
        op.getContext(), PassManager::Nesting::Implicit);
    passes.addPass(createPTXLowerToNVVM({/*deviceOnly=*/true, gpuModule}));
    return failed(passes.run(*copy)) ? failure() : compile(*copy, os, options);
  });
}

//===----------------------------------------------------------------------===//
// Passes and linking
//===----------------------------------------------------------------------===//

namespace {
/// Notes whether a pass has failed that lowering needs.
struct LoweringWatch : PassInstrumentation {
  explicit LoweringWatch(std::atomic<bool> &hasFailed) : hasFailed(hasFailed) {
    OpPassManager lowering(mlir::ModuleOp::getOperationName(),
                           OpPassManager::Nesting::Implicit);
    buildLowerToNVVMPipeline(lowering);
    lowering.addPass(createConvertPTXToNVVM());
    for (Pass &pass : lowering.getPasses())
      if (!pass.getArgument().empty())
        passes.insert(pass.getTypeID());
  }

  void runAfterPassFailed(Pass *pass, Operation *) override {
    if (passes.contains(pass->getTypeID()))
      hasFailed = true;
  }

  DenseSet<TypeID> passes;
  std::atomic<bool> &hasFailed;
};
} // namespace

static void runPipeline(const StateRef &state, const std::string &pipeline) {
  Access access(state);
  access.verify();
  auto passes = PassManager::on<mlir::ModuleOp>(&state->context,
                                                PassManager::Nesting::Implicit);
  StringRef text = StringRef(pipeline).trim();
  if (text.ends_with(")") && text.consume_front("builtin.module("))
    text = text.drop_back();
  std::string why;
  llvm::raw_string_ostream os(why);
  if (failed(parsePassPipeline(text, passes, os)))
    access.fail(UnknownLoc::get(&state->context),
                "cannot read the pipeline: " + StringRef(why).trim(),
                "PassError");
  std::atomic<bool> isLowering = false;
  passes.addInstrumentation(std::make_unique<LoweringWatch>(isLowering));

  // A pass that fails may leave its work half done.
  OwnedModule copy;
  LogicalResult result = access.runLong([&] {
    copy = state->module->clone();
    return passes.run(*copy);
  });
  access.check(result, isLowering ? "LoweringError" : "PassError");
  state->reset(std::move(copy));
}

static void extract(const StateRef &state, const std::string &name) {
  Access access(state);
  access.verify();
  access.check(extractFunction(access.getPTXModule(), name), "PassError");
  state->reset(OwnedModule(state->module.release()));
}

/// Bytecode carries the modules into one context.
static StateRef linkBytecode(const std::vector<nb::bytes> &inputs) {
  return create([&](Access &access) {
    std::vector<OwnedModule> owners;
    SmallVector<ptx::ModuleOp> modules;
    for (const nb::bytes &input : inputs) {
      access->module = read(access, getText(input), "");
      modules.push_back(access.getPTXModule());
      if (!llvm::hasSingleElement(*access->module->getBody()))
        raise("LinkError", "linking would lose the ops beside a 'ptx.module'");
      owners.push_back(std::move(access->module));
    }
    if (modules.empty())
      raise("LinkError", "linking needs at least one module");
    OwnedModule linked;
    access.check(access.runLong([&] {
      linked = wrap(linkModules(modules));
      return success(static_cast<bool>(linked));
    }),
                 "LinkError");
    return linked;
  });
}

void python::bindModule(nb::module_ &native, nb::class_<State> &state) {
  native.def("create", createEmpty)
      .def("parse_ptx", parsePTX)
      .def("parse_mlir", parseMLIR)
      .def("link", linkBytecode);
  state.def("to_ptx", toPTX)
      .def("to_mlir", toMLIR)
      .def("to_bytecode", toBytecode)
      .def("to_python",
           [](const StateRef &self) {
             return write(self, "TranspileError", transpile);
           })
      .def("compile", compileModule)
      .def("run", runPipeline)
      .def("extract", extract)
      .def("verify", [](const StateRef &self) { Access(self).verify(); })
      .def("platform", [](const StateRef &self) {
        Access access(self);
        ptx::ModuleOp module = access.getPTXModule();
        return std::pair(module.getVersion().str(), module.getTarget().str());
      });
}
