/// @file
/// `streamscope compare`: before and after.
#include <memory>

#include "import/import.hpp"
#include "report.hpp"

namespace streams::scope {
namespace {

struct CompareOptions {
  std::string before;
  std::string after;
  std::string range;
  std::string after_range;
  bool json = false;
};

int compare_traces(const CompareOptions& options) {
  const analyze::Report before =
      explain_range(importing::open_trace(options.before), options.range);
  const analyze::Report after =
      explain_range(importing::open_trace(options.after),
                    options.after_range.empty() ? options.range : options.after_range);
  print_result(options.json ? comparison_json(before, after)
                            : comparison_text(before, after, text_style(STDOUT_FILENO)));
  return 0;
}

cli::Command compare_command() {
  const auto options = std::make_shared<CompareOptions>();
  return {"compare",
          "show two traces' figures and findings side by side",
          {cli::positional("BEFORE", &options->before, "the trace before a change"),
           cli::positional("AFTER", &options->after, "the trace after it"),
           range_option(options->range),
           cli::option("--after-range", "NAME", &options->after_range, "another range for AFTER"),
           cli::flag("--json", options->json, "print JSON instead of text")},
          [options] { return compare_traces(*options); }};
}

const cli::Registration compare_registration{compare_command};

}  // namespace
}  // namespace streams::scope
