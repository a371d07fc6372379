/// @file
/// All that the page asks of the engine, as JSON. page/engine.mjs describes the fields.
#pragma once

#include <string>
#include <string_view>

namespace streams::playground {

/// The verbs and their words, from which the page makes its controls.
[[nodiscard]] std::string forms();

/// A program's code, timeline and findings, or else what is wrong with its text.
/// @param challenge the program of the challenge that it attempts, or nothing.
[[nodiscard]] std::string answer(std::string_view text, std::string_view challenge);

}  // namespace streams::playground
