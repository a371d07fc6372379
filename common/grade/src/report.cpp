/// @file
/// A report's totals, and its file.
#include "grade/report.hpp"

#include <algorithm>
#include <array>

#include "json_file.hpp"
#include "support/json.hpp"

namespace streams::grade {
namespace {

constexpr int report_version = 1;
constexpr std::array<std::string_view, 5> stage_names{"build", "results", "races", "structure",
                                                      "speed"};
constexpr std::array<std::string_view, 5> verdict_names{"passed", "partial", "failed", "skipped",
                                                        "inconclusive"};

template <typename Enum, std::size_t Count>
Enum parse_name(const Json& json, const std::array<std::string_view, Count>& names) {
  const auto text = json.get<std::string>();
  const auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) throw support::Error("unknown stage or verdict '" + text + "'");
  return static_cast<Enum>(found - names.begin());
}

Report parse_report(const Json& json) {
  Report report;
  json.at("lesson").get_to(report.lesson);
  json.at("heading").get_to(report.heading);
  json.at("student").get_to(report.student);
  json.at("file").get_to(report.file);
  json.at("fingerprint").get_to(report.fingerprint);
  json.at("timed_on").get_to(report.timed_on);
  if (!json.at("ratio").is_null()) report.ratio = json.at("ratio").get<double>();
  for (const Json& item : json.at("checks")) {
    Check& check = report.checks.emplace_back();
    check.stage = parse_name<Stage>(item.at("stage"), stage_names);
    check.verdict = parse_name<Verdict>(item.at("verdict"), verdict_names);
    item.at("goal").get_to(check.goal);
    item.at("marks").get_to(check.marks);
    item.at("out_of").get_to(check.out_of);
    item.at("notes").get_to(check.notes);
    item.at("transcript").get_to(check.transcript);
  }
  json.at("findings").get_to(report.findings);
  report.needs_a_look = json.value("needs_a_look", false);
  return report;
}

}  // namespace

int Report::score() const {
  int total = 0;
  for (const Check& check : checks) total += check.marks;
  return total;
}

int Report::score(Stage stage) const {
  int total = 0;
  for (const Check& check : checks) total += check.stage == stage ? check.marks : 0;
  return total;
}

bool Report::inconclusive() const {
  return std::any_of(checks.begin(), checks.end(),
                     [](const Check& check) { return check.verdict == Verdict::inconclusive; });
}

const Check* Report::first_problem() const {
  // A skipped check only follows from another, which may come after it.
  const auto found = std::find_if(checks.begin(), checks.end(), [](const Check& check) {
    return check.verdict != Verdict::passed && check.verdict != Verdict::skipped;
  });
  return found == checks.end() ? nullptr : &*found;
}

std::string Report::summary() const {
  if (!checks.empty() && !checks.front().notes.empty()) return checks.front().notes.front();
  const Check* problem = first_problem();
  if (problem == nullptr) return {};
  const std::string goal = problem->stage == Stage::structure ? problem->goal + "? " : "";
  return problem->notes.empty() ? problem->goal : goal + problem->notes.front();
}

std::string_view name(Stage stage) { return stage_names.at(static_cast<std::size_t>(stage)); }

std::string_view name(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

std::string to_json(const Report& report) {
  const auto check_json = [](const Check& check) {
    return support::Json::object({{"stage", name(check.stage)},
                                  {"goal", check.goal},
                                  {"verdict", name(check.verdict)},
                                  {"marks", check.marks},
                                  {"out_of", check.out_of},
                                  {"notes", support::Json::array(check.notes)},
                                  {"transcript", check.transcript}});
  };
  return support::Json::object({{"version", report_version},
                                {"lesson", report.lesson},
                                {"heading", report.heading},
                                {"student", report.student},
                                {"file", report.file},
                                {"fingerprint", report.fingerprint},
                                {"score", report.inconclusive() ? support::Json() : report.score()},
                                {"needs_a_look", report.needs_a_look},
                                {"timed_on", report.timed_on},
                                {"ratio", report.ratio},
                                {"checks", support::Json::array(report.checks, check_json)},
                                {"findings", support::Json::array(report.findings)}})
      .indented();
}

Report read_report(const std::filesystem::path& path) {
  return parse_json_file(path, report_version, parse_report);
}

}  // namespace streams::grade
