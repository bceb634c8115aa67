#include "conformance/results/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "conformance/results/results.h"
#include "conformance/run/outcome.h"
#include "conformance/text.h"

namespace stridewise::conformance {
namespace {

constexpr std::size_t kShownValues = 16;
constexpr std::size_t kShownParts = 6;

// Empty if it is null.
std::string text_at(const Json& json, std::string_view key) {
  const Json* text = optional_field(json, key);
  return text == nullptr ? "" : as_string(*text, key);
}

int64_t count_at(const Json& json, std::string_view key) { return as_int(field(json, key), key); }

std::string values_text(const Json& values) {
  std::vector<std::string> shown;
  for (const auto& [key, value] : values.items()) {
    if (shown.size() == kShownValues) {
      shown.emplace_back("...");
      break;
    }
    const std::string text =
        value.is_number_float() ? fmt::format("{:.8g}", value.get<double>()) : dump_json(value);
    shown.push_back(values.is_object() ? fmt::format("{}: {}", key, text) : text);
  }
  return fmt::format("[{}]", fmt::join(shown, ", "));
}

std::string dense_text(const Json& dense) {
  std::string text = fmt::format("({})", fmt::join(as_ints(dense.at("sizes"), "sizes"), ","));
  if (const Json* strides = optional_field(dense, "strides")) {
    text += fmt::format(":({})", fmt::join(as_ints(*strides, "strides"), ","));
  }
  if (dense.value("offset", int64_t{0}) != 0)
    text += fmt::format("{:+}", count_at(dense, "offset"));
  return text;
}

std::string entry_text(const Json& entry) {
  std::string kind = text_at(entry, "kind");
  const auto values = [](const Json& json) {
    return json.contains("values") ? " " + values_text(json.at("values")) : "";
  };
  if (kind == "error") {
    return fmt::format("{}: {}", text_at(entry, "type"), abridged(text_at(entry, "message"), 400));
  }
  if (kind == "scalar") return dump_json(entry.at("value"));
  if (kind == "storage")
    return fmt::format("storage of {}{}", text_at(entry, "name"), values(entry));
  const auto place = [](const Json& json) -> std::string {
    if (!json.contains("aliases")) return "";
    return json.at("aliases").is_null() ? " new" : " view of " + text_at(json, "aliases");
  };
  if (kind == "dense") {
    return fmt::format("{} {}{}{}", dense_text(entry), text_at(entry, "dtype"), place(entry),
                       values(entry));
  }
  if (kind != "nested" && kind != "list") return kind;
  std::string text = kind == "list" ? "list"
                                    : fmt::format("{} nested {}{}", text_at(entry, "layout"),
                                                  text_at(entry, "dtype"), place(entry));
  for (const char* key : {"offsets", "lengths"}) {
    if (const Json* rows = optional_field(entry, key)) {
      text += fmt::format(" {} {}", key, values_text(*rows));
    }
  }
  const Json& parts = entry.at(kind == "list" ? "items" : "components");
  for (std::size_t i = 0; i < std::min(parts.size(), kShownParts); ++i) {
    text += fmt::format("\n  {}{}", dense_text(parts[i]), values(parts[i]));
  }
  if (parts.size() > kShownParts)
    text += fmt::format("\n  and {} more", parts.size() - kShownParts);
  return text;
}

std::string name_text(const Json& results) {
  const Json& implementation = results.at("implementation");
  const std::string version = text_at(implementation, "version");
  return text_at(implementation, "name") + (version.empty() ? "" : " " + version);
}

std::string counts_text(const Json& counts) {
  std::vector<std::string> parts;
  int64_t total = 0;
  for (const Verdict verdict : enum_values<Verdict>()) {
    const int64_t count = count_at(counts, name_of(verdict));
    total += count;
    if (count == 0 && verdict != Verdict::Passed) continue;
    parts.push_back(fmt::format("{} {}", with_commas(count),
                                boost::replace_all_copy(std::string(name_of(verdict)), "_", " ")));
  }
  return fmt::format("{}: {}", counted(total, "case"), fmt::join(parts, ", "));
}

std::string dropped_text(const Json& dropped) {
  return fmt::format("{} is no longer supported as the list records: {} of it were, and {} are now",
                     text_at(dropped, "op"), counted(count_at(dropped, "before"), "case"),
                     with_commas(count_at(dropped, "now")));
}

// What else a reader should know, a line each.
std::vector<std::string> remarks(const Json& results) {
  std::vector<std::string> lines;
  for (const Json& op : results.at("claims").at("ops")) {
    if (find_op(as_string(op, "an op")) == nullptr) {
      lines.push_back(fmt::format("The greeting claims {}, which is no op.", excerpt(op)));
    }
  }
  for (const Json& entry : results.at("stale")) {
    lines.push_back(fmt::format("{}: {} ({}:{}) excused nothing, and {} that it covers passed.",
                                is_whole_suite(results) ? "Stale" : "Perhaps stale",
                                text_at(entry, "name"), text_at(entry, "file"),
                                count_at(entry, "line"),
                                counted(count_at(entry, "count"), "case")));
  }
  for (const Json& dropped : results.at("dropped")) lines.push_back(dropped_text(dropped) + ".");
  const std::string early_end = text_at(results.at("run"), "early_end");
  if (!early_end.empty()) lines.push_back("The run ended early: " + early_end);
  return lines;
}

std::string conclusion(const Json& results) {
  const Standing standing = standing_of(results);
  if (standing == Standing::Clean) return "OK: nothing unexpected";
  const Json& counts = results.at("counts");
  if (standing == Standing::Inconclusive) {
    const bool compared = count_at(counts, "passed") + count_at(counts, "expected") > 0;
    return compared ? "NO VERDICT: the run did not finish" : "NO VERDICT: nothing was compared";
  }
  std::vector<std::string> parts;
  for (const auto& [key, noun] : {std::pair("findings", "finding"), {"dropped", "dropped op"}}) {
    if (!results.at(key).empty()) parts.push_back(counted(std::ssize(results.at(key)), noun));
  }
  return fmt::format("FAILED: {}", fmt::join(parts, ", "));
}

std::string commonest_reasons(const Json& unjudged) {
  constexpr std::size_t kShown = 5;
  std::vector<std::pair<int64_t, std::string>> reasons;
  for (const auto& [reason, count] : unjudged.items()) reasons.emplace_back(count, reason);
  std::ranges::sort(reasons, std::greater());
  std::string text;
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (i >= kShown && !reasons[i].second.starts_with("held back")) continue;
    text += fmt::format("  {:>9}  {}\n", with_commas(reasons[i].first), reasons[i].second);
  }
  return text.empty() ? "" : "Unsupported or not judged, most often because:\n" + text + "\n";
}

// Valid in XML 1.0, and inert in HTML.
std::string xml_escaped(std::string_view text) {
  std::string escaped = without_controls(text);
  for (const auto& [raw, entity] : {std::pair("&", "&amp;"),
                                    {"<", "&lt;"},
                                    {">", "&gt;"},
                                    {"\"", "&quot;"},
                                    {"\uffff", "?"},
                                    {"\ufffe", "?"}}) {
    boost::replace_all(escaped, raw, entity);
  }
  return escaped;
}

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : xml_escaped(text)) {
    if (std::string_view("\\`*_[]|#!~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

}  // namespace

std::string finding_title(const Json& finding) {
  constexpr std::array kDeeds{"gives the wrong shape or dtype",
                              "gives wrong values",
                              "aliases wrongly",
                              "gives the wrong strides or offset",
                              "differs in a stride or offset that addresses nothing",
                              "refuses a valid call",
                              "accepts an invalid call",
                              "raises the wrong class of error",
                              "words its error differently",
                              "crashes",
                              "times out",
                              "is not answered properly"};
  static_assert(kDeeds.size() == kEnumNames<FaultKind>.size());
  const std::string rule = text_at(finding, "rule");
  const std::string op = text_at(finding, "op");
  const auto kind = as_enum<FaultKind>(field(finding, "kind"), "kind");
  const char* subject = kind == FaultKind::AdapterError ? "a case" : "the adapter";
  return fmt::format("{}{}{} {}{}", rule, rule.empty() ? "" : ": ", op.empty() ? subject : op,
                     kDeeds[static_cast<std::size_t>(kind)],
                     finding.value("extension", false) ? " (an extension)" : "");
}

std::string finding_text(const Json& finding) {
  std::string text = fmt::format("{} [{}, {}]\n", finding_title(finding), text_at(finding, "kind"),
                                 counted(count_at(finding, "count"), "case"));
  const auto row = [&](std::string_view label, const std::string& content) {
    if (content.empty()) return;
    text += fmt::format("  {:<9} {}\n", label,
                        boost::replace_all_copy(content, "\n", "\n            "));
  };
  row("rule", text_at(finding, "statement"));
  row("case", abridged(text_at(finding, "notation"), 1000));
  const Json* step = optional_field(finding, "step");
  const bool is_chain = step != nullptr && finding.at("case").at("steps").size() > 1;
  row(is_chain ? fmt::format("step {}", as_int(*step, "step") + 1) : "problem",
      text_at(finding, "detail"));
  for (const char* side : {"expected", "actual"}) {
    if (const Json* entry = optional_field(finding, side)) row(side, entry_text(*entry));
  }
  row("rerun", text_at(finding, "rerun"));
  return without_controls(text);
}

std::string to_text(const Json& results, std::size_t most_findings) {
  std::string text;
  std::size_t shown = 0;
  bool in_new_cases = false;
  for (const Json& finding : results.at("findings")) {
    if (finding.value("new", false) && !std::exchange(in_new_cases, true)) {
      text += "In cases that are newer than the list, so these are no regressions:\n\n";
    }
    const std::string whole = finding_text(finding);
    text += ++shown <= most_findings ? whole + '\n' : whole.substr(0, whole.find('\n') + 1);
  }
  if (shown > most_findings) text += "(--all-findings shows each of these in full)\n\n";
  if (!results.at("excused").empty()) {
    text += "Expected failures:\n";
    for (const Json& entry : results.at("excused")) {
      text +=
          fmt::format("  {:>9}  {}{}\n", with_commas(count_at(entry, "count")),
                      text_at(entry, "name"), entry.at("by_design") == true ? " (by design)" : "");
    }
    text += '\n';
  }
  text += commonest_reasons(results.at("unjudged"));
  for (const std::string& remark : remarks(results)) text += remark + '\n';
  text += fmt::format("{}, {} ({:.1f} s)\n", name_text(results), counts_text(results.at("counts")),
                      results.at("run").at("seconds").get<double>());
  const std::string extensions = counts_text(results.at("extensions").at("counts"));
  if (!extensions.starts_with('0'))
    text += fmt::format("Of these, extensions are {}\n", extensions);
  return without_controls(text + conclusion(results) + '\n');
}

std::string to_markdown(const Json& results) {
  std::string text =
      fmt::format("## stridewise: {}\n\n**{}.** {}.\n\n", markdown_escaped(name_text(results)),
                  conclusion(results), counts_text(results.at("counts")));
  for (const std::string& remark : remarks(results)) {
    text += fmt::format("- {}\n\n", markdown_escaped(remark));
  }
  for (const Json& finding : results.at("findings")) {
    text += fmt::format("<details><summary>{}{} ({})</summary>\n<pre>{}</pre>\n</details>\n\n",
                        finding.value("new", false) ? "In new cases: " : "",
                        xml_escaped(finding_title(finding)),
                        counted(count_at(finding, "count"), "case"),
                        boost::replace_all_copy(xml_escaped(finding_text(finding)), "\n", "&#10;"));
  }
  if (!results.at("excused").empty())
    text += "| Expected failure | Cases | Cause |\n|---|--:|---|\n";
  for (const Json& entry : results.at("excused")) {
    text += fmt::format("| {} | {} | {} |\n", markdown_escaped(text_at(entry, "name")),
                        with_commas(count_at(entry, "count")),
                        markdown_escaped(text_at(entry, "cause")));
  }
  text += "\n| Op | Passed | Failed | Expected | Unsupported |\n|---|--:|--:|--:|--:|\n";
  for (const auto& [op, score] : results.at("ops").items()) {
    const Json& counts = score.at("counts");
    int64_t failed = 0;
    for (const Verdict verdict : enum_values<Verdict>()) {
      if (is_finding(verdict)) failed += count_at(counts, name_of(verdict));
    }
    text += fmt::format("| {} | {} | {} | {} | {} |\n", markdown_escaped(op),
                        with_commas(count_at(counts, "passed")), with_commas(failed),
                        with_commas(count_at(counts, "expected")),
                        with_commas(count_at(counts, "unsupported")));
  }
  return text;
}

std::string to_junit(const Json& results) {
  // By op. What no op is to blame for goes to a test of the run itself.
  constexpr const char* kRun = "(run)";
  std::map<std::string, std::string> failures{{kRun, ""}};
  for (const auto& [op, score] : results.at("ops").items()) failures[op];
  for (const Json& finding : results.at("findings")) {
    failures[finding.at("op").is_null() ? kRun : text_at(finding, "op")] += finding_text(finding);
  }
  for (const Json& dropped : results.at("dropped")) {
    failures[text_at(dropped, "op")] += dropped_text(dropped) + '\n';
  }
  if (standing_of(results) == Standing::Inconclusive) failures[kRun] += conclusion(results);

  const std::string name = xml_escaped(text_at(results.at("implementation"), "name"));
  std::string tests;
  int failed = 0;
  int skipped = 0;
  for (const auto& [op, failure] : failures) {
    tests +=
        fmt::format(R"(    <testcase classname="stridewise.{}" name="{}">)", name, xml_escaped(op));
    const Json* score = optional_field(results.at("ops"), op);
    const Json& counts = (score != nullptr ? *score : results).at("counts");
    if (!failure.empty()) {
      ++failed;
      tests +=
          fmt::format(R"(<failure message="{}">{}</failure>)",
                      xml_escaped(failure.substr(0, failure.find('\n'))), xml_escaped(failure));
    } else if (count_at(counts, "passed") + count_at(counts, "expected") == 0) {
      ++skipped;
      tests += R"(<skipped message="unsupported"/>)";
    }
    tests += fmt::format("<system-out>{}</system-out></testcase>\n", counts_text(counts));
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="stridewise.{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                     name, failures.size(), failed, skipped,
                     results.at("run").at("seconds").get<double>(), tests);
}

}  // namespace stridewise::conformance
