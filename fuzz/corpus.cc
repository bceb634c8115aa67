#include "fuzz/corpus.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "conformance/files.h"
#include "conformance/reproducer.h"
#include "conformance/wire/case_json.h"
#include "conformance/wire/json_file.h"

namespace stridewise::fuzz {

using namespace conformance;
namespace fs = std::filesystem;

std::vector<Case> load_corpus(const fs::path& folder) {
  if (!fs::exists(folder)) return {};
  if (!fs::is_directory(folder)) throw Malformed(folder.string() + ": a corpus must be a folder");
  std::vector<Case> cases;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (file.extension() != ".json" && file.extension() != ".jsonl") continue;
    for_each_object(file.string(), [&](const Json& json) {
      Case& test = cases.emplace_back(case_from_json(json));
      if (test.id.empty()) test.id = fmt::format("{}/{}", file.stem().string(), cases.size());
    });
  }
  return cases;
}

fs::path corpus_file(const fs::path& folder, const Case& test) {
  std::string name = test.id;
  std::ranges::replace(name, '/', '-');
  return folder / (name + ".json");
}

void save_to_corpus(const fs::path& folder, const Outcome& finding) {
  const FindingKey key = key_of(*finding.fault);
  Json json{{"format", kCaseFormat}, {"fault", fmt::format("{}: {}", key.rule, name_of(key.kind))}};
  json.update(to_json(finding.test));
  // A chain is judged whole by what it showed step by step, so a replay must run both ways again.
  json.erase("observe");
  fs::path file = corpus_file(folder, finding.test);
  write_file(file, dump_json(json) + '\n');
  write_file(file.replace_extension(".py"), to_pytorch(finding.test));
}

}  // namespace stridewise::fuzz
