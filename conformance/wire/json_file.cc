#include "conformance/wire/json_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "conformance/download.h"
#include "conformance/wire/json_scanner.h"

namespace stridewise::conformance {
namespace {

constexpr int kEnd = std::char_traits<char>::eof();

std::unique_ptr<std::istream> open_file(const std::string& path) {
  if (std::filesystem::is_directory(path)) throw Malformed(path + ": is a folder, not a file");
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*file) throw Malformed(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  return file;
}

// Counts the values that begin before `wanted` does. False if it is not in `json`.
bool count_before(const Json* wanted, const Json& json, int64_t& count) {
  if (&json == wanted) return true;
  ++count;
  return json.is_structured() && std::any_of(json.begin(), json.end(), [&](const Json& item) {
           return count_before(wanted, item, count);
         });
}

// Gives a fault in one value of a pretty-printed object that value's line.
void visit_text(const std::string& text, const ObjectVisitor& visit) {
  const Json json = parse_json(text);
  try {
    visit(json);
  } catch (const Malformed& error) {
    int64_t before = 0;
    if (error.culprit() == nullptr || !count_before(error.culprit(), json, before)) throw;
    JsonScanner scanner;
    for (std::size_t i = 0; scanner.items() < before; ++i) scanner.read(text[i]);
    throw Malformed(error.what(), scanner.lines());
  }
}

}  // namespace

// Cuts a stream into the texts of its objects.
class ObjectReader::Splitter {
 public:
  explicit Splitter(std::istream& stream) : source_(*stream.rdbuf()) {}

  // Where the latest text began.
  int64_t line() const { return first_line_; }

  std::optional<std::string> next() {
    for (int c = source_.sbumpc(); c != kEnd; c = source_.sbumpc()) {
      first_line_ = line_;
      if (c == '{') return rest_of_object();
      if (c == '\n') {
        ++line_;
      } else if (c == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
      } else if (!is_filler(static_cast<char>(c))) {
        throw Malformed(c >= 0xfe || c == 0 ? "the file is not UTF-8 text"
                                            : "bad JSON: expected an object, which begins with {");
      }
    }
    if (in_array_) throw Malformed("bad JSON: the array is not closed");
    return std::nullopt;
  }

 private:
  // A byte-order mark may stand before any object: files get joined end to end.
  bool is_filler(char c) const {
    return std::string_view(" \t\r\xef\xbb\xbf").find(c) != std::string_view::npos ||
           (in_array_ && c == ',');
  }

  // A line that was cut short ends where the next object begins, and the parser says what it lacks.
  std::string rest_of_object() {
    std::string text = "{";
    JsonScanner scanner;
    scanner.read('{');
    while (scanner.depth() > 0) {
      const int c = source_.sgetc();
      if (c == kEnd || (c == '{' && text.back() == '\n' && !scanner.expects_value())) break;
      if (text.size() == kMaxObjectBytes) {
        throw Malformed(fmt::format("the object is longer than {} MiB", kMaxObjectBytes >> 20));
      }
      text += static_cast<char>(source_.sbumpc());
      scanner.read(text.back());
    }
    line_ += scanner.lines();
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    return text;
  }

  std::streambuf& source_;
  int64_t line_ = 1;
  int64_t first_line_ = 1;
  bool in_array_ = false;
};

ObjectReader::ObjectReader(const std::string& path)
    : name_(path == "-" ? "<stdin>" : path),
      file_(path == "-" ? nullptr : open_file(path)),
      splitter_(std::make_unique<Splitter>(file_ ? *file_ : std::cin)) {}

ObjectReader::ObjectReader(std::istream& stream, std::string_view name)
    : name_(name), splitter_(std::make_unique<Splitter>(stream)) {}

ObjectReader::~ObjectReader() = default;

bool ObjectReader::read(const ObjectVisitor& visit) {
  try {
    const auto text = splitter_->next();
    if (text) visit_text(*text, visit);
    return text.has_value();
  } catch (const Malformed& error) {
    throw Malformed(
        fmt::format("{}:{}: {}", name_, splitter_->line() + error.lines_in(), error.what()));
  } catch (const TooLarge& error) {
    throw Malformed(fmt::format("{}:{}: {}", name_, splitter_->line(), error.what()));
  }
}

void for_each_object(std::istream& stream, std::string_view name, const ObjectVisitor& visit) {
  for (ObjectReader reader(stream, name); reader.read(visit);) {
  }
}

void for_each_object(const std::string& path, const ObjectVisitor& visit) {
  for (ObjectReader reader(path); reader.read(visit);) {
  }
}

}  // namespace stridewise::conformance
