/// @file
/// Checks the shared options and fills in their defaults.
#include "options.hpp"

#include <map>

#include "grade/roster.hpp"
#include "lab/cores.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

std::int64_t within(std::int64_t value, std::int64_t least, std::int64_t most, const char* option) {
  if (value >= least && value <= most) return value;
  throw support::UsageError(std::string(option) + " must be from " + std::to_string(least) +
                            " to " + std::to_string(most));
}

}  // namespace

std::vector<cli::Parameter> Options::with_course(std::vector<cli::Parameter> parameters) {
  parameters.push_back(cli::option("--course", "DIR", &course, "the course's folder (default: .)"));
  return parameters;
}

std::vector<cli::Parameter> Options::with_settings(std::vector<cli::Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {cli::option("--backend", "NAME", &backend, "where speed is judged: sim (default) or gpu"),
       cli::option("--cpu-limit", "SECONDS", &cpu_seconds, "for one simulated run (default: 10)"),
       cli::option("--memory-limit", "MIB", &memory_mib, "for one simulated run (default: 512)"),
       cli::option("--cache", "DIR", &cache, "for compiled parts (default: in the build folder)")});
  return with_course(std::move(parameters));
}

Settings Options::settings() const {
  if (backend != "sim" && backend != "gpu") {
    throw support::UsageError("--backend is '" + support::printable(backend) + "'; use sim or gpu");
  }
  return {backend == "gpu" ? Backend::gpu : Backend::sim,
          cache.empty() ? support::install_root() / "grade-cache" : std::filesystem::path(cache),
          std::chrono::seconds(within(cpu_seconds, 1, 3600, "--cpu-limit")),
          static_cast<std::size_t>(within(memory_mib, 64, 1 << 20, "--memory-limit")) << 20U};
}

std::size_t Options::job_count() const {
  if (within(jobs, 0, 1024, "--jobs") > 0) return static_cast<std::size_t>(jobs);
  return lab::usable_cores();
}

std::vector<Assignment> Options::assignments() const {
  if (lesson.empty()) return list_assignments(course);
  std::map<std::string, Assignment> named;
  for (const std::string& each : support::split(lesson, ',')) {
    Assignment found = find_assignment(course, support::trim(each));
    named[found.lesson] = found;
  }
  std::vector<Assignment> all;
  all.reserve(named.size());
  for (const auto& [name, assignment] : named) all.push_back(assignment);
  return all;
}

Draw Options::draw() const {
  if (seed.empty() != roster.empty())
    throw support::UsageError("editions for a class need both SEED and ROSTER");
  if (seed.empty()) return {};
  require_long_seed(seed);
#ifdef STREAMS_GRADES_CLASSES
  return {seed, Roster(roster).recipients()};
#else
  throw support::Unavailable(
      "reading a roster needs libminizip-dev and libcsv-dev: install them, then run 'make clean'");
#endif
}

std::filesystem::path Options::progress_folder() const {
  return progress.empty() ? std::filesystem::path(course) / ".progress"
                          : std::filesystem::path(progress);
}

std::filesystem::path Options::out_or(const std::filesystem::path& fallback) const {
  return out.empty() ? (course / fallback).lexically_normal() : std::filesystem::path(out);
}

}  // namespace streams::grade
