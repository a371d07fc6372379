/// @file
/// `streamscope explain`: why a trace did not overlap, and what races.
#include <memory>

#include "import/import.hpp"
#include "report.hpp"

namespace streams::scope {
namespace {

struct ExplainOptions {
  std::string trace;
  std::string range;
  bool json = false;
};

int explain_trace(const ExplainOptions& options) {
  const trace::Trace trace = importing::open_trace(options.trace);
  const analyze::Report found = explain_range(trace, options.range);
  print_result(options.json ? to_json(trace, found)
                            : to_text(trace, found, text_style(STDOUT_FILENO)));
  return 0;
}

cli::Command explain_command() {
  const auto options = std::make_shared<ExplainOptions>();
  return {"explain",
          "list a trace's findings, costliest first",
          {cli::positional("TRACE", &options->trace, "a trace file"), range_option(options->range),
           cli::flag("--json", options->json, "print JSON instead of text")},
          [options] { return explain_trace(*options); }};
}

const cli::Registration explain_registration{explain_command};

}  // namespace
}  // namespace streams::scope
