// Files of JSON objects as people save them: one a line, pretty-printed, or in one array, with any
// line ending, blank lines and a byte-order mark.
#pragma once

#include <functional>
#include <iosfwd>
#include <memory>

#include "conformance/wire/json.h"

namespace stridewise::conformance {

inline constexpr std::size_t kMaxObjectBytes = std::size_t{256} << 20;

using ObjectVisitor = std::function<void(const Json&)>;

class ObjectReader {
 public:
  // "-" is standard input.
  explicit ObjectReader(const std::string& path);
  ObjectReader(std::istream& stream, std::string_view name);
  ObjectReader(const ObjectReader&) = delete;
  ObjectReader& operator=(const ObjectReader&) = delete;
  ~ObjectReader();

  // Calls `visit` with the next object, as `for_each_object` would. False at the end.
  bool read(const ObjectVisitor& visit);

 private:
  class Splitter;

  std::string name_;
  std::unique_ptr<std::istream> file_;
  std::unique_ptr<Splitter> splitter_;
};

// Calls `visit` with each object as soon as it has been read. `Malformed` and `TooLarge`, from here
// or from `visit`, come out as `Malformed` that starts with "name:line: ".
void for_each_object(std::istream& stream, std::string_view name, const ObjectVisitor& visit);

// "-" is standard input.
void for_each_object(const std::string& path, const ObjectVisitor& visit);

}  // namespace stridewise::conformance
