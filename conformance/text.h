// Text from users and adapters, made safe to show.
#pragma once

#include <string>
#include <vector>

namespace stridewise::conformance {

// Control characters other than line breaks become escapes, so that a terminal only shows them.
std::string without_controls(std::string_view text);

// At most `longest` bytes of the first line, and "..." if there was more.
std::string abridged(std::string_view text, std::size_t longest);

// As a POSIX shell would read them back.
std::string shell_quoted(const std::vector<std::string>& words);

// "1,234 cases", "1 case".
std::string counted(std::int64_t count, std::string_view noun);
std::string with_commas(std::int64_t count);

}  // namespace stridewise::conformance
