/// @file
/// `streamscope sim`: compiles a CUDA program for the simulator, runs it, then explains it.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "profile/profile.hpp"
#include "record/source_lines.hpp"
#include "report.hpp"
#include "simcc/build.hpp"
#include "support/files.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "watched_program.hpp"

namespace streams::scope {
namespace {

struct SimOptions {
  std::string output;
  std::string device;
  std::string devices;
  std::string seed;
  bool quiet = false;
  std::vector<std::string> build;
  std::vector<std::string> arguments;
};

/// The program lies outside the installation, so it cannot find a shipped profile by its name.
profile::Profile chosen_profile(std::string device) {
  const char* const inherited = std::getenv("STREAMSCOPE_DEVICE");
  if (device.empty() && inherited != nullptr) device = inherited;
  return device.empty() ? profile::reference() : profile::load(device);
}

void set_device_count(profile::Profile& machine, const std::string& text) {
  constexpr std::uint64_t most = 8;
  const std::uint64_t count = support::whole_number(text).value_or(0);
  if (count < 1 || count > most) {
    throw support::UsageError(fmt::format("--devices must be from 1 to {}, not '{}'", most, text));
  }
  machine.device.count = static_cast<decltype(machine.device.count)>(count);
}

/// Whether `file` is a program already. One that was built for a GPU is refused.
bool is_built_program(const std::filesystem::path& file) {
  std::error_code ignored;
  const bool may_be = std::filesystem::is_regular_file(file, ignored) &&
                      access(file.c_str(), X_OK) == 0 && file.extension() != ".o" &&
                      file.filename().string().find(".so") == std::string::npos;
  if (!may_be) return false;
  const std::string bytes = support::read_file(file);
  if (!support::starts_with(bytes, "\177ELF")) return false;
  if (bytes.find("streams_sim_memcpy") != std::string::npos) return true;
  throw support::UsageError(fmt::format(
      "{} was not built for the simulator; name its source files, or configure its project with "
      "cmake --toolchain {}",
      file.string(), (support::install_root() / "lib/streamscope/toolchain.cmake").string()));
}

int run_simulated(const SimOptions& options) {
  if (options.build.empty()) throw support::UsageError("name a file: streamscope sim FILE.cu");
  const bool is_built = is_built_program(options.build.front());
  if (is_built && options.build.size() > 1) {
    throw support::UsageError(options.build.front() +
                              " is built already; put its arguments after --");
  }
  simcc::Options build = simcc::parse_options(options.build);
  if (build.product != simcc::Product::Program) {
    throw support::UsageError("to compile only, use streamscope-simcc");
  }
  if (!options.seed.empty() && !support::whole_number(options.seed)) {
    throw support::UsageError("--seed must be a whole number below 2^64, not '" + options.seed +
                              "'");
  }
  if (!options.output.empty()) require_replaceable(options.output, support::FileKind::Trace);
  profile::Profile machine = chosen_profile(options.device);
  if (!options.devices.empty()) set_device_count(machine, options.devices);

  const support::TemporaryFolder folder;
  const std::string parts = (folder.path() / "trace.json").string();
  // It is named after its source, since programs print their name.
  build.output =
      (folder.path() / "bin" / std::filesystem::path(build.inputs.front()).stem()).string();
  std::filesystem::create_directory(folder.path() / "bin");

  support::Process program{
      {is_built ? std::filesystem::absolute(build.inputs.front()).string() : build.output}};
  program.arguments.insert(program.arguments.end(), options.arguments.begin(),
                           options.arguments.end());
  const std::string profile_file = (folder.path() / "device.profile").string();
  support::write_file(profile_file, profile::to_text(machine));
  program.environment = {{"STREAMSCOPE_TRACE", parts}, {"STREAMSCOPE_DEVICE", profile_file}};
  if (!options.seed.empty()) program.environment["STREAMSCOPE_SEED"] = options.seed;
  program.outlive_interrupt = true;

  if (!is_built) {
    const simcc::BuildResult built = simcc::build(build);
    fmt::print(stderr, "{}", built.messages);
    if (!built.succeeded) return 1;
  }

  const support::ProcessResult result = support::run(program);
  std::optional<trace::Trace> simulated = trace::merge_parts(parts);
  if (simulated) record::resolve_sites(*simulated);
  keep_trace(options.output, simulated, {true, machine.name, true, true, true});
  tell_of_signal(result, simulated.has_value());
  if (!simulated) tell("the program made no CUDA call, so there is nothing to explain");
  if (simulated && !options.quiet) report(*simulated);
  return result.status;
}

cli::Command sim_command() {
  const auto options = std::make_shared<SimOptions>();
  return {"sim",
          "compile a CUDA file and run it on the simulator, then explain it",
          {cli::option("-o,--output", "TRACE", &options->output, "keep the trace in this file"),
           cli::option("--device", "NAME", &options->device, "a device profile's name or path"),
           cli::option("--devices", "N", &options->devices, "how many such devices, from 1 to 8"),
           cli::option("--seed", "N", &options->seed, "try another legal order of the work"),
           cli::flag("-q,--quiet", options->quiet, "do not print the explanation"),
           cli::leftovers("FILE.cu [NVCC FLAGS]", options->build,
                          "what to compile, and how; or a program built for the simulator"),
           cli::after_dashes("ARGS...", options->arguments, "the program's arguments")},
          [options] { return run_simulated(*options); }};
}

const cli::Registration sim_registration{sim_command};

}  // namespace
}  // namespace streams::scope
