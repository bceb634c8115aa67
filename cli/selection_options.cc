#include "cli/selection_options.h"

#include "conformance/printable.h"
#include "conformance/run/interrupt.h"
#include "conformance/text.h"

namespace stridewise::cli {

using namespace conformance;

namespace {

// Reads the whole file now, so that a bad line is told before anything runs.
CaseSource vetted_source(const std::string& path) {
  const bool is_pipe = !std::filesystem::is_regular_file(path);  // It can be read only once.
  const auto kept = std::make_shared<std::vector<Case>>();
  file_source(path)([&](Case&& test) {
    printable_answer(test);
    if (is_pipe) kept->push_back(std::move(test));
  });
  if (!is_pipe) return file_source(path);
  return [kept](const CaseVisitor& visit) {
    for (const Case& test : *kept) visit(Case(test));
  };
}

}  // namespace

void SelectionOptions::declare(Command& command) {
  command.option("--only", only, "The start of an id, op=NAME, rule=ID or dtype=NAME; repeatable")
      .value_name("TERM");
  command.option("--skip", skip, "Leave out such cases; repeatable").value_name("TERM");
  command.flag("--quick", quick, "About 5,000 cases that reach every rule");
  const Option all = command.flag("--exhaustive", exhaustive, "Every small layout and argument");
  command.option("--cases", cases, "A file of cases in place of the suite")
      .value_name("FILE")
      .excludes(all);
  command.option("--preserve", preserve, "Run every case under this edition of preserve_format")
      .one_of({kEnumNames<Preserve>.begin(), kEnumNames<Preserve>.end()});
  command.option("--shard", shard, "Take part I of N, counted from 1").value_name("I/N");
}

CaseSource SelectionOptions::candidates() const {
  if (shard) Shard::parse(*shard);
  CaseSource source = suite_source(exhaustive ? Depth::Exhaustive : Depth::Default);
  if (cases) source = vetted_source(*cases);
  const auto edition = preserve ? enum_named<Preserve>(*preserve) : std::nullopt;
  return [source, edition, filter = Filter(only, skip)](const CaseVisitor& visit) {
    source([&](Case&& test) {
      if (interrupted()) throw Interrupted();
      test.preserve = edition.value_or(test.preserve);
      if (filter.takes(test)) visit(std::move(test));
    });
  };
}

CaseSource SelectionOptions::chosen(CaseSource candidates, const Claims& claims) const {
  if (quick) candidates = quick_sample(std::move(candidates), claims);
  if (!shard) return candidates;
  return filtered(std::move(candidates),
                  [part = Shard::parse(*shard)](const Case& test) { return part.takes(test); });
}

std::vector<std::string> SelectionOptions::origin() const {
  std::vector<std::string> words;
  if (exhaustive) words = {"--exhaustive"};
  if (cases) words = {"--cases", *cases};
  if (preserve) words.insert(words.end(), {"--preserve", *preserve});
  return words;
}

void SelectionOptions::describe(RunInfo& run) const {
  std::vector<std::string> words = origin();
  for (const std::string& term : only) words.insert(words.end(), {"--only", term});
  for (const std::string& term : skip) words.insert(words.end(), {"--skip", term});
  run.filtered = !words.empty();
  if (quick) words.emplace_back("--quick");
  run.selection = shell_quoted(words);
  run.of_the_suite = origin().empty();
  run.shows_stale = !quick && !exhaustive;
  if (const Shard part = shard ? Shard::parse(*shard) : Shard{}; part.count > 1) {
    run.shard = fmt::format("{}/{}", part.index, part.count);
  }
}

}  // namespace stridewise::cli
