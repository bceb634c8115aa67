#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "conformance/expected/expected.h"
#include "conformance/expected/versions.h"
#include "conformance/files.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {
namespace {

[[noreturn]] void reject(const toml::source_region& place, const std::string& cause) {
  throw Malformed(cause, place.begin.line);
}

template <class T>
T value_of(const toml::node& node, std::string_view key, std::string_view wanted) {
  const std::optional<T> value = node.value_exact<T>();
  if (!value) reject(node.source(), fmt::format("{} must be {}", key, wanted));
  return *value;
}

// Calls `visit` with a string, or with each of a list. What it throws gets that string's line.
template <class Visit>
void for_each_string(const toml::node& node, std::string_view key, Visit visit) {
  const auto visit_one = [&](const toml::node& item) {
    const auto text = value_of<std::string>(item, key, "a string or a list of strings");
    try {
      visit(text);
    } catch (const Malformed& error) {
      reject(item.source(), error.what());
    }
  };
  if (const toml::array* items = node.as_array()) {
    for (const toml::node& item : *items) visit_one(item);
  } else {
    visit_one(node);
  }
}

void refuse_unknown_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      reject(key.source(), fmt::format("unknown key \"{}\"; the keys here are {}", key.str(),
                                       fmt::join(known, ", ")));
    }
  }
}

template <class T>
const T* known(const T* found, std::string_view what, std::string_view name) {
  if (found == nullptr) throw Malformed(fmt::format("unknown {} \"{}\"", what, name));
  return found;
}

void add_kind(std::vector<FaultKind>& kinds, const std::string& name) {
  const std::optional<FaultKind> kind = enum_named<FaultKind>(name);
  if (name == name_of(Aspect::Refusals)) {
    kinds.insert(kinds.end(), {FaultKind::Refused, FaultKind::Accepted});
  } else if (kind && kind != FaultKind::AdapterError) {
    kinds.push_back(*kind);
  } else {
    const auto names = std::span(kEnumNames<FaultKind>).first<kEnumNames<FaultKind>.size() - 1>();
    throw Malformed(
        fmt::format("unknown kind \"{}\"; the kinds are {}", name, fmt::join(names, ", ")));
  }
}

ExpectedFailure read_entry(const toml::table& table) {
  refuse_unknown_keys(table, {"name", "rule", "op", "kind", "when", "cause", "by_design", "report",
                              "versions", "platforms", "isolate", "reproducer", "fuzz_only"});
  const auto text = [&](std::string_view key) {
    return table.contains(key) ? value_of<std::string>(table.at(key), key, "a string") : "";
  };
  const auto flag = [&](std::string_view key) {
    return table.contains(key) && value_of<bool>(table.at(key), key, "true or false");
  };
  const auto each = [&](std::string_view key, const auto& visit) {
    if (table.contains(key)) for_each_string(table.at(key), key, visit);
  };
  ExpectedFailure entry{.name = text("name"),
                        .cause = text("cause"),
                        .by_design = flag("by_design"),
                        .isolate = flag("isolate"),
                        .fuzz_only = flag("fuzz_only"),
                        .report = text("report"),
                        .versions = text("versions"),
                        .reproducer = text("reproducer"),
                        .line = table.source().begin.line};
  using Text = const std::string&;
  each("rule", [&](Text id) { entry.rules.push_back(known(find_rule(id), "rule", id)); });
  each("op", [&](Text name) { entry.ops.push_back(known(find_op(name), "op", name)); });
  each("kind", [&](Text name) { add_kind(entry.kinds, name); });
  each("when", [&](Text condition) {
    entry.when.push_back(condition);
    entry.conditions.push_back(parse_condition(condition, entry.ops));
  });
  each("versions", [](Text range) { version_satisfies("", range); });
  each("platforms", [&](Text name) {
    is_this_platform(name);
    entry.platforms.push_back(name);
  });
  const auto need = [&](bool has, std::string_view what) {
    if (!has) reject(table.source(), fmt::format("this failure needs {}", what));
  };
  need(!entry.name.empty(), "a name");
  need(!entry.rules.empty() || !entry.ops.empty(), "a rule or an op");
  need(!entry.kinds.empty(), "a kind");
  need(!entry.cause.empty(), "a cause");
  return entry;
}

