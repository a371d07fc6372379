/// @file
/// The four families of findings. Each function adds its own to a report.
#pragma once

#include "analysis.hpp"

namespace streams::analyze {

/// `race`, `host-race` and `wait-before-record`.
void add_races(const Analysis& analysis, Report& report);

/// `call-in-callback`, `api-error` and `bad-timing`.
void add_mistakes(const Analysis& analysis, Report& report);

/// The performance warnings, from `pageable-copy` to `page-faults`.
void add_slowdowns(const Analysis& analysis, Report& report);

/// `device-full` and `link-bound`.
void add_saturation(const Analysis& analysis, Report& report);

}  // namespace streams::analyze
