//===- ptx-conformance.cpp - Compares the table with ptxas ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Generator.h"
#include "Importer.h"
#include "Lowering.h"

#include "ptx/Tools/Driver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::conformance;
namespace cl = llvm::cl;

static cl::OptionCategory category("ptx-conformance options");
static cl::opt<std::string>
    only("only", cl::cat(category), cl::value_desc("regex"),
         cl::desc("Probe only the mnemonics or chapters that match"));
static cl::opt<unsigned> seed("seed", cl::cat(category), cl::init(1),
                              cl::desc("Seed for the random choices"));
static cl::opt<unsigned> chains("chains", cl::cat(category), cl::init(20),
                                cl::desc("Chains of modifiers for each form"));
static cl::opt<unsigned> mutants("mutants", cl::cat(category), cl::init(4),
                                 cl::desc("Mistakes made in each chain"));
static cl::opt<bool>
    assemble("assemble", cl::cat(category),
             cl::desc("Let ptxas generate code too, which is much slower"));
static cl::opt<bool>
    lower("lower", cl::cat(category),
          cl::desc("Lower what both accept through LLVM, and ask ptxas again"));
static cl::opt<bool> raiseAgain(
    "raise", cl::cat(category),
    cl::desc("With --lower: check and raise the assembly, and lower it again"));
static cl::opt<unsigned> examples("examples", cl::cat(category), cl::init(2),
                                  cl::desc("Probes shown for each complaint"));
static cl::opt<std::string>
    knownFolder("known", cl::cat(category), cl::value_desc("folder"),
                cl::desc("Files of regexes for the known disagreements"));
static cl::opt<bool>
    countKnown("count-known", cl::cat(category),
               cl::desc("Print how often each known disagreement was seen"));
static cl::opt<std::string>
    probeFolder("write-probes", cl::cat(category), cl::value_desc("folder"),
                cl::desc("Only write each probe to a file, to seed a fuzzer"));
static cl::opt<std::string>
    ptxasPath("ptxas", cl::cat(category), cl::value_desc("path"),
              cl::desc("The assembler; by default the one beside this tool"));

static llvm::ExitOnError exitOnError("error: ");

static llvm::Regex compileRegex(StringRef pattern) {
  llvm::Regex regex(pattern);
  if (std::string why; !regex.isValid(why))
    exitOnError(llvm::createStringError("bad regex '" + pattern + "': " + why));
  return regex;
}

namespace {
/// A kind of disagreement that has been explained, and how often it was seen.
struct Known {
  std::string pattern;
  llvm::Regex regex;
  size_t count = 0;
};
} // namespace

static std::vector<Known> readKnown() {
  std::vector<Known> known;
  std::error_code error;
  if (knownFolder.empty())
    return known;
  for (llvm::sys::fs::directory_iterator file(knownFolder, error), end;
       !error && file != end; file.increment(error)) {
    auto buffer = exitOnError(
        llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(file->path())));
    for (llvm::line_iterator line(*buffer, true, '#'); !line.is_at_end();
         ++line)
      known.push_back({line->str(), compileRegex(*line)});
  }
  if (error)
    exitOnError(llvm::createFileError(knownFolder, error));
  return known;
}

static std::string describePlatform(const ISA::Platform &platform) {
  return ("[" + platform.version.value_or(ISA::Version::latest()).str() + " " +
          platform.target->name +
          (platform.independentTextures ? " independent] " : "] "))
      .str();
}

