/// @file
/// Records a lesson, and draws or stores a timeline for each of its variants.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "course/drawings.hpp"
#include "course/lesson_results.hpp"
#include "render/timeline.hpp"
#include "trace/trace.hpp"

namespace streams::course {

/// Cuts the trace of a lesson's whole run down to what is drawn: of each variant, the run whose
/// length is nearest to the table's.
[[nodiscard]] LessonTrace cut_to_variants(trace::Trace whole, const LessonResults& results);

/// Runs `command`, a lesson and its arguments, once more with `--once`, and records it.
/// `results` is what its unrecorded run wrote.
/// @throws support::Error with the reason, if that gives no trace.
[[nodiscard]] LessonTrace record_lesson(std::vector<std::string> command,
                                        const LessonResults& results);

/// One timeline for each variant, with its top finding as the note.
[[nodiscard]] std::vector<render::Timeline> timelines_of(const LessonTrace& recorded);

/// A stored trace is at most this long, so that a whole set of results stays under 2 MB.
inline constexpr std::size_t stored_trace_bytes = std::size_t{112} << 10U;

/// Stores a lesson's run: its JSON file, the `output` that it printed, its timelines and its trace.
/// @return the variants that were left out of the trace because they made it too long.
std::vector<std::string> store(const std::filesystem::path& json, const std::string& output,
                               LessonTrace recorded, const std::filesystem::path& results_folder);

}  // namespace streams::course
