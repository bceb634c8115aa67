// The commands for an implementation that runs somewhere else: cases go out, and answers come back.
#include <iostream>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/selection_options.h"
#include "cli/target_options.h"
#include "conformance/files.h"
#include "conformance/text.h"
#include "conformance/wire/answer_json.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/greeting.h"
#include "conformance/wire/json_file.h"
#include "conformance/wire/schema.h"

namespace stridewise::cli {
namespace {

using namespace conformance;

// With no file, those of a greeting that leaves everything out.
Claims claims_in(const std::optional<std::string>& file) {
  if (!file) return claims_from_json({{"protocol", kProtocol}});
  ObjectReader reader(*file);
  Claims claims;
  if (!reader.read([&](const Json& json) { claims = claims_from_json(json); })) {
    throw Malformed(*file + ": there is no greeting in it");
  }
  return claims;
}

struct ExportSettings {
  SelectionOptions selection;
  std::optional<std::string> claims;
  std::optional<std::string> out;
  bool schema = false;
};

void export_cases(const ExportSettings& settings, std::ostream& stream) {
  const Claims claims = claims_in(settings.claims);
  int64_t count = 0;
  settings.selection.chosen(settings.selection.candidates(), claims)([&](Case&& test) {
    Outcome outcome{.test = std::move(test)};
    if (!prepare(outcome, claims)) return;
    Answer answer{.id = outcome.test.id, .storages = std::move(outcome.truth.storages)};
    for (StepTruth& step : outcome.truth.steps) answer.steps.push_back(std::move(step.entry));
    Json json = to_json(outcome.test);
    json["expect"] = to_json(answer);
    stream << dump_json(json) << '\n';
    ++count;
  });
  if (count == 0) throw std::runtime_error("no case is selected");
}

// Answers by id. Only those that come before their turn are held in memory.
class AnswerFile {
 public:
  explicit AnswerFile(const std::string& path) : reader_(path) {
    reader_.read([&](const Json& json) {
      if (json.contains("protocol")) {
        greeting_ = claims_from_json(json);
      } else {
        hold(json);
      }
    });
  }

  const std::optional<Claims>& greeting() const { return greeting_; }

  Reply reply_to(const Case& test) {
    while (!early_.contains(test.id) && reader_.read([&](const Json& json) { hold(json); })) {
    }
    auto held = early_.extract(test.id);
    try {
      if (held.empty()) throw Malformed("the file has no answer to it");
      return {.answer = answer_from_json(parse_json(held.mapped()), test)};
    } catch (const Malformed& error) {
      return {.mishap = Mishap{FaultKind::AdapterError, error.what()}};
    }
  }

 private:
  void hold(const Json& json) {
    if (!early_.emplace(as_string(field(json, "id"), "id"), dump_json(json)).second) {
      throw Malformed("a second answer to " + excerpt(json.at("id")));
    }
  }

  ObjectReader reader_;
  std::optional<Claims> greeting_;
  std::unordered_map<std::string, std::string> early_;
};

struct CompareSettings {
  std::string cases;
  std::string answers;
  std::optional<std::string> claims;
  JudgingOptions judging;
  ReportOptions report;
};

ExitCode compare(const CompareSettings& settings) {
  Progress progress;
  settings.report.check_paths();
  AnswerFile answers(settings.answers);
  Claims claims =
      answers.greeting() && !settings.claims ? *answers.greeting() : claims_in(settings.claims);
  claims.aspects = claims.aspects & settings.judging.aspects();
  ExpectedFailures expected;
  settings.judging.load_lists(expected);
  expected.keep_applicable(claims.version);

  Tally tally(expected);
  file_source(settings.cases)([&](Case&& test) {
    Outcome outcome{.test = test};
    if (prepare(outcome, claims)) {
      // It was answered as it stands, not as it would have been sent.
      if (fingerprint(outcome.test) != fingerprint(test)) outcome = {test, truth_of(test)};
      conclude(outcome, answers.reply_to(test), claims, expected);
    }
    tally.add(outcome);
    progress.show(tally.cases(), tally.findings());
  });
  progress.clear();
  return settings.report.deliver(
      tally.results({.claims = claims,
                     .selection = shell_quoted({"--cases", settings.cases}),
                     .filtered = true,
                     .of_the_suite = false,
                     .shows_stale = settings.judging.aspect_names.empty(),
                     .seconds = progress.seconds()}));
}

}  // namespace

void add_export(Command app) {
  const auto settings = std::make_shared<ExportSettings>();
  Command command =
      app.subcommand("export", "Write cases with their expected answers, one a line",
                     {"stridewise export --quick --out cases.jsonl", "stridewise export --schema"});
  settings->selection.declare(command);
  command.option("--claims", settings->claims, "A greeting: write only the cases that it claims")
      .value_name("FILE");
  command.option("-o,--out", settings->out, "Standard output by default").value_name("FILE");
  command.flag("--schema", settings->schema, "Write the JSON Schema of cases and answers instead");
  command.action([settings] {
    std::optional<AtomicFile> file;
    std::ostream& stream = settings->out ? file.emplace(*settings->out).stream() : std::cout;
    if (settings->schema) {
      stream << case_schema().dump(1) << '\n';
    } else {
      export_cases(*settings, stream);
    }
    if (!stream.flush()) throw std::runtime_error("the output cannot be written");
    if (file) file->commit();
    return kSuccess;
  });
}

void add_compare(Command app) {
  const auto settings = std::make_shared<CompareSettings>();
  Command command = app.subcommand("compare", "Judge a file of answers that was made elsewhere",
                                   {"stridewise compare cases.jsonl answers.jsonl"});
  command.option("cases", settings->cases, "As `export` wrote them").required();
  command.option("answers", settings->answers, "In any order, perhaps after a greeting").required();
  command.option("--claims", settings->claims, "A greeting, if the answers have none")
      .value_name("FILE");
  settings->judging.declare(command);
  settings->report.declare(command);
  command.action([settings] { return compare(*settings); });
}

}  // namespace stridewise::cli
