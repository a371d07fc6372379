/// @file
/// The simulator's bounds, and the table that shows how it keeps them.
#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::fidelity {
namespace {

constexpr double median_bound = 0.05;
constexpr double worst_variant_bound = 0.20;
constexpr double random_95th_bound = 0.15;
constexpr std::size_t fewest_random_programs = 100;
constexpr double median_kernel_bound = 0.20;
constexpr double worst_kernel_factor = 2;
constexpr std::size_t fewest_kernels = 20;

nlohmann::json parse_versioned(const std::string& text) {
  nlohmann::json json = nlohmann::json::parse(text);
  if (json.at("version") != 1) throw support::UsageError("its format version is not 1");
  return json;
}

/// A name that comes up again gets a number, so that nothing is left out.
template <typename Value>
void add(std::map<std::string, Value>& values, const std::string& name, const Value& value) {
  for (int copy = 1;
       !values.emplace(copy == 1 ? name : fmt::format("{} ({})", name, copy), value).second;) {
    ++copy;
  }
}

template <typename Value>
void note_missing(const std::map<std::string, Value>& these,
                  const std::map<std::string, Value>& others, const char* side,
                  Comparison& comparison) {
  for (const auto& [name, value] : these) {
    if (others.count(name) == 0)
      comparison.differences.push_back(fmt::format("only {} has '{}'", side, name));
  }
}

std::vector<Timing> all_timings(const std::vector<Comparison>& lessons) {
  std::vector<Timing> timings;
  for (const Comparison& lesson : lessons) {
    timings.insert(timings.end(), lesson.timings.begin(), lesson.timings.end());
  }
  return timings;
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string cell(const std::string& text) {
  return support::replace_all(support::escape_markup(support::printable(text)), "|", "\\|");
}

std::string row(const Comparison& comparison) {
  const std::vector<Timing>& timings = comparison.timings;
  const auto worst =
      std::max_element(timings.begin(), timings.end(),
                       [](const Timing& a, const Timing& b) { return a.error() < b.error(); });
  const std::string worst_case =
      worst == timings.end() ? ""
                             : fmt::format("{}: {:.3g} ms, simulated {:.3g} ms", cell(worst->name),
                                           worst->gpu_ms, worst->simulated_ms);
  return fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", cell(comparison.name),
                     comparison.claims, comparison.differences.size(), timings.size(),
                     percent(error_quantile(timings, 0.5)), percent(error_quantile(timings, 1)),
                     worst_case);
}

std::string kernel_row(const std::string& name, const std::vector<Timing>& timings) {
  const Timing& worst =
      *std::max_element(timings.begin(), timings.end(),
                        [](const Timing& a, const Timing& b) { return a.factor() < b.factor(); });
  return fmt::format("| {} | {} | {} | {:.2f}x | {}: {:.3g} ms, simulated {:.3g} ms |\n",
                     cell(name), timings.size(), percent(error_quantile(timings, 0.5)),
                     worst.factor(), cell(worst.name.substr(worst.name.find(": ") + 2)),
                     worst.gpu_ms, worst.simulated_ms);
}

}  // namespace

Results parse_lesson(const std::string& json) {
  const nlohmann::json lesson = parse_versioned(json);
  Results results{lesson.at("device").at("name"), lesson.at("simulated"), {"--json"}};
  if (lesson.at("size") != 0) results.arguments = {"--json", "--size", lesson.at("size").dump()};
  for (const nlohmann::json& variant : lesson.at("variants")) {
    const std::string section = variant.at("section");
    const std::string name = variant.at("name");
    add(results.milliseconds, section.empty() ? name : section + ", " + name,
        variant.at("median_ms").get<double>());
  }
  for (const nlohmann::json& claim : lesson.at("claims")) {
    add(results.verdicts, claim.at("text"), claim.at("outcome").get<std::string>());
  }
  return results;
}

Results parse_random_programs(const std::string& json) {
  const nlohmann::json run = parse_versioned(json);
  const nlohmann::json& programs = run.at("programs");
  Results results{run.at("device"),
                  run.at("simulated"),
                  {programs.at(0).at("seed").dump(), std::to_string(programs.size())}};
  for (const nlohmann::json& program : programs) {
    add(results.milliseconds, "seed " + program.at("seed").dump(), program.at("ms").get<double>());
  }
  return results;
}

Results parse_kernels(const std::string& json) {
  const nlohmann::json run = parse_versioned(json);
  Results results{run.at("device"), run.at("simulated")};
  for (const nlohmann::json& kernel : run.at("kernels")) {
    add(results.milliseconds,
        kernel.at("class").get<std::string>() + ": " + kernel.at("name").get<std::string>(),
        kernel.at("ms").get<double>());
  }
  return results;
}

double Timing::factor() const {
  return std::max(gpu_ms, simulated_ms) / std::min(gpu_ms, simulated_ms);
}

double Timing::error() const {
  return simulated_ms == gpu_ms ? 0 : std::abs(simulated_ms - gpu_ms) / std::abs(gpu_ms);
}