/// Groups the distinct probes by platform, in batches of a size that suits
/// ptxas.
static std::vector<std::vector<const Probe *>>
makeBatches(ArrayRef<Probe> probes) {
  const size_t batchSize = assemble ? 100 : 1000;
  std::vector<std::vector<const Probe *>> batches;
  llvm::StringMap<size_t> filling;
  llvm::StringSet<> seen;
  for (const Probe &probe : probes) {
    std::string platform = describePlatform(probe.platform);
    if (!seen.insert(platform + probe.getText()).second)
      continue;
    // A declaration that the platform lacks would fail the whole batch.
    std::vector<std::string> declared;
    probe.addDeclarations(declared, declared);
    std::string all = llvm::join(declared, " ");
    auto lacks = [&](ISA::Feature feature) {
      return checkFeature(feature, probe.platform).has_value();
    };
    if ((StringRef(all).contains(".b128") &&
         lacks(ISA::Feature::WideRegisters)) ||
        ((StringRef(all).contains("ref ") ||
          probe.platform.independentTextures) &&
         lacks(ISA::Feature::HandleTypes)))
      continue;

    auto [entry, isNew] = filling.try_emplace(platform, batches.size());
    if (isNew || batches[entry->second].size() == batchSize) {
      entry->second = batches.size();
      batches.emplace_back();
    }
    batches[entry->second].push_back(&probe);
  }
  return batches;
}

/// In a batch ptxas may blame the wrong line, and it finds some faults only
/// when it generates code. So a disagreement is settled by compiling it alone.
static void confirm(StringRef ptxas, ArrayRef<const Probe *> batch,
                    const Verdicts &ours, Verdicts &theirs) {
  for (auto [probe, our, their] : llvm::zip_equal(batch, ours, theirs))
    if (our.empty() != their.empty())
      their =
          exitOnError(askPtxas(ptxas, probe, /*generateCode=*/true)).front();
}

namespace {
struct Lowered {
  std::vector<const Probe *> probes;
  Verdicts verdicts;
};
} // namespace

static Lowered lowerAccepted(StringRef ptxas, ArrayRef<const Probe *> batch,
                             const Verdicts &ours, const Verdicts &theirs) {
  Lowered lowered;
  for (auto [probe, our, their] : llvm::zip_equal(batch, ours, theirs))
    if (our.empty() && their.empty() && canLower(*probe))
      lowered.probes.push_back(probe);
  lowered.verdicts =
      exitOnError(askLowering(ptxas, lowered.probes, assemble, raiseAgain));
  return lowered;
}

/// Says whether all went well.
static bool reportLowered(ArrayRef<Lowered> batches) {
  size_t count = 0, refusals = 0, unraised = 0, failures = 0;
  for (const Lowered &batch : batches) {
    count += batch.probes.size();
    for (auto [probe, verdict] :
         llvm::zip_equal(batch.probes, batch.verdicts)) {
      if (verdict.empty())
        continue;
      size_t &tally = StringRef(verdict).starts_with(notRaised) ? unraised
                      : StringRef(verdict).contains("has no value form")
                          ? refusals
                          : failures;
      ++tally;
      if (tally <= examples || &tally == &failures)
        llvm::outs() << describePlatform(probe->platform) << probe->getText()
                     << "  // lowered: " << verdict << '\n';
    }
  }
  llvm::outs() << "lowered " << count << ", without value form " << refusals;
  if (raiseAgain)
    llvm::outs() << ", not raised " << unraised;
  llvm::outs() << ", failed " << failures << '\n';
  return count > 0 && failures == 0;
}

namespace {
struct Tally {
  size_t accepted = 0, rejected = 0, known = 0, unexplained = 0;
  /// The known disagreements in which the table accepts.
  size_t knownAccepted = 0;
  /// Examples, by mnemonic and complaint.
  std::map<std::string, std::vector<std::string>> disagreements;

  void add(const Probe &probe, StringRef ours, StringRef theirs,
           MutableArrayRef<Known> knownKinds);
  void print() const;
};
} // namespace

void Tally::add(const Probe &probe, StringRef ours, StringRef theirs,
                MutableArrayRef<Known> knownKinds) {
  if (ours.empty() == theirs.empty()) {
    ++(ours.empty() ? accepted : rejected);
    return;
  }
  std::string text = describePlatform(probe.platform) + probe.getText() +
                     (ours.empty() ? "  // ptxas: " : "  // table: ") +
                     ours.str() + theirs.str();
  Known *found = llvm::find_if(
      knownKinds, [&](const Known &kind) { return kind.regex.match(text); });
  if (found != knownKinds.end()) {
    ++found->count;
    knownAccepted += ours.empty();
    ++known;
    return;
  }
  ++unexplained;
  // Complaints that differ only in what they quote are of one kind.
  const ISA::Instruction *instruction =
      ISA::Instruction::resolve(probe.spelling);
  std::string kind = instruction ? instruction->mnemonic.str() : probe.spelling;
  kind += ours.empty() ? ": wrongly accepted: " : ": wrongly rejected: ";
  std::string complaint = ours.str() + theirs.str();
  SmallVector<StringRef> parts(llvm::split(complaint, '\''));
  for (auto [index, part] : llvm::enumerate(parts))
    kind += index % 2 ? "_" : part.str();
  disagreements[kind].push_back(text);
}

