// Typed reading of JSON, with errors that say which field is wrong and why.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <stdexcept>
#include <string>

#include "conformance/answer.h"

namespace stridewise::conformance {

using Json = nlohmann::ordered_json;

// Something that a user or an adapter wrote cannot be read.
class Malformed : public std::runtime_error {
 public:
  explicit Malformed(const std::string& cause, int64_t lines_in = 0)
      : std::runtime_error(cause), lines_in_(lines_in) {}
  Malformed(const std::string& cause, const Json& culprit)
      : std::runtime_error(cause), culprit_(&culprit) {}

  // How many lines into the text the fault lies, where that is known.
  int64_t lines_in() const { return lines_in_; }
  // The value that is wrong, or null. It may be gone, so only its address is of use.
  const Json* culprit() const { return culprit_; }
  // The same fault, said to be in `place`, which is `part` of the document.
  Malformed within(const std::string& place, const Json& part) const;

 private:
  int64_t lines_in_ = 0;
  const Json* culprit_ = nullptr;
};

inline constexpr int kMaxJsonDepth = 32;

Json parse_json(std::string_view text);
// One line. Bytes that are not UTF-8 are replaced.
std::string dump_json(const Json& json);
// Short enough for a message.
std::string excerpt(const Json& json);

// In these, `what` names the value in the error.
[[noreturn]] void wrong_type(const Json& json, std::string_view what, std::string_view wanted);
const Json& as_object(const Json& json, std::string_view what);
const Json& as_array(const Json& json, std::string_view what);
const std::string& as_string(const Json& json, std::string_view what);
bool as_bool(const Json& json, std::string_view what);
int64_t as_int(const Json& json, std::string_view what);
Dims as_ints(const Json& json, std::string_view what);
Scalar as_scalar(const Json& json, std::string_view what);
std::size_t as_choice(const Json& json, std::string_view what, std::span<const char* const> names);

template <NamedEnum Enum>
Enum as_enum(const Json& json, std::string_view what) {
  return static_cast<Enum>(as_choice(json, what, kEnumNames<Enum>));
}

// Null if the field is missing or `null`.
const Json* optional_field(const Json& object, std::string_view key);
const Json& field(const Json& object, std::string_view key);
void refuse_unknown_fields(const Json& object, std::span<const std::string_view> known);

Json to_json(const Dims& dims);
Json to_json(const Scalar& scalar);
// A list, or for a sparse storage an object by address.
Json to_json(const Elements& elements);
// What is no value of `dtype` is kept in `misfits`.
Elements elements_from_json(const Json& json, DType dtype, std::string_view what);

}  // namespace stridewise::conformance
