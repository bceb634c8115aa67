#include "conformance/explain/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "conformance/execute.h"
#include "conformance/explain/picture.h"
#include "conformance/notation.h"
#include "reference/backend.h"

namespace stridewise::conformance {
namespace {

constexpr std::size_t kLineWidth = 96;

std::string layout_of(const DenseEntry& entry) {
  return to_string(Layout{entry.sizes, entry.strides.value_or(Dims()), entry.offset.value_or(0)});
}

std::string layouts_of(const std::vector<DenseEntry>& entries) {
  constexpr std::size_t kMost = 4;
  std::vector<std::string> layouts;
  for (std::size_t i = 0; i < std::min(entries.size(), kMost); ++i) {
    layouts.push_back(layout_of(entries[i]));
  }
  if (entries.size() > kMost) layouts.push_back(fmt::format("{} more", entries.size() - kMost));
  return fmt::format("[{}]", fmt::join(layouts, ", "));
}

std::string whose_storage(const Aliases& aliases) {
  return aliases && !aliases->empty() ? "on the storage of " + *aliases : "on new storage";
}

std::string outline_of(const DenseEntry& dense) {
  return fmt::format("{} {}, {}", layout_of(dense), name_of(dense.dtype),
                     whose_storage(dense.aliases));
}
std::string outline_of(const NestedEntry& nested) {
  return fmt::format("{} nested {} {}, {}", name_of(nested.layout), layouts_of(nested.components),
                     name_of(nested.dtype), whose_storage(nested.aliases));
}
std::string outline_of(const ListEntry& list) { return "list " + layouts_of(list.items); }
std::string outline_of(const ScalarEntry& scalar) { return scalar.value ? "true" : "false"; }
std::string outline_of(const ErrorEntry& error) { return error.type + ": " + error.message; }
std::string outline_of(const UnsupportedEntry& entry) { return "unsupported: " + entry.reason; }
std::string outline_of(const AdapterErrorEntry& error) { return "broken: " + error.message; }
std::string outline_of(const SkippedEntry& /*entry*/) { return "skipped: an operand was not made"; }
std::string outline_of(const UnobservedEntry& /*entry*/) { return "not observed"; }

std::string paragraph(std::string_view text, std::size_t indent) {
  std::istringstream words{std::string(text)};
  std::string result(indent - 1, ' ');
  std::size_t column = result.size();
  for (std::string word; words >> word; column += 1 + word.size()) {
    if (column >= indent && column + 1 + word.size() > kLineWidth) {
      column = indent - 1;
      result += '\n' + std::string(column, ' ');
    }
    result += ' ' + word;
  }
  return result + '\n';
}

std::string describe(const Firing& firing) {
  constexpr std::array kOutcomes{"", ", holds", ", refuses the call"};
  const Rule& rule = *firing.rule;
  std::string text = fmt::format("  {} ({}{})\n", rule.id, name_of(rule.scope),
                                 kOutcomes[static_cast<std::size_t>(firing.outcome)]);
  text += paragraph(rule.statement, 6);
  if (!firing.note.empty()) text += paragraph("Here: " + firing.note, 6);
  return text;
}

// A rule may be cited for its note, and checked as well.
std::vector<Firing> one_for_each_rule(const std::vector<Firing>& firings) {
  std::vector<Firing> merged;
  for (const Firing& firing : firings) {
    const auto earlier = std::ranges::find(merged, firing.rule, &Firing::rule);
    if (earlier == merged.end()) {
      merged.push_back(firing);
    } else if (firing.outcome != Firing::Outcome::Accepted) {
      earlier->outcome = firing.outcome;
      earlier->note += firing.note;
    }
  }
  return merged;
}

// The operands and the result, each storage apart.
std::string draw_step(const Step& step, const Execution& execution) {
  std::vector<std::vector<Labelled>> storages;
  std::vector<const Value*> drawn;
  const auto add = [&](const std::string& name, const Value* value) {
    if (value == nullptr || std::ranges::count(drawn, value) > 0) return;
    drawn.push_back(value);
    for (Labelled& part : dense_parts(name, *value)) {
      const auto shared = std::ranges::find(
          storages, part.tensor.storage, [](const auto& group) { return group[0].tensor.storage; });
      (shared == storages.end() ? storages.emplace_back() : *shared).push_back(std::move(part));
    }
  };
  for (const std::string& name : step.uses()) add(name, execution.find(name));
  add(step.name.empty() ? "result" : step.name, execution.latest());

  std::string text;
  for (const auto& tensors : storages) {
    const std::vector<std::string> lines = draw_storage(tensors);
    if (!lines.empty()) text += '\n';
    for (const std::string& line : lines) text += line.empty() ? "\n" : "  " + line + '\n';
  }
  return text;
}

}  // namespace

std::string outline(const Entry& entry) {
  return std::visit([](const auto& held) { return outline_of(held); }, entry);
}

std::string explain(const Case& test, Detail detail) {
  const auto backend = reference::make_backend();
  Execution execution(*backend, test.inputs, test.preserve);
  std::string text;
  for (const Input& input : test.inputs) text += to_notation(input) + '\n';
  for (const Step& step : test.steps) {
    std::vector<Firing> firings;
    const Trace trace(firings, /*wants_notes=*/true);
    const Entry entry = execution.run(step);
    text += fmt::format("{}{}\n  -> {}\n\n", text.empty() ? "" : "\n", to_notation(step),
                        outline(entry));
    for (const Firing& firing : one_for_each_rule(firings)) {
      if (firing.outcome != Firing::Outcome::Accepted || detail == Detail::Checks) {
        text += describe(firing);
      }
    }
    text += draw_step(step, execution);
  }
  return text;
}

}  // namespace stridewise::conformance
