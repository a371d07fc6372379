/// @file
/// The files of a graded class: reports/, feedback/, gradebook.csv and junit.xml.
#include "grade/batch.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "grade/feedback.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

/// The entry's own name, which no other entry has, unless that would make an awkward file name.
std::string file_stem_for(const fs::path& entry) {
  constexpr std::size_t longest = 150;
  const std::string name = entry.filename();
  const std::string usable = support::printable(name.substr(0, longest));
  return usable == name ? name : usable + '-' + fingerprint({name});
}

fs::path report_path(const fs::path& out, const fs::path& entry) {
  return out / "reports" / (file_stem_for(entry) + ".json");
}

fs::path page_path(const fs::path& entry) {
  return fs::path("feedback") / (file_stem_for(entry) + ".html");
}

/// The stored report, if grading the submission now would start from the same facts.
std::optional<Report> current_report(const Grader& grader, const Submission& submission,
                                     const fs::path& out, const fs::path& entry) {
  if (!exists(report_path(out, entry)) || !exists(out / page_path(entry))) return std::nullopt;
  Report report = read_report(report_path(out, entry));
  if (report.fingerprint != grader.fingerprint_of(submission)) return std::nullopt;
  return report;
}

}  // namespace

void for_each_in_parallel(std::size_t count, std::size_t jobs,
                          const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  std::mutex guard;
  std::exception_ptr failure;
  const auto take_turns = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      const std::lock_guard<std::mutex> lock(guard);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::thread> threads(std::min(count, jobs));
  for (std::thread& thread : threads) thread = std::thread(take_turns);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

void grade_entries(const Grader& grader, const std::vector<fs::path>& entries, const fs::path& out,
                   std::size_t jobs, const ReportListener& listener) {
  std::mutex telling;
  for_each_in_parallel(entries.size(), jobs, [&](std::size_t i) {
    const Submission submission = load_submission(entries[i], grader.assignment());
    std::optional<Report> report = current_report(grader, submission, out, entries[i]);
    const bool kept = report && !report->inconclusive();
    if (!kept) {
      report = grader.grade(submission);
      // The report comes last: once it is there, so is everything else.
      support::write_file(out / page_path(entries[i]), to_html(*report));
      support::write_file(report_path(out, entries[i]), to_json(*report));
    }
    const std::lock_guard<std::mutex> lock(telling);
    listener(*report, kept);
  });
}

std::vector<GradebookRow> write_gradebook(const Grader& grader,
                                          const std::vector<fs::path>& entries,
                                          const fs::path& out) {
  std::vector<GradebookRow> rows;
  for (const fs::path& entry : entries) {
    const Submission submission = load_submission(entry, grader.assignment());
    rows.push_back(
        {submission.student, page_path(entry), current_report(grader, submission, out, entry)});
  }
  support::write_file(out / "gradebook.csv", to_csv(rows));
  support::write_file(out / "junit.xml", to_junit(rows));
  return rows;
}

}  // namespace streams::grade
