/// @file
/// The files of a graded class.
#include "grade/batch.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <set>

#include "csv.hpp"
#include "grade/feedback.hpp"
#include "grade/parallel.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

/// The entry's key, unless that would make an awkward file name.
std::string file_stem_for(const Entry& entry) {
  constexpr std::size_t longest = 150;
  const std::string usable = support::printable(entry.key.substr(0, longest));
  return usable == entry.key ? usable : usable + '-' + fingerprint({entry.key});
}

fs::path report_path(const fs::path& out, const Entry& entry) {
  return out / "reports" / (file_stem_for(entry) + ".json");
}

fs::path page_path(const Entry& entry) {
  return fs::path("feedback") / (file_stem_for(entry) + ".html");
}

Grader grader_of(const PickedEntry& entry, const Grader& common, bool only_reads) {
  if (!entry.edition) return common;
  Settings settings = common.settings();
  settings.only_reads = only_reads;
  return {*entry.edition, settings};
}

PickedEntry pick_in_edition(const Entry& entry, const Assignment& assignment,
                            const std::string& seed, const Roster& roster) {
  const std::vector<std::size_t> owners = roster.owners_of(entry);
  if (owners.empty()) {
    PickedEntry picked{entry, submission_of(entry, assignment)};
    picked.submission.problem = "It is from no student of the roster, so it has no edition.";
    return picked;
  }
  const Assignment edition =
      draw_edition(assignment, seed, roster.students()[owners.front()].edition_key());
  return {entry, submission_of(entry, edition), edition};
}

/// The stored report, if grading the submission now would start from the same facts.
std::optional<Report> current_report(const Grader& grader, const PickedEntry& entry,
                                     const fs::path& out) {
  if (!exists(report_path(out, entry)) || !exists(out / page_path(entry))) return std::nullopt;
  Report report = read_report(report_path(out, entry));
  if (report.fingerprint != grader_of(entry, grader, true).fingerprint_of(entry.submission))
    return std::nullopt;
  return report;
}

/// A folder for each student, as JPlag and MOSS read it, and the list that Dolos reads. They know
/// C++ but not CUDA, so every source is named `.cpp`.
void export_for_comparison(const std::vector<PickedEntry>& entries, const Assignment& assignment,
                           const fs::path& to) {
  remove_all(to / "students");
  support::write_file(to / "base" / "starter.cpp", support::read_text(assignment.starter()));
  std::string list = csv_line({"filename", "full_name", "id"}, ',');
  std::set<std::string> taken;
  for (const PickedEntry& entry : entries) {
    const Submission& submission = entry.submission;
    if (!submission.problem.empty()) continue;
    // These names end up on command lines.
    std::string name = file_stem_for(entry);
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    if (!taken.insert(name).second) name += '_' + fingerprint({entry.key});
    std::string text;
    for (const HandedFile& header : submission.headers) text += header.text + '\n';
    const fs::path file = fs::path("students") / name / "solution.cpp";
    support::write_file(to / file, text + submission.source);
    list += csv_line({file, support::printable(submission.student), entry.id}, ',');
  }
  support::write_file(to / "info.csv", list);
}

/// Gives the rows the roster's names, adds those who handed in nothing, and returns the upload.
std::string apply_roster(const Roster& roster, const std::vector<PickedEntry>& entries,
                         Gradebook& book) {
  std::vector<std::vector<std::size_t>> owners;
  std::map<std::size_t, int> claims;
  for (const Entry& entry : entries) {
    for (const std::size_t student : owners.emplace_back(roster.owners_of(entry)))
      ++claims[student];
  }
  std::vector<GradebookRow> rows;
  std::map<std::size_t, int> scores;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (owners[i].empty() || claims[owners[i].front()] > 1) {
      book.unmatched.push_back(entries[i].key);
      rows.push_back(book.rows[i]);
      continue;
    }
    for (const std::size_t index : owners[i]) {
      const Roster::Student& student = roster.students()[index];
      GradebookRow& row = rows.emplace_back(book.rows[i]);
      if (!student.name.empty()) row.student = student.name;
      row.id = student.id;
      if (student.late) row.late = student.late;
      if (row.report && row.report->is_final()) scores[index] = row.report->score();
    }
  }
  for (std::size_t index = 0; index < roster.students().size(); ++index) {
    const Roster::Student& student = roster.students()[index];
    if (claims.count(index) > 0 || student.name == "Student, Test") continue;  // Canvas's own.
    rows.push_back({student.name.empty() ? "Participant " + student.id : student.name,
                    {},
                    {},
                    student.id,
                    {},
                    false});
  }
  book.rows = std::move(rows);
  return roster.upload(scores);
}

}  // namespace

std::vector<PickedEntry> pick_submissions(const std::vector<Entry>& entries,
                                          const Assignment& assignment, const std::string& seed,
                                          const std::optional<Roster>& roster) {
  std::vector<PickedEntry> picked;
  picked.reserve(entries.size());
  for (const Entry& entry : entries) {
    picked.push_back(seed.empty() ? PickedEntry{entry, submission_of(entry, assignment)}
                                  : pick_in_edition(entry, assignment, seed, roster.value()));
  }
  return picked;
}

void grade_entries(const Grader& grader, const std::vector<PickedEntry>& entries,
                   const fs::path& out, std::size_t jobs, const ReportListener& listener) {
  std::mutex telling;
  for_each_in_parallel(entries.size(), jobs, [&](std::size_t i) {
    std::optional<Report> report = current_report(grader, entries[i], out);
    const bool kept = report && !report->inconclusive();
    if (!kept) {
      report = grader_of(entries[i], grader, false).grade(entries[i].submission);
      // The report comes last: once it is there, so is everything else.
      support::write_file(out / page_path(entries[i]), to_html(*report));
      support::write_file(report_path(out, entries[i]), to_json(*report));
    }
    const std::lock_guard<std::mutex> lock(telling);
    listener(*report, kept);
  });
}

Gradebook write_gradebook(const Grader& grader, const std::vector<PickedEntry>& entries,
                          const std::optional<Roster>& roster, const fs::path& out) {
  Gradebook book;
  for (const PickedEntry& entry : entries) {
    book.rows.push_back({entry.submission.student, page_path(entry),
                         current_report(grader, entry, out), entry.id, entry.late});
  }
  // One that is left from an earlier run would no longer agree with the gradebook.
  remove(out / "upload.csv");
  if (roster) support::write_file(out / "upload.csv", apply_roster(*roster, entries, book));
  support::write_file(out / "gradebook.csv", to_csv(book.rows));
  support::write_file(out / "junit.xml", to_junit(book.rows));
  support::write_file(out / "index.html", to_overview(grader.assignment().heading(), book.rows));
  export_for_comparison(entries, grader.assignment(), out / "similarity");
  return book;
}

}  // namespace streams::grade
