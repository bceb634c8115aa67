#include "conformance/wire/greeting.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "spec/op.h"

namespace stridewise::conformance {
namespace {

template <class Enum>
Json names_of(const std::set<Enum>& values) {
  Json names = Json::array();
  for (const Enum value : values) names.push_back(name_of(value));
  return names;
}

template <class Enum>
void read_known(const Json& json, std::string_view key, std::set<Enum>& values) {
  const Json* names = optional_field(json, key);
  if (names == nullptr) return;
  values.clear();
  for (const Json& name : as_array(*names, key)) {
    if (const auto value = enum_named<Enum>(as_string(name, key))) values.insert(*value);
  }
}

}  // namespace

Json to_json(const Claims& claims) {
  std::set<Aspect> aspects;
  for (const Aspect aspect : enum_values<Aspect>()) {
    if (aspect != Aspect::Shape && claims.aspects.contains(aspect)) aspects.insert(aspect);
  }
  return {{"protocol", kProtocol},
          {"name", claims.name},
          {"version", claims.version},
          {"ops", claims.ops},
          {"dtypes", names_of(claims.dtypes)},
          {"aspects", names_of(aspects)},
          {"profile", name_of(claims.profile)},
          {"inputs", name_of(claims.inputs)},
          {"preserve", names_of(claims.preserve)},
          {"generators", names_of(claims.generators)},
          {"features", names_of(claims.features)}};
}

Claims claims_from_json(const Json& json) {
  const int64_t protocol = as_int(field(as_object(json, "the greeting"), "protocol"), "protocol");
  if (protocol != kProtocol) {
    throw Malformed(fmt::format("it speaks protocol {}, and this program {}", protocol, kProtocol));
  }
  Claims claims{.name = "adapter"};
  if (const Json* name = optional_field(json, "name")) claims.name = as_string(*name, "name");
  if (const Json* version = optional_field(json, "version")) {
    claims.version = as_string(*version, "version");
  }
  if (const Json* ops = optional_field(json, "ops")) {
    for (const Json& op : as_array(*ops, "ops")) claims.ops.insert(as_string(op, "an op"));
  } else {
    for (const Op* op : all_ops()) claims.ops.emplace(op->name);
  }
  if (const Json* aspects = optional_field(json, "aspects")) {
    claims.aspects = {};
    for (const Json& aspect : as_array(*aspects, "aspects")) {
      claims.aspects.insert(as_enum<Aspect>(aspect, "an aspect"));
    }
  }
  if (const Json* profile = optional_field(json, "profile")) {
    claims.profile = as_enum<Profile>(*profile, "profile");
  }
  if (const Json* inputs = optional_field(json, "inputs")) {
    claims.inputs = as_enum<Inputs>(*inputs, "inputs");
  }
  read_known(json, "dtypes", claims.dtypes);
  read_known(json, "preserve", claims.preserve);
  read_known(json, "generators", claims.generators);
  read_known(json, "features", claims.features);
  return claims;
}

}  // namespace stridewise::conformance
