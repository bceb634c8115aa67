#include "conformance/notation.h"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "conformance/wire/case_json.h"

namespace stridewise::conformance {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

// Writes the case as JSON, whose reader then checks it.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  Json program() {
    while (!at_end()) {
      statement();
      if (!at_end()) expect(';');
    }
    return {{"id", text_}, {"inputs", inputs_}, {"steps", steps_}};
  }

 private:
  void statement() {
    const std::string name = keyword();
    const std::size_t steps_before = steps_.size();
    std::string current;
    if (peek() == '(') {
      current = input(name);
    } else if (current = word(); peek() == '(') {
      current = call(current, "");
    }
    while (!at_end() && peek() != ';') {
      accept('.');
      current = call(word(), current);
    }
    if (!name.empty() && steps_.size() > steps_before) steps_.back()["name"] = name;
    // With no name, an `alias` is a second look.
    if (name.empty() && steps_.size() > steps_before && steps_.back()["op"] == "alias") {
      steps_.back().erase("name");
    }
  }

  std::string input(const std::string& statement_name) {
    Json json{{"sizes", value()}};
    if (accept(':')) json["strides"] = value();
    if (accept('+')) json["offset"] = value();
    if (accept('/')) json["storage"] = value();
    const std::size_t before = position_;
    if (is_word_character(peek())) json["dtype"] = word();
    if (peek() == '(') {  // That word was an op.
      json.erase("dtype");
      position_ = before;
    }
    // Later inputs count from further on, so that their elements can be told apart.
    if (!inputs_.empty()) json["first"] = 1 + 20 * inputs_.size();
    const bool whole_statement = at_end() || peek() == ';';
    std::string name = whole_statement && !statement_name.empty() ? statement_name : fresh("x");
    if (inputs_.contains(name)) fail("a new name before this input");
    inputs_[name] = std::move(json);
    return name;
  }

  std::string call(const std::string& op_name, const std::string& self) {
    const Op* op = find_op(op_name);
    if (op == nullptr) throw Malformed("unknown op " + excerpt(op_name));
    Json step{{"name", fresh("y")}, {"op", op_name}};
    Json positional = self.empty() ? Json::array() : Json::array({self});
    expect('(');
    while (!accept(')')) {
      const std::string key = keyword();
      (key.empty() ? positional.emplace_back() : step[key]) = value();
      if (peek() != ')') expect(',');
    }
    gather_last_list(*op, positional);
    if (positional.size() > op->params.size()) throw Malformed("too many arguments for " + op_name);
    for (std::size_t i = 0; i < positional.size(); ++i) {
      step[std::string(op->params[i].name)] = positional[i];
    }
    return steps_.emplace_back(std::move(step))["name"];
  }

  // As in PyTorch, `view(2, 3)` stands for `view([2, 3])`.
  static void gather_last_list(const Op& op, Json& positional) {
    if (op.params.size() < 2 || op.params[1].type != ParamType::Ints || positional.size() < 2 ||
        !positional[1].is_number()) {
      return;
    }
    positional = Json::array({positional[0], Json(positional.begin() + 1, positional.end())});
  }

  Json value(int depth = 0) {
    const char first = peek();
    if ((first == '[' || first == '(') && depth < kMaxJsonDepth) {
      const char close = text_[position_++] == '[' ? ']' : ')';
      Json list = Json::array();
      while (!accept(close)) {
        list.push_back(value(depth + 1));
        if (peek() != close) expect(',');
      }
      return list;
    }
    if (first == '-' || is_digit(first)) return number();
    const std::string name = word();
    if (name == "true" || name == "True") return true;
    if (name == "false" || name == "False") return false;
    return name == "None" ? Json() : Json(name);
  }

  Json number() {
    const std::size_t start = position_++;
    // A point belongs to the number only before a digit: `+1.view()` has an offset of 1.
    while (is_word_character(at(position_)) ||
           (at(position_) == '.' && is_digit(at(position_ + 1))) ||
           ((at(position_) == '-' || at(position_) == '+') && at(position_ - 1) == 'e')) {
      ++position_;
    }
    const std::string_view text = text_.substr(start, position_ - start);
    return text == "-inf" ? Json(text) : parse_json(text);
  }

  // Takes `name =` if that comes next.
  std::string keyword() {
    if (!is_word_character(peek())) return "";
    const std::size_t before = position_;
    std::string name = word();
    if (accept('=')) return name;
    position_ = before;
    return "";
  }

  std::string word() {
    if (!is_word_character(peek())) fail("a name");
    const std::size_t start = position_;
    while (is_word_character(at(position_))) ++position_;
    return std::string(text_.substr(start, position_ - start));
  }

  // A name that the text does not use.
  std::string fresh(const std::string& stem) {
    for (int count = 0;; ++count) {
      std::string name = count == 0 ? stem : stem + std::to_string(count);
      if (!defines(name) && made_.insert(name).second) return name;
    }
  }

  bool defines(const std::string& name) const {
    return text_.find(name + " =") != std::string_view::npos ||
           text_.find(name + "=") != std::string_view::npos;
  }

  char at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  char peek() {
    while (std::isspace(static_cast<unsigned char>(at(position_))) != 0) ++position_;
    return at(position_);
  }
  bool at_end() { return peek() == '\0'; }
  bool accept(char c) {
    if (peek() != c) return false;
    ++position_;
    return true;
  }
  void expect(char c) {
    if (!accept(c)) fail(fmt::format("'{}'", c));
  }
  [[noreturn]] void fail(std::string_view wanted) const {
    throw Malformed(fmt::format("expected {} at column {}", wanted, position_ + 1));
  }

  std::string_view text_;
  std::size_t position_ = 0;
  Json inputs_ = Json::object();
  Json steps_ = Json::array();
  std::set<std::string> made_;
};

