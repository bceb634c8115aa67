// Follows the structure of JSON text one character at a time, so that text past a limit is refused
// before the parser spends time and memory on it.
#pragma once

#include <fmt/core.h>

#include <array>

#include "conformance/download.h"
#include "conformance/wire/json.h"

namespace stridewise::conformance {

// The parser's time grows with the square of an object's fields.
inline constexpr int64_t kMaxJsonFields = 1 << 13;
inline constexpr int64_t kMaxJsonStringBytes = 1 << 20;

class JsonScanner {
 public:
  // Throws `Malformed` at the first character past a limit. Other faults are left to the parser.
  void read(char c) {
    if (in_string_) {
      // A string cannot hold a raw line break, so an unclosed one hides nothing after its line.
      in_string_ = c != '\n' && (escaped_ || c != '"');
      escaped_ = !escaped_ && c == '\\';
      if (++string_bytes_ > kMaxJsonStringBytes) refuse("a string", kMaxJsonStringBytes, "bytes");
    } else if (c > ' ') {
      read_token(c);
    }
    lines_ += static_cast<int>(c == '\n');
  }

  int depth() const { return depth_; }
  // The line breaks so far.
  int64_t lines() const { return lines_; }
  // The fields and list items that have begun, at any depth.
  int64_t items() const { return items_; }
  bool expects_value() const { return last_ == ':' || (expects_item() && open_[depth_].is_list); }

 private:
  struct Container {
    bool is_list = true;
    int64_t items = 0;
  };

  bool expects_item() const { return last_ == ',' || last_ == '[' || last_ == '{'; }

  void read_token(char c) {
    if (c == '}' || c == ']') {
      depth_ -= static_cast<int>(depth_ > 0);
    } else if (expects_item()) {
      ++items_;
      Container& inner = open_[depth_];
      if (++inner.items > kMaxListedElements) refuse("a list", kMaxListedElements, "items");
      if (!inner.is_list && inner.items > kMaxJsonFields) {
        refuse("an object", kMaxJsonFields, "fields");
      }
    }
    if (c == '{' || c == '[') {
      if (depth_ == kMaxJsonDepth) refuse("the nesting", kMaxJsonDepth, "levels");
      open_[++depth_] = {.is_list = c == '['};
    }
    in_string_ = c == '"';
    string_bytes_ = 0;
    last_ = c;
  }

  [[noreturn]] void refuse(const char* what, int64_t limit, const char* unit) const {
    throw Malformed(fmt::format("{} is past the limit of {} {}", what, limit, unit), lines_);
  }

  std::array<Container, kMaxJsonDepth + 1> open_;
  int depth_ = 0;
  int64_t lines_ = 0;
  int64_t items_ = 0;
  int64_t string_bytes_ = 0;
  char last_ = ' ';  // Outside strings, and no space.
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace stridewise::conformance
