/// @file
/// The code that the playground exports gives, on the simulator, what the playground showed.
#include <gmock/gmock.h>

#include <set>

#include "analyze/print.hpp"
#include "playground/run.hpp"
#include "random_program.hpp"
#include "support/process.hpp"
#include "trace/reader.hpp"

namespace streams::playground {
namespace {

trace::Trace simulate(const Program& program, const Source& source) {
  const support::TemporaryFolder folder;
  const std::string file = (folder.path() / source_name).string();
  const std::string path = (folder.path() / "trace.json").string();
  support::write_file(file, source.text);
  const support::ProcessResult result =
      support::run({{(support::install_root() / "bin/streamscope").string(), "sim", "--quiet",
                     "--device", program.card().name, "-o", path, file},
                    support::Output::capture_merged});
  EXPECT_TRUE(result.succeeded()) << result.output;
  return trace::read_trace(path);
}

/// Each with its severity and its steps, and an error with the reader's lines that it names.
std::vector<std::string> findings_of(const trace::Trace& trace, const analyze::Report& report,
                                     const Source& source) {
  std::vector<std::string> all;
  for (const analyze::Finding& finding : report.findings) {
    std::string& text = all.emplace_back(name(finding.severity));
    text.append(" ").append(name(finding.id));
    for (const analyze::FindingId step : finding.costed_with)
      text.append(" then ").append(name(step));
    if (finding.severity != analyze::Severity::Error) continue;
    std::set<std::uint32_t> lines;
    for (const trace::SiteId site : sites_of(trace, finding)) lines.insert(trace[site].line);
    for (const std::uint32_t line : lines) {
      if (line > source.job_line && line < source.job_end_line) text += " " + std::to_string(line);
    }
  }
  return all;
}

void expect_agreement(unsigned first, unsigned end) {
  double worst = 0;
  for (unsigned seed = first; seed < end; ++seed) {
    const Program program = random_program(seed);
    const Source source = to_source(program);
    const trace::Trace shown = run(program, source).trace;
    const trace::Trace simulated = simulate(program, source);
    const analyze::Report said = analyze::explain(shown);
    const analyze::Report found = analyze::explain(simulated);
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << "\n"
                 << text_of(program) << to_text(shown, said) << to_text(simulated, found));
    EXPECT_THAT(findings_of(shown, said, source),
                testing::UnorderedElementsAreArray(findings_of(simulated, found, source)));
    const auto span = static_cast<double>(found.summary.span.count());
    const double error =
        std::abs(static_cast<double>(said.summary.span.count()) - span) / std::max(span, 1.0);
    EXPECT_LE(error, 0.01);
    worst = std::max(worst, error);
  }
  std::printf("The spans differ by %.3f%% at most.\n", 100 * worst);
}

constexpr unsigned quick_states = 26;

TEST(ExportedCode, AgreesWithThePlayground) { expect_agreement(0, quick_states); }
TEST(SlowExportedCode, AgreesWithThePlayground) { expect_agreement(quick_states, 200); }

}  // namespace
}  // namespace streams::playground