std::string to_notation(const Operand& operand) {
  const auto print = []<class T>(const T& given) -> std::string {
    if constexpr (NamedEnum<T>) {
      return std::string(name_of(given));
    } else if constexpr (std::is_same_v<T, Dims> || std::is_same_v<T, std::vector<std::string>>) {
      return fmt::format("[{}]", fmt::join(given, ","));
    } else if constexpr (std::is_same_v<T, Scalar>) {
      std::string text = dump_json(to_json(given));
      std::erase(text, '"');
      return text;
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      return "None";
    } else {
      return fmt::format("{}", given);
    }
  };
  return std::visit(print, operand);
}

}  // namespace

Case parse_notation(std::string_view text) { return case_from_json(Parser(text).program()); }

std::string to_notation(const Input& input) {
  std::string text = fmt::format("{} = {}", input.name, to_string(input.layout));
  if (input.storage != storage_needed(input.layout)) text += fmt::format("/{}", input.storage);
  if (input.dtype != DType::Float32) text += fmt::format(" {}", name_of(input.dtype));
  return text;
}

std::string to_notation(const Step& step) {
  const std::vector<Param>& params = step.op->params;
  const bool method = params[0].name == "self";
  std::vector<std::string> arguments;
  bool by_keyword = false;
  for (std::size_t i = method ? 1 : 0; i < params.size(); ++i) {
    by_keyword |= !params[i].required();
    if (std::holds_alternative<std::monostate>(step.operands[i])) continue;
    arguments.push_back((by_keyword ? fmt::format("{}=", params[i].name) : "") +
                        to_notation(step.operands[i]));
  }
  return fmt::format("{}{}{}({})", step.name.empty() ? "" : step.name + " = ",
                     method ? to_notation(step.operands[0]) + "." : "", step.op->name,
                     fmt::join(arguments, ", "));
}

std::string to_notation(const Case& test) {
  std::vector<std::string> statements;
  for (const Input& input : test.inputs) statements.push_back(to_notation(input));
  for (const Step& step : test.steps) statements.push_back(to_notation(step));
  return fmt::format("{}", fmt::join(statements, "; "));
}

}  // namespace stridewise::conformance
