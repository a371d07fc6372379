/// @file
/// Reads rubric.json, and refuses one that could not grade fairly.
#include "grade/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "json_file.hpp"

namespace streams::grade {
namespace {

constexpr int rubric_version = 1;

void require(bool condition, const std::string& complaint) {
  if (!condition) throw support::Error(complaint);
}

/// A misspelt optional key would otherwise change the marks without a word.
void allow_only(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& member : object.items()) {
    require(std::find(keys.begin(), keys.end(), member.key()) != keys.end(),
            fmt::format("unknown key '{}'", member.key()));
  }
}

int marks_at(const Json& object, const char* key) {
  const Json& marks = object.at(key);
  require(marks.is_number_unsigned() && marks <= full_score,
          fmt::format("'{}' must be a whole number from 0 to {}", key, full_score));
  return marks.get<int>();
}

std::uint64_t parse_size(const Json& size) {
  require(size.is_number_unsigned() && size > 0, "every size must be a whole number above 0");
  return size.get<std::uint64_t>();
}

InputPlan parse_inputs(const Json& json) {
  allow_only(json, {"unit", "seed", "sizes", "timed", "timed_on_gpu"});
  InputPlan inputs{json.at("unit").get<std::string>(), json.at("seed").get<std::uint64_t>()};
  for (const Json& size : json.at("sizes")) inputs.sizes.push_back(parse_size(size));
  require(!inputs.sizes.empty(), "'sizes' needs at least one size, to warm the program up");
  inputs.timed = parse_size(json.at("timed"));
  inputs.timed_on_gpu = parse_size(json.value("timed_on_gpu", json.at("timed")));
  return inputs;
}

Bound parse_bound(const Json& json) {
  Bound bound{json.at("measure").get<std::string>()};
  if (json.contains("at_least")) bound.at_least = json.at("at_least").get<double>();
  if (json.contains("at_most")) bound.at_most = json.at("at_most").get<double>();
  require(bound.at_least || bound.at_most,
          fmt::format("'{}' needs 'at_least' or 'at_most'", bound.measure));
  return bound;
}

Requirement parse_requirement(const Json& json) {
  allow_only(json,
             {"goal", "marks", "measure", "at_least", "at_most", "without_finding", "advice"});
  Requirement requirement;
  requirement.goal = json.at("goal").get<std::string>();
  requirement.advice = json.at("advice").get<std::string>();
  if (json.contains("without_finding")) {
    const auto name = json.at("without_finding").get<std::string>();
    const auto finding = analyze::parse_finding_id(name);
    require(finding.has_value(), fmt::format("streamscope has no finding '{}'", name));
    requirement.condition = *finding;
    return requirement;
  }
  requirement.condition = parse_bound(json);
  return requirement;
}

SpeedScale parse_speed(const Json& json) {
  allow_only(json, {"marks", "full_at", "zero_at"});
  const SpeedScale speed{marks_at(json, "marks"), json.at("full_at").get<double>(),
                         json.at("zero_at").get<double>()};
  require(1 <= speed.full_at && speed.full_at < speed.zero_at,
          "'full_at' must be at least 1, and less than 'zero_at'");
  return speed;
}

Rubric parse_rubric(const Json& json) {
  allow_only(json, {"version", "title", "flags", "environment", "inputs", "marks", "rules",
                    "structure", "speed", "starter", "progress", "libraries"});
  Rubric rubric;
  rubric.title = json.at("title").get<std::string>();
  rubric.flags = json.value("flags", rubric.flags);
  rubric.environment = json.value("environment", rubric.environment);
  rubric.libraries = json.value("libraries", false);
  rubric.inputs = parse_inputs(json.at("inputs"));
  rubric.speed = parse_speed(json.at("speed"));
  rubric.starter = json.value("starter", "");
  if (json.contains("progress")) {
    allow_only(json.at("progress"), {"measure", "at_least", "at_most"});
    rubric.progress = parse_bound(json.at("progress"));
  }

  const Json& marks = json.at("marks");
  allow_only(marks, {"build", "results", "races"});
  rubric.build_marks = marks_at(marks, "build");
  rubric.result_marks = marks_at(marks, "results");
  rubric.race_marks = marks_at(marks, "races");
  int total = rubric.build_marks + rubric.result_marks + rubric.race_marks + rubric.speed.marks;

  for (const Json& rule : json.value("rules", Json::array())) {
    require(!rule.contains("marks"), "a rule has no marks: put it under 'structure' instead");
    rubric.rules.push_back(parse_requirement(rule));
  }
  for (const Json& item : json.at("structure")) {
    total += rubric.structure.emplace_back(parse_requirement(item)).marks = marks_at(item, "marks");
  }
  require(total == full_score, fmt::format("the marks add up to {}, not {}", total, full_score));
  return rubric;
}

}  // namespace

Rubric read_rubric(const std::filesystem::path& path) {
  return parse_json_file(path, rubric_version, parse_rubric);
}

}  // namespace streams::grade
