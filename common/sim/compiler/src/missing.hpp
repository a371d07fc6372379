/// @file
/// Tells what the simulator lacks from what is wrong with a program.
#pragma once

#include <string>

namespace streams::simcc {

/// Rewords the messages of a failed build. The errors from the first use of something that the
/// simulator lacks onwards become one line for each such feature, since most only follow from it.
[[nodiscard]] std::string name_what_is_missing(const std::string& messages);

}  // namespace streams::simcc
