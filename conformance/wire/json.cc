#include "conformance/wire/json.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "conformance/wire/json_scanner.h"

namespace stridewise::conformance {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::optional<int64_t> whole_number(double real) {
  if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p63) return std::nullopt;
  return static_cast<int64_t>(real);
}

std::optional<int64_t> int_in(const Json& json) {
  if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX) return std::nullopt;
  if (json.is_number_integer()) return json.get<int64_t>();
  // Past 2^53 a number written with a point or an exponent may have lost digits.
  if (json.is_number_float() && std::abs(json.get<double>()) <= 0x1p53) {
    return whole_number(json.get<double>());
  }
  return std::nullopt;
}

std::optional<double> real_in(const Json& json) {
  if (json.is_number()) return json.get<double>();
  if (json == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (json == "inf") return kInfinity;
  if (json == "-inf") return -kInfinity;
  return std::nullopt;
}

std::optional<Scalar> scalar_in(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) {
    if (const auto number = int_in(json)) return *number;
  }
  if (json.is_array() && json.size() == 2) {
    const auto re = real_in(json[0]);
    const auto im = real_in(json[1]);
    if (re && im) return Complex<double>{*re, *im};
  }
  if (const auto real = real_in(json)) return *real;
  return std::nullopt;
}

// Whether both are the same number. A long double would not hold every int64 on all platforms.
bool same_number(const Scalar& left, const Scalar& right) {
  const auto parts = [](const Scalar& scalar) {
    return std::visit([](auto held) { return convert<Complex<double>>(held); }, scalar);
  };
  const auto whole = [&](const Scalar& scalar) {
    const auto* number = std::get_if<int64_t>(&scalar);
    return number != nullptr ? *number : whole_number(parts(scalar).re);
  };
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return same(parts(left).re, parts(right).re) && same(parts(left).im, parts(right).im) &&
         whole(left) == whole(right);
}

Json real_to_json(double real) {
  if (std::isnan(real)) return "nan";
  if (std::isinf(real)) return real > 0 ? "inf" : "-inf";
  return real;
}

void append(Elements& elements, const Json& json) {
  const int64_t position = elements.size();
  const std::optional<Scalar> scalar = scalar_in(json);
  const Element element = scalar ? to_element(*scalar, elements.dtype) : Element{};
  elements.bytes.insert(elements.bytes.end(), element.bytes.begin(),
                        element.bytes.begin() + element_size(elements.dtype));
  if (scalar && same_number(*scalar, to_scalar(element, elements.dtype))) return;
  elements.certainties.resize(position, Certainty::Exact);
  elements.certainties.push_back(Certainty::Open);
  if (!json.is_null()) elements.misfits[position] = excerpt(json);
}

}  // namespace

Malformed Malformed::within(const std::string& place, const Json& part) const {
  Malformed outer(fmt::format("{}: {}", place, what()), part);
  if (culprit_ != nullptr) outer.culprit_ = culprit_;
  return outer;
}

Json parse_json(std::string_view text) {
  JsonScanner scanner;
  for (const char c : text) scanner.read(c);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    // Text that ends too soon is put down to the line on which it began.
    const auto before = text.substr(0, error.byte > text.size() ? 0 : error.byte - 1);
    throw Malformed(fmt::format("bad JSON: {:.200}", message.substr(message.find(": ") + 2)),
                    std::ranges::count(before, '\n'));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Malformed(fmt::format("bad JSON: {:.200}", message.substr(message.find("] ") + 2)));
  }
}

