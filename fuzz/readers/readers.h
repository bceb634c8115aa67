// Our readers, as functions of arbitrary bytes. Each returns whether the text was accepted. It
// throws if a reader fails in any way but `Malformed`, or if what it read does not survive being
// written.
#pragma once

#include <string_view>

namespace stridewise::fuzz::readers {

// A file of cases.
bool cases(std::string_view text);
bool notation(std::string_view text);
// A case on the first line, and an answer to it on the rest, which is then judged.
bool answers(std::string_view text);
bool greetings(std::string_view text);
// A list of expected failures, whose conditions are then tried on a case.
bool lists(std::string_view text);

}  // namespace stridewise::fuzz::readers
