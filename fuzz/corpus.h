// A folder of cases that once failed. Each is a file of its own, so that runs can share a folder.
#pragma once

#include <filesystem>

#include "conformance/run/outcome.h"

namespace stridewise::fuzz {

// The cases of every .json and .jsonl file, in order of name; none if there is no such folder.
// Throws `Malformed`, with the file and line.
std::vector<conformance::Case> load_corpus(const std::filesystem::path& folder);

std::filesystem::path corpus_file(const std::filesystem::path& folder,
                                  const conformance::Case& test);

// Writes the case, and beside it the same in PyTorch, each atomically.
void save_to_corpus(const std::filesystem::path& folder, const conformance::Outcome& finding);

}  // namespace stridewise::fuzz
