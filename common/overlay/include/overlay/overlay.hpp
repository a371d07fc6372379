/// @file
/// Joins the analysis to the interactive timeline, neither of which knows the other.
#pragma once

#include "analyze/explain.hpp"
#include "render/html.hpp"

namespace streams::overlay {

/// What a timeline of the same trace shows of `report`. It makes no system call.
[[nodiscard]] render::Overlay from_report(const analyze::Report& report);

}  // namespace streams::overlay
