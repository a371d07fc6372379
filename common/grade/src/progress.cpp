/// @file
/// Attempts, scores and hints.
#include "grade/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "json_file.hpp"
#include "support/json.hpp"

namespace streams::grade {
namespace {

constexpr int progress_version = 1;

std::filesystem::path progress_path(const std::filesystem::path& folder,
                                    const Assignment& assignment) {
  return folder / (assignment.lesson + ".json");
}

void write_progress(const std::filesystem::path& folder, const Assignment& assignment,
                    const Progress& progress) {
  support::write_file(progress_path(folder, assignment),
                      support::Json::object({{"version", progress_version},
                                             {"attempts", progress.attempts},
                                             {"last_score", progress.last_score},
                                             {"best_score", progress.best_score},
                                             {"hints_seen", progress.hints_seen}})
                          .indented());
}

}  // namespace

Progress read_progress(const std::filesystem::path& folder, const Assignment& assignment) {
  const std::filesystem::path path = progress_path(folder, assignment);
  if (!exists(path)) return {};
  return parse_json_file(path, progress_version, [](const Json& json) {
    const auto count = [&](const char* key) { return std::max(0, json.at(key).get<int>()); };
    return Progress{count("attempts"), count("last_score"), count("best_score"),
                    count("hints_seen")};
  });
}

void record_score(const std::filesystem::path& folder, const Assignment& assignment, int score) {
  Progress progress = read_progress(folder, assignment);
  ++progress.attempts;
  progress.last_score = score;
  progress.best_score = std::max(progress.best_score, score);
  write_progress(folder, assignment, progress);
}

std::string reveal_hint(const std::filesystem::path& folder, const Assignment& assignment) {
  const std::vector<std::string> hints = assignment.hints();
  const auto count = static_cast<int>(hints.size());
  Progress progress = read_progress(folder, assignment);
  const bool all_seen = progress.hints_seen >= count;
  progress.hints_seen = all_seen ? count : progress.hints_seen + 1;
  write_progress(folder, assignment, progress);

  std::string text = assignment.heading() + '\n';
  for (int i = 0; i < progress.hints_seen; ++i) {
    text += fmt::format("\nHint {} of {}\n{}\n", i + 1, count, hints[i]);
  }
  return all_seen ? text + "\nThere are no more hints.\n" : text;
}

std::string progress_table(const std::filesystem::path& folder,
                           const std::vector<Assignment>& assignments) {
  const auto row = [](const auto&... cells) {
    return fmt::format("{:<8}{:<28}{:>5}{:>6}{:>10}{:>7}\n", cells...);
  };
  std::string text = row("lesson", "assignment", "best", "last", "attempts", "hints");
  const Assignment* next = nullptr;
  int done = 0;
  for (const Assignment& assignment : assignments) {
    const Progress progress = read_progress(folder, assignment);
    const auto shown = [&](int score) {
      return progress.attempts > 0 ? std::to_string(score) : "-";
    };
    text += row(assignment.number(), assignment.rubric.title, shown(progress.best_score),
                shown(progress.last_score), progress.attempts, progress.hints_seen);
    if (progress.best_score == full_score) {
      ++done;
    } else if (next == nullptr) {
      next = &assignment;
    }
  }
  text += fmt::format("\n{} of {} at full marks.\n", done, assignments.size());
  if (next == nullptr) return text;
  return text + fmt::format("Next: lessons/{}/assignment/README.md\n", next->lesson);
}

}  // namespace streams::grade
