/// @file
/// `streamscope show`: draws traces in the terminal, as an SVG image or as a web page.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

#include "analyze/explain.hpp"
#include "cli/command.hpp"
#include "import/import.hpp"
#include "overlay/overlay.hpp"
#include "render/html.hpp"
#include "render/svg.hpp"
#include "render/terminal.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"

namespace streams::scope {
namespace {

struct ShowOptions {
  std::vector<std::string> traces;
  std::vector<std::string> ranges;
  std::string svg;
  std::string html;
  bool engines = false;
  bool fixed = false;
  std::int64_t rows = static_cast<std::int64_t>(render::TerminalStyle{}.stream_rows);
};

bool same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return !a.empty() && (a == b || std::filesystem::equivalent(a, b, missing));
}

void check_usage(const ShowOptions& options) {
  using support::UsageError;
  if (options.rows < 1) throw UsageError("--rows must be at least 1");
  if (!options.html.empty() && (options.traces.size() > 1 || options.ranges.size() > 1)) {
    throw UsageError("--html draws one trace, and at most one --range of it");
  }
  if (!options.html.empty() && options.fixed)
    throw UsageError("--fixed draws in the terminal or with --svg, not with --html");
  if (same_file(options.svg, options.html)) throw UsageError("--svg and --html name the same file");
  for (const std::string& path : options.traces) {
    if (same_file(options.svg, path) || same_file(options.html, path)) {
      throw UsageError("the picture would overwrite the trace " + support::printable(path));
    }
  }
}

trace::Time end_of_calls(const trace::Trace& trace) {
  trace::Time end{};
  for (const trace::Call& call : trace.calls) end = std::max(end, call.time.end + trace::Time(1));
  return end;
}

std::vector<render::Timeline> timelines_of(const trace::Trace& trace, const std::string& path,
                                           const ShowOptions& options) {
  // Several traces may share a file name, so then the whole path tells them apart.
  const bool several = options.traces.size() > 1;
  const std::string name = several ? path : std::filesystem::path(path).filename().string();
  std::vector<render::Timeline> timelines;
  const auto add = [&](const std::string& title, std::optional<trace::Window> window) {
    timelines.push_back(render::make_timeline(trace, title, window));
    if (!options.fixed) return;
    const std::optional<trace::Trace> predicted = analyze::predict_fixed(trace, window);
    if (!predicted) {
      timelines.back().note = "No performance warning, so there is no fix to draw.";
      return;
    }
    if (window) window->time.end = end_of_calls(*predicted);
    timelines.push_back(render::make_timeline(*predicted, "with every fix", window));
    timelines.back().source = "predicted";
  };
  if (options.ranges.empty()) add(name, std::nullopt);
  for (const std::string& range : options.ranges) {
    add(several ? name + ", " + range : range, render::require_window(trace, range));
  }
  return timelines;
}

std::string web_page(const trace::Trace& trace, const render::Timeline& timeline,
                     const ShowOptions& options) {
  std::optional<trace::Window> window;
  if (!options.ranges.empty()) window = render::require_window(trace, options.ranges.front());
  const analyze::Report report = analyze::explain(trace, window, analyze::Cases::All);
  return render::to_html(trace, timeline, overlay::from_report(report));
}

void write_picture(const std::string& path, const std::string& content) {
  support::write_file(path, content);
  fmt::print("wrote {}\n", support::printable(path));
}

int show(const ShowOptions& options) {
  check_usage(options);
  if (!options.svg.empty()) require_replaceable(options.svg, support::FileKind::Image);
  if (!options.html.empty()) require_replaceable(options.html, support::FileKind::Page);
  std::vector<render::Timeline> timelines;
  for (const std::string& path : options.traces) {
    const trace::Trace trace = importing::open_trace(path);
    for (render::Timeline& timeline : timelines_of(trace, path, options)) {
      timelines.push_back(std::move(timeline));
    }
    if (!options.html.empty()) write_picture(options.html, web_page(trace, timelines[0], options));
  }
  if (options.engines) std::for_each(timelines.begin(), timelines.end(), render::group_by_engine);
  if (!options.svg.empty()) write_picture(options.svg, render::to_svg(timelines));
  if (options.svg.empty() && options.html.empty()) {
    render::TerminalStyle style = render::detect_terminal(STDOUT_FILENO);
    style.stream_rows = static_cast<std::size_t>(options.rows);
    fmt::print("{}", render::to_terminal(timelines, style));
  }
  return 0;
}

cli::Command show_command() {
  const auto options = std::make_shared<ShowOptions>();
  return {"show",
          "draw a trace as a timeline",
          {cli::positional("TRACE", &options->traces, "a trace file; several share one time scale"),
           cli::option("--range", "NAME", &options->ranges,
                       "draw only the last NVTX range of this name; may be repeated"),
           cli::flag("--engines", options->engines,
                     "a row each for uploads, kernels and downloads, not for each stream"),
           cli::flag("--fixed", options->fixed,
                     "below each, the timeline predicted with every fix applied"),
           cli::option("--svg", "FILE", &options->svg, "write an image instead"),
           cli::option("--html", "FILE", &options->html,
                       "write an interactive page instead, with the findings"),
           cli::option("--rows", "N", &options->rows,
                       "in the terminal, more streams than this share rows (default 20)")},
          [options] { return show(*options); }};
}

const cli::Registration show_registration{show_command};

}  // namespace
}  // namespace streams::scope
