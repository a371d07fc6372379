/// @file
/// Starts the micro-benchmarks, and checks each of their figures into a profile.
#include "calibrate/calibrate.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::calibrate {
namespace {

using Settings = std::map<std::string, std::string>;

Settings settings_of(std::string_view text) {
  Settings settings;
  for (const std::string& line : support::lines_of(text)) {
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos || line.front() == '#') continue;
    settings[line.substr(0, equals)] = support::trim(line.substr(equals + 3));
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

}  // namespace

std::string run_benchmarks() {
  const auto program = support::install_root() / "bin/streamscope-benchmarks";
  if (!std::filesystem::exists(program)) {
    throw support::Unavailable(program.string() + " is missing; `make` builds it");
  }
  const support::ProcessResult result = support::run({{program}, support::Output::capture});
  if (result.succeeded()) return result.output;
  const std::string reason(support::trim(result.errors));
  constexpr int unavailable = 77;
  if (result.status == unavailable) throw support::Unavailable(reason);
  throw support::Error("a micro-benchmark failed with status " + std::to_string(result.status) +
                       ": " + reason);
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
  const bool simulated = support::starts_with(card, "Simulated ");
  calibration.profile.source = simulated ? profile::Source::Assumed : profile::Source::Measured;
  calibration.profile.description = card + ", driver for CUDA " + measured["driver"];
  return calibration;
}

std::string to_text(const Calibration& calibration) {
  std::string text = profile::to_text(calibration.profile);
  text += "\n# `streamscope calibrate` did not measure these; they are the reference profile's:\n";
  for (const std::string& key : calibration.assumed) text += "#   " + key + "\n";
  return text;
}

}  // namespace streams::calibrate
