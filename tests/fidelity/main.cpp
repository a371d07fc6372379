/// @file
/// Runs the lessons, the random programs and the computing kernels on the simulator, with the
/// profile of the card that the committed GPU results came from, and checks that both agree.
#include <fmt/format.h>

#include <cstdlib>

#include "cli/command.hpp"
#include "comparison.hpp"
#include "profile/profile.hpp"
#include "shipped_profile.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace streams::fidelity {
namespace {

namespace fs = std::filesystem;
using Parser = Results (*)(const std::string&);

struct Options {
  std::string results;
  std::string build;
  std::string page;
  std::string shipped;
  std::string kernels;
  std::vector<std::string> lessons;

  [[nodiscard]] fs::path profile() const { return fs::absolute(results) / "device.profile"; }
};

Results parse_from(const fs::path& origin, const std::string& text, Parser parse) {
  try {
    return parse(text);
  } catch (const std::exception& error) {
    throw support::Error(
        fmt::format("cannot read the results of {}: {}", origin.string(), error.what()));
  }
}

/// Runs `program` on the simulator as it ran on the GPU.
Comparison replay(const std::string& name, const fs::path& recorded, const fs::path& program,
                  Parser parse, const Options& options) {
  const Results gpu = parse_from(recorded, support::read_text(recorded), parse);
  // A lesson that was measured on its own has a profile from that time and that host.
  const fs::path beside = fs::absolute(recorded).replace_filename("device.profile");
  const fs::path machine = fs::exists(beside) ? beside : options.profile();
  const std::string card = profile::load(machine).description;
  if (gpu.simulated || !support::starts_with(card, gpu.device + ",")) {
    throw support::Error(fmt::format("{} is from {}, but the profile is of {}", recorded.string(),
                                     gpu.device, card));
  }
  support::Process process{{program}, support::Output::capture, {{"STREAMSCOPE_DEVICE", machine}}};
  process.arguments.insert(process.arguments.end(), gpu.arguments.begin(), gpu.arguments.end());
  const Results simulated = parse_from(program, support::run(process).output, parse);
  if (!simulated.simulated)
    throw support::Error(program.string() + " is not built for the simulator");
  return compare(name, gpu, simulated);
}

/// Holds the page's table after `<!-- marker -->` to `table`, and prints it with all that is wrong.
int report(const Options& options, bool rewrite_page, const std::string& marker,
           const std::string& table, std::vector<std::string> missed) {
  const std::string page = support::read_text(options.page);
  const std::string opening = "<!-- " + marker + " -->\n";
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find("<!-- end -->", start);
  if (end == std::string::npos) throw support::UsageError("the page has no place for the table");
  const std::string current = page.substr(0, start + opening.size()) + table + page.substr(end);
  if (rewrite_page) {
    support::write_file(options.page, current);
  } else if (current != page) {
    missed.push_back("the table in " + options.page + " is out of date; run `make fidelity`");
  }
  fmt::print("{}", table);
  for (const std::string& failure : missed) fmt::print("FAILED: {}\n", support::printable(failure));
  return missed.empty() ? 0 : 1;
}

void require_results(const Options& options) {
  if (!fs::exists(options.results)) {
    throw support::Unavailable(
        "there are no GPU results to compare with; `make results` records them on a GPU");
  }
}

int ship(const Options& options, bool rewrite) {
  require_results(options);
  const std::string text = shipped_profile(support::read_text(options.profile()));
  if (rewrite) support::write_file(options.shipped, text);
  if (support::read_text(options.shipped) == text) return 0;
  fmt::print("FAILED: the shipped profile is not the measured one; run `make ship-profile`\n");
  return 1;
}

std::string measured_card(const Options& options) {
  require_results(options);
  const profile::Profile card = profile::load(options.profile());
  if (card.source != profile::Source::Measured)
    throw support::Error("the profile was not measured on a GPU");
  return card.description;
}

int check_kernels(const Options& options, bool rewrite_page) {
  const std::string card = measured_card(options);
  const std::string program = "kernels_" + options.kernels;
  const Comparison kernels =
      replay(options.kernels, fs::path(options.results) / (program + ".json"),
             fs::path(options.build) / "test-bin" / program, parse_kernels, options);
  return report(options, rewrite_page, "fidelity: " + options.kernels,
                to_kernel_table(card, kernels), kernel_failures(kernels));
}

int check(const Options& options, bool rewrite_page) {
  const std::string card = measured_card(options);
  const fs::path results = options.results;
  const fs::path build = options.build;
  std::vector<Comparison> lessons;
  lessons.reserve(options.lessons.size());
  for (const std::string& name : options.lessons) {
    lessons.push_back(
        replay(name, results / name / "results.json", build / "bin" / name, parse_lesson, options));
  }
  const Comparison random =
      replay("random programs", results / "random_streams.json", build / "test-bin/random_streams",
             parse_random_programs, options);

  return report(options, rewrite_page, "fidelity", to_table(card, lessons, random),
                failures(lessons, random));
}

}  // namespace
}  // namespace streams::fidelity

int main(int argc, char** argv) {
  namespace cli = streams::cli;
  streams::fidelity::Options options;
  const std::vector<cli::Parameter> parameters{
      cli::positional("RESULTS", &options.results, "the folder of GPU results"),
      cli::positional("BUILD", &options.build, "the simulator's build folder"),
      cli::positional("PAGE", &options.page, "the page that shows the table"),
      cli::after_dashes("LESSON...", options.lessons, "the lessons to compare")};
  std::vector<cli::Parameter> kernels = parameters;
  kernels.back() = cli::positional("SET", &options.kernels, "held_out or tuning");
  const std::vector<cli::Parameter> files{
      parameters.front(), cli::positional("PROFILE", &options.shipped, "the shipped profile")};
  return cli::run({"fidelity",
                   "Holds the simulator to a GPU's results.",
                   {{"check", "check the bounds and the page", parameters,
                     [&] { return check(options, false); }},
                    {"update", "check the bounds and rewrite the page", parameters,
                     [&] { return check(options, true); }},
                    {"check-kernels", "check a set of computing kernels, and its table", kernels,
                     [&] { return check_kernels(options, false); }},
                    {"update-kernels", "check the set and rewrite its table", kernels,
                     [&] { return check_kernels(options, true); }},
                    {"check-shipped", "check that the shipped profile is the measured one", files,
                     [&] { return ship(options, false); }},
                    {"ship", "make the measured profile the shipped one", files,
                     [&] { return ship(options, true); }}}},
                  argc, argv);
}
