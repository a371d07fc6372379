/// @file
/// Times as they appear in and around a timeline.
#pragma once

#include "support/quantities.hpp"

namespace streams::render {

/// The name by which `streamscope show` calls support::duration_text().
inline constexpr auto format_time = support::duration_text;

}  // namespace streams::render
