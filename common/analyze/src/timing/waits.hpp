/// @file
/// What a report says that each operation, and each call, waited for.
#pragma once

#include "analysis.hpp"

namespace streams::analyze {

/// Fills in Report::waits and Report::host_waits.
void add_waits(const Analysis& analysis, Report& report);

}  // namespace streams::analyze
