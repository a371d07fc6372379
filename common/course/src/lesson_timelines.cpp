/// @file
/// Records, draws and stores a lesson's variants.
#include "course/lesson_timelines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "analyze/explain.hpp"
#include "notes.hpp"
#include "record/source_lines.hpp"
#include "render/svg.hpp"
#include "render/terminal.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "trace/writer.hpp"

namespace streams::course {
namespace {

namespace fs = std::filesystem;

/// A simulated program traces itself; one on a GPU runs under `streamscope run`.
support::Process recording_of(std::vector<std::string> command, bool simulated,
                              const std::string& trace_path) {
  support::Process process;
  process.output = support::Output::capture;
  if (simulated) {
    process.environment["STREAMSCOPE_TRACE"] = trace_path;
  } else {
    const fs::path streamscope = support::install_root() / "libexec" / "streamscope-run";
    command.insert(command.begin(),
                   {streamscope.string(), "run", "--quiet", "-o", trace_path, "--"});
  }
  process.arguments = std::move(command);
  return process;
}

/// ": " and the lesson's last complaint. What streamscope adds after it is only a consequence.
std::string cause_in(const std::string& errors) {
  const std::vector<std::string> lines = support::lines_of(support::trim(errors));
  if (lines.empty()) return "";
  const auto own = std::find_if(lines.rbegin(), lines.rend(), [](const std::string& line) {
    return !support::starts_with(line, "streamscope: ");
  });
  return ": " + (own == lines.rend() ? lines.back() : *own);
}

/// Where the build was is of no use to anyone else, and a published trace should not tell.
void forget_folders(trace::Trace& trace) {
  for (trace::Process& process : trace.processes) {
    process.command.erase(0, process.command.rfind('/') + 1);
  }
  for (trace::Site& site : trace.sites) {
    site.file = fs::path(site.file).filename().string();
    for (trace::Caller& caller : site.callers)
      caller.file = fs::path(caller.file).filename().string();
    site.frames.clear();
  }
}

std::string file_text(const trace::Trace& trace) {
  const support::TemporaryFolder scratch;
  const std::string path = (scratch.path() / "trace.json").string();
  trace::write_trace(path, trace);
  return support::read_file(path);
}

/// Removes the variant that made the most calls and operations, and returns its name.
std::string drop_busiest_variant(LessonTrace& recorded) {
  const auto records = [&trace = recorded.trace](const Drawing& drawing) {
    const trace::Window window = window_for(trace, drawing).value();
    const auto inside = [&](const auto& record) { return trace::contains(trace, window, record); };
    return std::count_if(trace.calls.begin(), trace.calls.end(), inside) +
           std::count_if(trace.operations.begin(), trace.operations.end(), inside);
  };
  const auto busiest =
      std::max_element(recorded.drawings.begin(), recorded.drawings.end(),
                       [&](const auto& a, const auto& b) { return records(a) < records(b); });
  std::string name = busiest->range;
  recorded.drawings.erase(busiest);
  keep_only_drawings(recorded);
  return name;
}

}  // namespace

LessonTrace cut_to_variants(trace::Trace whole, const LessonResults& results) {
  LessonTrace recorded{std::move(whole), results.drawings, results.rows};
  if (results.ended_early) {
    record::resolve_sites(recorded.trace);
    recorded.errors = errors_in(analyze::explain(recorded.trace));
  }
  keep_only_drawings(recorded);
  record::resolve_sites(recorded.trace);
  return recorded;
}

LessonTrace record_lesson(std::vector<std::string> command, const LessonResults& results) {
  const support::TemporaryFolder scratch;
  const std::string path = (scratch.path() / "trace.json").string();
  command.insert(command.end(), {"--once", "--repeat", results.simulated ? "1" : "3"});
  const support::ProcessResult run =
      support::run(recording_of(std::move(command), results.simulated, path));
  std::optional<trace::Trace> trace = trace::merge_parts(path);
  if (trace && !trace->calls.empty()) return cut_to_variants(std::move(*trace), results);
  throw support::Error(fmt::format("no timeline: the recorded run ended with status {}{}",
                                   run.status, cause_in(run.errors)));
}

std::vector<render::Timeline> timelines_of(const LessonTrace& recorded) {
  std::vector<render::Timeline> timelines = plain_timelines(recorded);
  Notes notes;
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    notes.annotate(timelines[i], recorded.trace,
                   window_for(recorded.trace, recorded.drawings[i]).value());
  }
  return timelines;
}

std::vector<std::string> store(const fs::path& json, const std::string& output,
                               LessonTrace recorded, const fs::path& results_folder) {
  const LessonResults results = read_lesson_results(json);
  const std::vector<render::Timeline> timelines = timelines_of(recorded);
  std::vector<std::string> left_out;
  forget_folders(recorded.trace);
  std::string trace_text = file_text(recorded.trace);
  while (trace_text.size() > stored_trace_bytes && !recorded.drawings.empty()) {
    left_out.push_back(drop_busiest_variant(recorded));
    trace_text = file_text(recorded.trace);
  }

  const StoredRun stored(results_folder, results.simulated, results.lesson);
  support::write_file(stored.trace(), trace_text);
  support::write_file(stored.image(), render::to_svg(timelines));
  support::write_file(stored.terminal(), render::to_terminal(timelines));
  support::write_file(stored.output(), output);
  support::write_file(stored.json(), support::read_file(json));
  const auto provenance = support::Json::object({{"version", 1},
                                                 {"device", results.device},
                                                 {"simulated", results.simulated},
                                                 {"command", refresh_command(results.simulated)}});
  support::write_file(stored.provenance(), provenance.indented());
  return left_out;
}

}  // namespace streams::course