std::string dump_json(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string excerpt(const Json& json) {
  constexpr std::size_t kLongest = 60;
  const std::string text = json.dump(-1, ' ', true, Json::error_handler_t::replace);
  return text.size() <= kLongest ? text : text.substr(0, kLongest) + "...";
}

void wrong_type(const Json& json, std::string_view what, std::string_view wanted) {
  throw Malformed(fmt::format("{} must be {}, not {}", what, wanted, excerpt(json)), json);
}

const Json& as_object(const Json& json, std::string_view what) {
  if (!json.is_object()) wrong_type(json, what, "an object");
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

const Json& as_array(const Json& json, std::string_view what) {
  if (!json.is_array()) wrong_type(json, what, "a list");
  return json;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

const std::string& as_string(const Json& json, std::string_view what) {
  if (!json.is_string()) wrong_type(json, what, "a string");
  return json.get_ref<const std::string&>();
}

bool as_bool(const Json& json, std::string_view what) {
  if (!json.is_boolean()) wrong_type(json, what, "true or false");
  return json.get<bool>();
}

int64_t as_int(const Json& json, std::string_view what) {
  const auto number = int_in(json);
  if (!number) wrong_type(json, what, "an integer that fits in int64");
  return *number;
}

Dims as_ints(const Json& json, std::string_view what) {
  Dims numbers;
  for (const Json& item : as_array(json, what)) {
    const auto number = int_in(item);
    if (!number) wrong_type(json, what, "a list of integers that fit in int64");
    numbers.push_back(*number);
  }
  return numbers;
}

Scalar as_scalar(const Json& json, std::string_view what) {
  const auto scalar = scalar_in(json);
  if (!scalar) wrong_type(json, what, R"(a number, a bool, [re, im], "nan", "inf" or "-inf")");
  return *scalar;
}

std::size_t as_choice(const Json& json, std::string_view what, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, as_string(json, what));
  if (found == names.end())
    wrong_type(json, what, fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

const Json* optional_field(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

const Json& field(const Json& object, std::string_view key) {
  const Json* value = optional_field(object, key);
  if (value == nullptr) throw Malformed(fmt::format("the field \"{}\" is missing", key), object);
  return *value;
}

void refuse_unknown_fields(const Json& object, std::span<const std::string_view> known) {
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::find(known, key) == known.end()) {
      throw Malformed(fmt::format("unknown field {}; the fields here are {}", excerpt(key),
                                  fmt::join(known, ", ")),
                      value);
    }
  }
}

Json to_json(const Dims& dims) { return Json::array_t(dims.begin(), dims.end()); }

Json to_json(const Scalar& scalar) {
  if (const auto* complex = std::get_if<Complex<double>>(&scalar)) {
    return Json::array({real_to_json(complex->re), real_to_json(complex->im)});
  }
  if (const auto* real = std::get_if<double>(&scalar)) return real_to_json(*real);
  if (const auto* number = std::get_if<int64_t>(&scalar)) return *number;
  return std::get<bool>(scalar);
}

Json to_json(const Elements& elements) {
  Json::array_t list;
  list.reserve(elements.size());
  for (int64_t i = 0; i < elements.size(); ++i) {
    const bool open = elements.certainty(i) == Certainty::Open;
    list.push_back(open ? Json() : to_json(to_scalar(elements[i], elements.dtype)));
  }
  for (const auto& [position, text] : elements.misfits) list[position] = text;
  if (!elements.addresses) return list;
  Json object = Json::object();
  for (std::size_t i = 0; i < list.size(); ++i) {
    object[std::to_string((*elements.addresses)[i])] = list[i];
  }
  return object;
}

Elements elements_from_json(const Json& json, DType dtype, std::string_view what) {
  Elements elements{.dtype = dtype};
  if (json.is_object()) {
    std::map<int64_t, const Json*> by_address;
    for (const auto& [key, value] : json.items()) {
      int64_t address = 0;
      const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), address);
      if (error != std::errc() || end != key.data() + key.size()) {
        wrong_type(key, fmt::format("a key of {}", what), "an address");
      }
      by_address[address] = &value;
    }
    elements.addresses.emplace();
    for (const auto& [address, value] : by_address) {
      elements.addresses->push_back(address);
      append(elements, *value);
    }
  } else {
    elements.bytes.reserve(as_array(json, what).size() * element_size(dtype));
    for (const Json& value : json) append(elements, value);
  }
  if (!elements.certainties.empty()) elements.certainties.resize(elements.size(), Certainty::Exact);
  return elements;
}

}  // namespace stridewise::conformance
