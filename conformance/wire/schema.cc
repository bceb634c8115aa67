#include "conformance/wire/schema.h"

#include <nlohmann/json.hpp>

#include "conformance/wire/case_json.h"
#include "spec/op.h"

namespace stridewise::conformance {
namespace {

constexpr std::string_view kFixedParts = R"({
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "A stridewise case",
  "type": "object",
  "required": ["steps"],
  "additionalProperties": false,
  "properties": {
    "id": {"type": "string"},
    "preserve": {"$ref": "#/$defs/preserve"},
    "inputs": {"type": "object", "additionalProperties": {"$ref": "#/$defs/input"}},
    "steps": {"type": "array", "items": {"$ref": "#/$defs/step"}},
    "observe": {"$ref": "#/$defs/names"},
    "expect": {"type": "object", "description": "All or part of the right answer."},
    "source": {}, "fault": {}, "torch": {}
  },
  "$defs": {
    "name": {"type": "string", "minLength": 1},
    "names": {"type": "array", "items": {"$ref": "#/$defs/name"}},
    "bool": {"type": "boolean"},
    "int": {"type": "integer", "minimum": -9223372036854775808, "maximum": 9223372036854775807},
    "ints": {"type": "array", "items": {"$ref": "#/$defs/int"}},
    "int_or_ints": {"anyOf": [{"$ref": "#/$defs/int"}, {"$ref": "#/$defs/ints"}]},
    "natural": {"$ref": "#/$defs/int", "minimum": 0},
    "naturals": {"type": "array", "items": {"$ref": "#/$defs/natural"}},
    "real": {"anyOf": [{"type": "number"}, {"enum": ["nan", "inf", "-inf"]}]},
    "scalar": {"anyOf": [
      {"$ref": "#/$defs/real"}, {"type": "boolean"},
      {"type": "array", "items": {"$ref": "#/$defs/real"}, "minItems": 2, "maxItems": 2}]},
    "element": {"anyOf": [{"$ref": "#/$defs/scalar"}, {"type": "null"}]},
    "storage": {
      "type": ["array", "object"],
      "items": {"$ref": "#/$defs/element"},
      "propertyNames": {"pattern": "^[0-9]+$"},
      "additionalProperties": {"$ref": "#/$defs/element"}},
    "input": {
      "type": "object", "required": ["sizes"], "additionalProperties": false,
      "properties": {
        "dtype": {"$ref": "#/$defs/dtype"},
        "sizes": {"$ref": "#/$defs/naturals"}, "strides": {"$ref": "#/$defs/naturals"},
        "offset": {"$ref": "#/$defs/natural"}, "storage": {"$ref": "#/$defs/natural"},
        "data": {"$ref": "#/$defs/storage"}, "first": {"$ref": "#/$defs/int"}}},
    "dense": {
      "required": ["dtype", "sizes"],
      "properties": {
        "dtype": {"$ref": "#/$defs/dtype"}, "sizes": {"$ref": "#/$defs/ints"},
        "strides": {"$ref": "#/$defs/ints"}, "offset": {"$ref": "#/$defs/int"},
        "aliases": {"type": ["string", "null"]},
        "values": {"type": "array", "items": {"$ref": "#/$defs/element"}}}},
    "denses": {"type": "array", "items": {"$ref": "#/$defs/dense"}},
    "entry": {"type": "object", "required": ["kind"], "oneOf": [
      {"properties": {"kind": {"const": "dense"}}, "$ref": "#/$defs/dense"},
      {"required": ["layout", "dtype", "components"], "properties": {
        "kind": {"const": "nested"}, "layout": {"$ref": "#/$defs/layout"},
        "dtype": {"$ref": "#/$defs/dtype"}, "aliases": {"type": ["string", "null"]},
        "components": {"$ref": "#/$defs/denses"}, "offsets": {"$ref": "#/$defs/ints"},
        "lengths": {"anyOf": [{"$ref": "#/$defs/ints"}, {"type": "null"}]}}},
      {"required": ["items"], "properties": {
        "kind": {"const": "list"}, "items": {"$ref": "#/$defs/denses"}}},
      {"required": ["value"], "properties": {
        "kind": {"const": "scalar"}, "value": {"type": "boolean"}}},
      {"properties": {
        "kind": {"enum": ["error", "unsupported", "adapter_error", "skipped", "unobserved"]},
        "type": {"type": "string"}, "message": {"type": "string"}, "reason": {"type": "string"}}}]},
    "answer": {
      "type": "object", "required": ["id"],
      "anyOf": [{"required": ["steps"]}, {"required": ["unsupported"]}],
      "properties": {
        "id": {"type": "string"}, "unsupported": {"type": "string"},
        "steps": {"type": "array", "items": {"$ref": "#/$defs/entry"}},
        "storages": {"type": "object", "additionalProperties": {"$ref": "#/$defs/storage"}}}}
  }
})";

Json reference_to(std::string_view definition) {
  return {{"$ref", std::string("#/$defs/").append(definition)}};
}

Json param_schema(const Param& param) {
  constexpr std::array kDefinitions{"name",          "names",       "bool",      "int",
                                    "ints",          "int_or_ints", "scalar",    "dtype",
                                    "memory_format", "layout",      "generator", "preserve"};
  static_assert(kDefinitions.size() == kEnumNames<ParamType>.size());
  Json schema = reference_to(kDefinitions[static_cast<std::size_t>(param.type)]);
  if (!param.required()) schema = {{"anyOf", {schema, {{"type", "null"}}}}};
  const auto put_default = [&]<class T>(const T& fallback) {
    if constexpr (NamedEnum<T>) {
      schema["default"] = name_of(fallback);
    } else if constexpr (std::is_integral_v<T>) {
      schema["default"] = fallback;
    }
  };
  std::visit(put_default, param.fallback);
  return schema;
}

Json step_schema(const Op& op) {
  Json properties{{"op", {{"const", op.name}}}, {"name", reference_to("name")}};
  Json required = Json::array({"op"});
  for (const Param& param : op.params) {
    if (param.type == ParamType::Preserve) continue;
    properties[param.name] = param_schema(param);
    if (param.required()) required.push_back(param.name);
  }
  return {{"title", op.name},
          {"description", op.meaning},
          {"required", required},
          {"additionalProperties", false},
          {"properties", properties}};
}

}  // namespace

Json case_schema() {
  Json schema = parse_json(kFixedParts);
  schema["properties"]["format"]["const"] = kCaseFormat;
  Json& definitions = schema["$defs"];
  definitions["dtype"]["enum"] = kEnumNames<DType>;
  definitions["memory_format"]["enum"] = kEnumNames<MemoryFormat>;
  definitions["layout"]["enum"] = kEnumNames<NestedLayout>;
  definitions["generator"]["enum"] = kEnumNames<Generator>;
  definitions["preserve"]["enum"] = kEnumNames<Preserve>;
  definitions["step"]["type"] = "object";
  for (const Op* op : all_ops()) definitions["step"]["oneOf"].push_back(step_schema(*op));
  return schema;
}

}  // namespace stridewise::conformance
