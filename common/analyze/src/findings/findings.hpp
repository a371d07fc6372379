/// @file
/// The families of findings. Each function adds its own to a report.
#pragma once

#include "analysis.hpp"

namespace streams::analyze {

/// `race`, `host-race`, `wait-before-record`, `capture-escape`, and `stale-pointer` where the
/// trace's accesses show it.
void add_races(const Analysis& analysis, Report& report);

/// `deadlock`, `call-in-callback`, and `api-error` or `stale-pointer` for calls that failed and for
/// faults that stopped a kernel or the program.
void add_failures(const Analysis& analysis, Report& report);

/// `unwritten-read`, unless an error that the report already has is its cause.
void add_unwritten_reads(const Analysis& analysis, Report& report);

/// The warnings about calls that succeeded: `api-error` for undefined copies, and `bad-timing`.
void add_mistakes(const Analysis& analysis, Report& report);

/// The performance warnings, from `pageable-copy` to `peer-staged`.
void add_slowdowns(const Analysis& analysis, Report& report, Cases cases);

/// `device-full` and `link-bound`.
void add_saturation(const Analysis& analysis, Report& report);

}  // namespace streams::analyze
