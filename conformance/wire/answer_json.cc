#include "conformance/wire/answer_json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace stridewise::conformance {
namespace {

void put(Json& json, const Aliases& aliases) {
  if (aliases) json["aliases"] = aliases->empty() ? Json() : Json(*aliases);
}

void put(Json& json, const DenseEntry& dense) {
  json["dtype"] = name_of(dense.dtype);
  json["sizes"] = to_json(dense.sizes);
  if (dense.strides) json["strides"] = to_json(*dense.strides);
  if (dense.offset) json["offset"] = *dense.offset;
  put(json, dense.aliases);
  if (dense.values) json["values"] = to_json(*dense.values);
}

Json to_json(const std::vector<DenseEntry>& entries) {
  Json list = Json::array();
  for (const DenseEntry& entry : entries) put(list.emplace_back(Json{{"kind", "dense"}}), entry);
  return list;
}

void put(Json& json, const NestedEntry& nested) {
  json["layout"] = name_of(nested.layout);
  json["dtype"] = name_of(nested.dtype);
  put(json, nested.aliases);
  if (nested.rows) {
    json["offsets"] = nested.rows->offsets;
    json["lengths"] = nested.rows->lengths ? Json(*nested.rows->lengths) : Json();
  }
  json["components"] = to_json(nested.components);
}

void put(Json& json, const ListEntry& list) { json["items"] = to_json(list.items); }
void put(Json& json, const ScalarEntry& scalar) { json["value"] = scalar.value; }
void put(Json& json, const ErrorEntry& error) {
  json["type"] = error.type;
  json["message"] = error.message;
}
void put(Json& json, const UnsupportedEntry& unsupported) { json["reason"] = unsupported.reason; }
void put(Json& json, const AdapterErrorEntry& error) { json["message"] = error.message; }
void put(Json& /*json*/, const SkippedEntry& /*entry*/) {}
void put(Json& /*json*/, const UnobservedEntry& /*entry*/) {}

std::string text_field(const Json& json, std::string_view key) {
  const Json* text = optional_field(json, key);
  return text == nullptr ? "" : as_string(*text, key);
}

Aliases read_aliases(const Json& json) {
  return json.contains("aliases") ? Aliases(text_field(json, "aliases")) : std::nullopt;
}

DenseEntry read_dense(const Json& json) {
  DenseEntry dense{.dtype = as_enum<DType>(field(as_object(json, "a tensor"), "dtype"), "dtype"),
                   .sizes = as_ints(field(json, "sizes"), "sizes"),
                   .aliases = read_aliases(json)};
  if (const Json* strides = optional_field(json, "strides")) {
    dense.strides = as_ints(*strides, "strides");
  }
  if (const Json* offset = optional_field(json, "offset")) dense.offset = as_int(*offset, "offset");
  if (const Json* values = optional_field(json, "values")) {
    dense.values = elements_from_json(as_array(*values, "values"), dense.dtype, "values");
  }
  return dense;
}

std::vector<DenseEntry> read_dense_list(const Json& json, std::string_view key) {
  std::vector<DenseEntry> entries;
  for (const Json& item : as_array(field(json, key), key)) entries.push_back(read_dense(item));
  return entries;
}

NestedEntry read_nested(const Json& json) {
  NestedEntry nested{.layout = as_enum<NestedLayout>(field(json, "layout"), "layout"),
                     .dtype = as_enum<DType>(field(json, "dtype"), "dtype"),
                     .aliases = read_aliases(json),
                     .components = read_dense_list(json, "components")};
  const auto numbers = [&](std::string_view key) -> std::optional<std::vector<int64_t>> {
    const Json* list = optional_field(json, key);
    if (list == nullptr) return std::nullopt;
    const Dims read = as_ints(*list, key);
    return std::vector<int64_t>(read.begin(), read.end());
  };
  if (auto offsets = numbers("offsets")) nested.rows = {std::move(*offsets), numbers("lengths")};
  return nested;
}

Entry read_entry(const Json& json) {
  const Json& kind = field(as_object(json, "a step's entry"), "kind");
  if (kind == "dense") return read_dense(json);
  if (kind == "nested") return read_nested(json);
  if (kind == "list") return ListEntry{read_dense_list(json, "items")};
  if (kind == "scalar") return ScalarEntry{as_bool(field(json, "value"), "value")};
  if (kind == "error") return ErrorEntry{text_field(json, "type"), text_field(json, "message")};
  if (kind == "unsupported") return UnsupportedEntry{text_field(json, "reason")};
  if (kind == "adapter_error") return AdapterErrorEntry{text_field(json, "message")};
  if (kind == "skipped") return SkippedEntry{};
  if (kind == "unobserved") return UnobservedEntry{};
  throw Malformed("unknown kind " + excerpt(kind));
}

}  // namespace

Json to_json(const Entry& entry) {
  Json json{{"kind", kind_of(entry)}};
  std::visit([&](const auto& held) { put(json, held); }, entry);
  return json;
}

Json to_json(const Answer& answer) {
  Json json{{"id", answer.id}};
  if (answer.unsupported) {
    json["unsupported"] = *answer.unsupported;
    return json;
  }
  Json& steps = json["steps"] = Json::array();
  for (const Entry& entry : answer.steps) steps.push_back(to_json(entry));
  Json& storages = json["storages"] = Json::object();
  for (const auto& [name, elements] : answer.storages) storages[name] = to_json(elements);
  return json;
}

Answer answer_from_json(const Json& json, const Case& test) {
  Answer answer{.id = as_string(field(as_object(json, "an answer"), "id"), "id")};
  if (const Json* reason = optional_field(json, "unsupported")) {
    answer.unsupported = as_string(*reason, "unsupported");
    return answer;
  }
  for (const Json& entry : as_array(field(json, "steps"), "steps")) {
    answer.steps.push_back(read_entry(entry));
  }
  if (const Json* storages = optional_field(json, "storages")) {
    for (const Input& input : test.inputs) {
      if (const Json* values = optional_field(as_object(*storages, "storages"), input.name)) {
        answer.storages.emplace_back(input.name,
                                     elements_from_json(*values, input.dtype, "a storage"));
      }
    }
  }
  return answer;
}

}  // namespace stridewise::conformance