void load_file(const std::filesystem::path& path, bool included, ExpectedFailures& into);

void read_list(const toml::table& list, const std::filesystem::path& file, bool included,
               ExpectedFailures& into) {
  // A file with nothing in it lists nothing.
  if (list.empty()) return;
  if (!list.contains("format")) {
    throw Malformed(fmt::format("the list must begin with format = {}", kListFormat), 1);
  }
  if (value_of<int64_t>(list.at("format"), "format", "an integer") != kListFormat) {
    reject(list.at("format").source(),
           fmt::format("this version of stridewise reads only format {}", kListFormat));
  }
  refuse_unknown_keys(list, {"format", "include", "suite", "failure", "passed"});
  if (const toml::node* others = list.get("include")) {
    for_each_string(*others, "include", [&](const std::string& other) {
      const std::filesystem::path path = (file.parent_path() / other).lexically_normal();
      if (!std::filesystem::is_regular_file(path)) throw Malformed("no file " + path.string());
      if (!included) return load_file(path, /*included=*/true, into);
      // So the outer list names every file that it uses, and there can be no cycle.
      const auto from_it = [&](const ExpectedFailure& entry) {
        return std::filesystem::equivalent(entry.file, path);
      };
      if (std::ranges::none_of(into.entries, from_it)) {
        reject(others->source(),
               fmt::format("an included list cannot include another; include {} first", other));
      }
    });
  }
  if (const toml::node* suite = list.get("suite"); suite != nullptr && !included) {
    into.suite = value_of<int64_t>(*suite, "suite", "an integer");
  }
  if (const toml::node* passed = list.get("passed"); passed != nullptr && !included) {
    if (!passed->is_table()) reject(passed->source(), "passed must be a table of counts by op");
    for (const auto& [op, count] : *passed->as_table()) {
      if (find_op(op.str()) == nullptr)
        reject(op.source(), fmt::format("unknown op \"{}\"", op.str()));
      into.passed[std::string(op.str())] = value_of<int64_t>(count, op.str(), "an integer");
    }
  }
  const toml::node* failures = list.get("failure");
  if (failures == nullptr) return;
  if (!failures->is_array_of_tables()) reject(failures->source(), "write each one as [[failure]]");
  for (const toml::node& table : *failures->as_array()) {
    ExpectedFailure entry = read_entry(*table.as_table());
    entry.file = file;
    entry.included = included;
    const auto twin = std::ranges::find(into.entries, entry.name, &ExpectedFailure::name);
    if (twin != into.entries.end()) {
      if (twin->line == entry.line && std::filesystem::equivalent(twin->file, file)) continue;
      reject(table.source(), fmt::format("the name \"{}\" is already used at {}:{}", entry.name,
                                         twin->file.string(), twin->line));
    }
    into.entries.push_back(std::move(entry));
  }
}

void load_file(const std::filesystem::path& path, bool included, ExpectedFailures& into) {
  const std::string text = read_file(path);
  try {
    read_list(toml::parse(text), path, included, into);
  } catch (const toml::parse_error& error) {
    throw Malformed(fmt::format("{}:{}: bad TOML: {}", path.string(), error.source().begin.line,
                                error.description()));
  } catch (const Malformed& error) {
    throw Malformed(fmt::format("{}:{}: {}", path.string(), error.lines_in(), error.what()));
  }
}

}  // namespace

void ExpectedFailures::load(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return load_file(path, /*included=*/false, *this);
  std::vector<std::filesystem::path> files;
  for (const auto& item : std::filesystem::directory_iterator(path)) {
    if (item.is_regular_file() && item.path().extension() == ".toml") files.push_back(item);
  }
  std::ranges::sort(files);
  for (const auto& file : files) load_file(file, /*included=*/false, *this);
}

}  // namespace stridewise::conformance
