// What can be said of a document of results, which `Tally` makes.
#pragma once

#include <filesystem>

#include "conformance/wire/json.h"

namespace stridewise::conformance {

enum class Standing : std::uint8_t {
  Clean,
  Failed,        // It has findings, or an op that used to pass is no longer supported.
  Inconclusive,  // Nothing was compared, or the run could not go on.
};

Standing standing_of(const Json& results);

// Whether every case of the default suite was examined.
bool is_whole_suite(const Json& results);

// Of the results, or of an op's entry in `ops`.
int64_t cases_in(const Json& score);

// Whether an op's entry in `ops` shows more than cases that it declined.
bool has_support(const Json& score);

// Sets `dropped`: the ops that support less than `baseline` says that they did.
void find_dropped_ops(Json& results);

void save_results(const std::filesystem::path& path, const Json& results);
// Throws, with the path, if the file is not results in a format that this version reads.
Json load_results(const std::string& path);

}  // namespace stridewise::conformance
