/// @file
/// Picks each student's source file, and says why where there is none.
#include "grade/submissions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_source = std::uintmax_t{1} << 20U;

/// What archivers, editors and course systems add.
bool is_clutter(const fs::path& path) {
  const std::string name = path.filename();
  return support::starts_with(name, ".") || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "submission_metadata.yml";
}

bool is_source(const fs::path& path) {
  return path.extension() == ".cu" || path.extension() == ".CU";
}

std::string student_of(const fs::path& entry) {
  const std::string name = is_source(entry) ? entry.stem() : entry.filename();
  return name.substr(0, name.find("_assignsubmission_"));  // Moodle's suffix.
}

Submission read_source(const fs::path& path) {
  Submission submission{{}, path.filename()};
  if (file_size(path) > largest_source) {
    submission.problem = submission.file + " is larger than 1 MiB.";
    return submission;
  }
  submission.source = support::read_text(path);
  if (submission.source.find('\0') != std::string::npos) {
    submission.problem = submission.file + " is not UTF-8 text. Save it as UTF-8, not UTF-16.";
  } else if (support::trim(submission.source).empty()) {
    submission.problem = submission.file + " is empty.";
  }
  return submission;
}

/// Every .cu file at or under `entry` that could be a student's, by name.
std::vector<Submission> sources_in(const fs::path& entry) {
  std::vector<Submission> sources;
  const auto add = [&](const fs::path& path) {
    if (is_source(path) && is_regular_file(symlink_status(path))) {
      sources.push_back(read_source(path));
    }
  };
  if (!is_directory(symlink_status(entry))) {
    add(entry);
    return sources;
  }
  for (fs::recursive_directory_iterator it(entry), end; it != end; ++it) {
    if (is_clutter(it->path())) {
      it.disable_recursion_pending();
    } else {
      add(it->path());
    }
  }
  std::sort(sources.begin(), sources.end(),
            [](const Submission& a, const Submission& b) { return a.file < b.file; });
  return sources;
}

/// Keeps the sources that pass `test`, unless none does.
template <typename Test>
void prefer(std::vector<Submission>& sources, Test test) {
  const auto rest = std::stable_partition(sources.begin(), sources.end(), test);
  if (rest != sources.begin()) sources.erase(rest, sources.end());
}

/// Students hand in anything from one file to their whole copy of the course.
Submission choose_source(const fs::path& entry, const Assignment& assignment) {
  std::vector<Submission> sources = sources_in(entry);
  if (sources.empty()) {
    return {{}, {}, {}, "No .cu file was handed in. Archives and links are not opened."};
  }
  const std::string starter = support::read_text(assignment.starter());
  prefer(sources, [](const Submission& it) {
    return it.file != "driver.cu" && it.source.find("task.hpp") != std::string::npos;
  });
  prefer(sources, [&](const Submission& it) {
    return assignment_number_in(it.source).value_or(assignment.number()) == assignment.number();
  });
  prefer(sources, [&](const Submission& it) { return it.source != starter; });

  std::vector<std::string> rivals;
  for (const Submission& source : sources) {
    if (source.source != sources.front().source) rivals.push_back(source.file);
  }
  if (rivals.empty()) return sources.front();
  return {{},
          {},
          {},
          fmt::format("Several files could be the submission: {}, {}. Hand in one.",
                      sources.front().file, support::join(rivals, ", "))};
}

}  // namespace

std::vector<fs::path> list_entries(const fs::path& folder) {
  const std::string shown = support::printable(folder.string());
  if (!is_directory(folder)) {
    throw support::UsageError(folder.empty()
                                  ? "name the folder of submissions, as in DIR=submissions"
                                  : shown + " is not a folder");
  }
  std::vector<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!is_clutter(entry.path())) entries.push_back(entry.path());
  }
  if (entries.empty()) throw support::UsageError(shown + " holds no submissions");
  std::sort(entries.begin(), entries.end());
  return entries;
}

Submission load_submission(const fs::path& entry, const Assignment& assignment) {
  Submission submission;
  try {
    submission = choose_source(entry, assignment);
  } catch (const std::runtime_error& error) {
    submission.problem = fmt::format("The submission cannot be read: {}.", error.what());
  }
  submission.student = student_of(entry);
  return submission;
}

std::optional<std::string> assignment_number_in(std::string_view source) {
  constexpr std::string_view mark = "/// Assignment ";
  const std::size_t at = source.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  source.remove_prefix(at + mark.size());
  const std::string_view digits = source.substr(0, source.find_first_not_of("0123456789"));
  return digits.empty() ? std::nullopt : std::optional<std::string>(digits);
}

std::string infer_lesson(const std::vector<fs::path>& entries) {
  std::map<std::string, std::size_t> votes;
  std::size_t total = 0;
  for (const fs::path& entry : entries) {
    try {
      for (const Submission& source : sources_in(entry)) {
        const auto number = assignment_number_in(source.source);
        if (!number) continue;
        ++votes[*number];
        ++total;
      }
    } catch (const std::runtime_error&) {
      continue;  // It casts no vote; its own report will say what is wrong with it.
    }
  }
  for (const auto& [number, count] : votes) {
    if (2 * count > total) return number;
  }
  throw support::UsageError(
      "the submissions do not say which assignment they are for; name it, as in LESSON=06");
}

}  // namespace streams::grade