Comparison compare(const std::string& name, const Results& gpu, const Results& simulated) {
  Comparison comparison{name, {}, gpu.verdicts.size(), {}};
  for (const auto& [variant, time] : gpu.milliseconds) {
    const auto twin = simulated.milliseconds.find(variant);
    if (twin != simulated.milliseconds.end())
      comparison.timings.push_back({variant, time, twin->second});
  }
  for (const auto& [claim, verdict] : gpu.verdicts) {
    const auto twin = simulated.verdicts.find(claim);
    if (twin == simulated.verdicts.end() || twin->second == verdict) continue;
    comparison.differences.push_back(
        fmt::format("'{}': {} on the GPU, {} on the simulator", claim, verdict, twin->second));
  }
  note_missing(gpu.milliseconds, simulated.milliseconds, "the GPU", comparison);
  note_missing(simulated.milliseconds, gpu.milliseconds, "the simulator", comparison);
  note_missing(gpu.verdicts, simulated.verdicts, "the GPU", comparison);
  note_missing(simulated.verdicts, gpu.verdicts, "the simulator", comparison);
  return comparison;
}

double error_quantile(const std::vector<Timing>& timings, double fraction) {
  if (timings.empty()) return 0;
  std::vector<double> errors(timings.size());
  std::transform(timings.begin(), timings.end(), errors.begin(),
                 [](const Timing& t) { return t.error(); });
  std::sort(errors.begin(), errors.end());
  const auto rank =
      static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(errors.size())));
  return errors[std::max<std::size_t>(rank, 1) - 1];
}

std::vector<std::string> failures(const std::vector<Comparison>& lessons,
                                  const Comparison& random_programs) {
  std::vector<std::string> found;
  const auto bound = [&](const std::string& what, double error, double most) {
    if (error > most)
      found.push_back(fmt::format("{} is off by {}, over {}", what, percent(error), percent(most)));
  };
  const auto list_differences = [&](const Comparison& comparison) {
    for (const std::string& text : comparison.differences)
      found.push_back(comparison.name + ": " + text);
  };
  for (const Comparison& lesson : lessons) {
    list_differences(lesson);
    for (const Timing& timing : lesson.timings) {
      bound(fmt::format("{}: '{}' ({:.4g} ms, simulated {:.4g} ms)", lesson.name, timing.name,
                        timing.gpu_ms, timing.simulated_ms),
            timing.error(), worst_variant_bound);
    }
  }
  if (all_timings(lessons).empty()) found.emplace_back("no variant was compared");
  bound("the median variant", error_quantile(all_timings(lessons), 0.5), median_bound);

  list_differences(random_programs);
  if (random_programs.timings.size() < fewest_random_programs) {
    found.push_back(
        fmt::format("fewer than {} random programs were compared", fewest_random_programs));
  }
  bound("the median random program", error_quantile(random_programs.timings, 0.5), median_bound);
  bound("the 95th percentile of the random programs", error_quantile(random_programs.timings, 0.95),
        random_95th_bound);
  return found;
}

std::string to_table(const std::string& card, const std::vector<Comparison>& lessons,
                     const Comparison& random_programs) {
  std::string text = fmt::format(
      "Measured on {}, against the simulator with that card's profile.\n\n"
      "| lesson | claims | differences | times | median error | worst error | worst case |\n"
      "|---|--:|--:|--:|--:|--:|---|\n",
      cell(card));
  Comparison all{"all lessons", all_timings(lessons)};
  for (const Comparison& lesson : lessons) {
    text += row(lesson);
    all.claims += lesson.claims;
    all.differences.insert(all.differences.end(), lesson.differences.begin(),
                           lesson.differences.end());
  }
  return text + row(all) + row(random_programs) +
         fmt::format("\n95% of the random programs are within {}.\n",
                     percent(error_quantile(random_programs.timings, 0.95)));
}

std::vector<std::string> kernel_failures(const Comparison& kernels) {
  std::vector<std::string> found = kernels.differences;
  if (kernels.timings.size() < fewest_kernels) {
    found.push_back(fmt::format("fewer than {} kernels were compared", fewest_kernels));
  }
  if (const double median = error_quantile(kernels.timings, 0.5); median > median_kernel_bound) {
    found.push_back(fmt::format("the median kernel is off by {}, over {}", percent(median),
                                percent(median_kernel_bound)));
  }
  for (const Timing& timing : kernels.timings) {
    if (timing.factor() <= worst_kernel_factor) continue;
    found.push_back(fmt::format("'{}' is off by {:.2f}x, over {}x", timing.name, timing.factor(),
                                worst_kernel_factor));
  }
  return found;
}

std::string to_kernel_table(const std::string& card, const Comparison& kernels) {
  std::map<std::string, std::vector<Timing>> classes;
  for (const Timing& timing : kernels.timings) {
    classes[timing.name.substr(0, timing.name.find(": "))].push_back(timing);
  }
  std::string text = fmt::format(
      "Measured on {}, by `kernels_{}`.\n\n"
      "| class | kernels | median error | worst factor | worst case |\n|---|--:|--:|--:|---|\n",
      cell(card), kernels.name);
  for (const auto& [name, timings] : classes) text += kernel_row(name, timings);
  return classes.empty() ? text : text + kernel_row("all", kernels.timings);
}

}  // namespace streams::fidelity