void Tally::print() const {
  for (const auto &[kind, texts] : disagreements) {
    llvm::outs() << kind << " (" << texts.size() << ")\n";
    size_t shown = std::min<size_t>(examples, texts.size());
    for (size_t i = 0; i < shown; ++i)
      llvm::outs() << "    " << texts[i * texts.size() / shown] << '\n';
  }
  llvm::outs() << "both accept " << accepted << ", both reject " << rejected
               << ", known disagreements " << known << " (" << knownAccepted
               << " accepted by the table), unexplained " << unexplained
               << '\n';
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "Compares the ISA table's verdicts with those of ptxas\n");
  SmallString<128> ptxas(ptxasPath.getValue());
  if (ptxas.empty()) {
    ptxas = llvm::sys::fs::getMainExecutable(argv[0], &category);
    llvm::sys::path::remove_filename(ptxas);
    llvm::sys::path::append(ptxas, "ptxas");
  }
  if (probeFolder.empty() && !llvm::sys::fs::can_execute(ptxas))
    exitOnError(llvm::createStringError("cannot run '" + ptxas +
                                        "'; name the assembler with --ptxas"));
  std::vector<Known> known = readKnown();
  llvm::Regex filter = compileRegex(only.empty() ? "." : only.getValue());

  Generator generator(seed, chains, mutants);
  std::vector<Probe> probes;
  size_t forms = 0, untouched = 0;
  for (const ISA::Instruction &instruction : ISA::Instruction::all()) {
    if (!filter.match(instruction.mnemonic) &&
        !filter.match(instruction.chapter))
      continue;
    for (auto [index, form] : llvm::enumerate(instruction.forms)) {
      if (form.manualOnly || !Generator::canProbe(form))
        continue;
      ++forms;
      if (generator.addProbes(instruction, form, probes))
        continue;
      ++untouched;
      llvm::outs() << instruction.mnemonic << ": no valid probe for form "
                   << index + 1 << '\n';
    }
  }

  if (!probeFolder.empty()) {
    for (auto [index, probe] : llvm::enumerate(probes))
      exitOnError(
          writeFile((probeFolder + "/probe-" + Twine(index) + ".ptx").str(),
                    Batch(&probe, /*separate=*/true).text));
    return 0;
  }

  std::vector<std::vector<const Probe *>> batches = makeBatches(probes);
  std::vector<Verdicts> ours(batches.size()), theirs(batches.size());
  std::vector<Lowered> lowered(batches.size());
  llvm::parallelFor(0, batches.size(), [&](size_t index) {
    ours[index] = exitOnError(askImporter(batches[index]));
    theirs[index] = exitOnError(askPtxas(ptxas, batches[index], assemble));
    confirm(ptxas, batches[index], ours[index], theirs[index]);
    if (lower)
      lowered[index] =
          lowerAccepted(ptxas, batches[index], ours[index], theirs[index]);
  });

  Tally tally;
  for (auto [index, batch] : llvm::enumerate(batches))
    for (auto [probe, our, their] :
         llvm::zip(batch, ours[index], theirs[index]))
      tally.add(*probe, our, their, known);
  if (countKnown)
    for (const Known &kind : known)
      llvm::outs() << kind.count << '\t' << kind.pattern << '\n';
  llvm::outs() << forms - untouched << " of " << forms << " forms probed\n";
  tally.print();
  return (lower && !reportLowered(lowered)) || forms == 0 || untouched > 0 ||
         tally.unexplained > 0;
}
