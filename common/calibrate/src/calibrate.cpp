/// @file
/// Starts the micro-benchmarks, and checks each of their figures into a profile.
#include "calibrate/calibrate.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::calibrate {
namespace {

using Settings = std::map<std::string, std::string>;

/// A key that comes up several times, always in the same unit, gets the median of its values.
Settings settings_of(std::string_view text) {
  std::map<std::string, std::vector<std::string>> samples;
  for (const std::string& line : support::lines_of(text)) {
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos || line.front() == '#') continue;
    samples[line.substr(0, equals)].emplace_back(support::trim(line.substr(equals + 3)));
  }
  Settings settings;
  for (auto& [key, values] : samples) {
    std::stable_sort(values.begin(), values.end(), [](const std::string& a, const std::string& b) {
      return std::strtod(a.c_str(), nullptr) < std::strtod(b.c_str(), nullptr);
    });
    settings[key] = values[values.size() / 2];
  }
  return settings;
}

/// "NVIDIA H100 80GB HBM3" becomes "nvidia-h100-80gb-hbm3".
std::string name_after(std::string_view card) {
  constexpr std::size_t longest_name = 64;
  std::string name;
  for (const unsigned char c : card.substr(0, longest_name)) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name.substr(0, name.find_last_not_of('-') + 1);
}

bool is_valid(const std::string& text) {
  try {
    static_cast<void>(profile::parse(text, ""));
    return true;
  } catch (const support::Error&) {
    return false;
  }
}

bool is_simulated(std::string_view card) { return support::starts_with(card, "Simulated "); }

std::string run_part(const char* part) {
  const auto program = support::install_root() / "bin/streamscope-benchmarks";
  if (!std::filesystem::exists(program)) {
    throw support::Unavailable(program.string() + " is missing; `make` builds it");
  }
  const support::ProcessResult result = support::run({{program, part}, support::Output::capture});
  if (result.succeeded()) return result.output;
  const std::string reason(support::trim(result.errors));
  constexpr int unavailable = 77;
  if (result.status == unavailable) throw support::Unavailable(reason);
  throw support::Error("a micro-benchmark failed with status " + std::to_string(result.status) +
                       ": " + reason);
}

}  // namespace

std::string run_benchmarks() {
  // Speeds differ from one process to the next, so a real card is measured by several.
  constexpr int processes = 3;
  std::string lines = run_part("device");
  if (!is_simulated(settings_of(lines)["card"])) {
    for (int process = 1; process < processes; ++process) lines += run_part("device");
  }
  // Last: the link reads slow for a while after many threads have been busy.
  return lines + run_part("host");
}

Calibration assemble(std::string_view lines, const std::string& name) {
  Settings measured = settings_of(lines);
  const std::string card = measured["card"];
  if (card.empty()) throw support::Error("the micro-benchmarks did not name the card");
  const std::string chosen_name = name.empty() ? name_after(card) : name;
  std::string text =
      "version = " + std::to_string(profile::format_version) + "\nname = " + chosen_name + "\n";
  if (!is_valid(text) || profile::parse(text, card).name != chosen_name) {
    throw support::UsageError("a profile's name is 1 to 64 letters, digits, '-', '_' and '.'");
  }

  Calibration calibration;
  for (const auto& [key, reference] : settings_of(profile::to_text(profile::reference()))) {
    if (key.find('.') == std::string::npos) continue;
    const std::string line = key + " = " + measured[key];
    if (!measured[key].empty() && is_valid(text + line)) {
      text += line + "\n";
      continue;
    }
    calibration.assumed.push_back(key);
    if (!measured[key].empty())
      calibration.rejected.push_back(line + " is outside the model's range");
  }
  calibration.profile = profile::parse(text, card);
  calibration.profile.source =
      is_simulated(card) ? profile::Source::Assumed : profile::Source::Measured;
  calibration.profile.description = card + ", driver for CUDA " + measured["driver"];
  return calibration;
}

void merge(Calibration& calibration, std::vector<profile::Profile> earlier) {
  const std::string card = calibration.profile.description;
  for (const profile::Profile& other : earlier) {
    if (other.description == card) continue;
    throw support::UsageError("cannot merge the profile " + other.name + ": it describes '" +
                              other.description + "', not '" + card + "'");
  }
  earlier.insert(earlier.begin(), calibration.profile);
  calibration.profile = profile::quick_quartile(std::move(earlier));
}

std::string to_text(const Calibration& calibration) {
  std::string text = profile::to_text(calibration.profile);
  text += "\n# `streamscope calibrate` did not measure these; they are the reference profile's:\n";
  for (const std::string& key : calibration.assumed) text += "#   " + key + "\n";
  return text;
}

}  // namespace streams::calibrate
