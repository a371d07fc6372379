/// @file
/// Checks that recording can work, starts the program, and gathers its journals.
#include "record/session.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "record/convert.hpp"
#include "record/source_lines.hpp"
#include "shared_events.hpp"
#include "sights.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace streams::record {
namespace {

/// The driver says nothing about a library that it cannot load, so this tries first. Loading
/// starts neither CUDA nor CUPTI.
std::optional<std::string> why_not_loadable(const std::string& library) {
  if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) return std::nullopt;
  return dlerror();
}

std::filesystem::path usable_watcher() {
  auto watcher = support::install_root() / "lib/streamscope/watch" / STREAMS_RECORDER_FILE;
  if (!std::filesystem::exists(watcher)) {
    throw support::Unavailable(
        "this streamscope cannot watch for races on a GPU: on x86-64, install the toolkit's "
        "Sanitizer API (cuda-sanitizer-api), then run `make clean` and build again");
  }
  if (const auto reason = why_not_loadable(watcher)) {
    throw support::Unavailable("the Sanitizer API cannot be loaded (" + *reason +
                               "); add the toolkit's compute-sanitizer folder to LD_LIBRARY_PATH");
  }
  return watcher;
}

/// The watcher stands in for some of the C library's functions. `LD_PRELOAD` cannot hold a path
/// with a space, so it gets a link in `folder`.
void preload(const std::string& library, const std::filesystem::path& folder,
             support::Process& program) {
  const auto link = std::filesystem::absolute(folder / STREAMS_RECORDER_FILE);
  std::filesystem::create_symlink(library, link);
  const char* const others = std::getenv("LD_PRELOAD");
  program.environment["LD_PRELOAD"] =
      (others != nullptr ? others + std::string(":") : "") + link.string();
}

std::string usable_recorder(const Options& options) {
  if (const auto reason = why_not_loadable("libcuda.so.1")) {
    throw support::Unavailable("no NVIDIA driver was found (" + *reason +
                               "); without a GPU, use `streamscope sim FILE.cu`");
  }
  auto recorder = support::install_root() / "lib/streamscope" / STREAMS_RECORDER_FILE;
  if (!std::filesystem::exists(recorder)) {
    throw support::Unavailable(
        "this streamscope was built without its recorder: install CUDA 12.4 or later with CUPTI, "
        "then run `make clean` and build again");
  }
  if (options.watch) {
    recorder = usable_watcher();
  } else if (const auto reason = why_not_loadable(recorder)) {
    throw support::Unavailable("CUPTI cannot be loaded (" + *reason +
                               "); add its folder, usually the toolkit's extras/CUPTI/lib64, to "
                               "LD_LIBRARY_PATH");
  }
  const char* const other = std::getenv("CUDA_INJECTION64_PATH");
  if (other != nullptr && *other != 0) {
    throw support::Unavailable("another profiler is attached (CUDA_INJECTION64_PATH is " +
                               std::string(other) + "), and CUDA takes one at a time");
  }
  return recorder;
}

std::optional<std::string> failure_of(const Journal& journal) {
  const std::string process = "process " + std::to_string(journal.pid) + " was not recorded: ";
  if (journal.find(Notice::OtherProfiler) != nullptr) {
    return process +
           "another profiler or debugger (Nsight, cuda-gdb, compute-sanitizer) "
           "is attached, and CUPTI takes one at a time";
  }
  if (const auto* const refusal = journal.find(Notice::CannotStart)) {
    const bool is_denied = refusal->tail.find("INSUFFICIENT_PRIVILEGES") != std::string_view::npos;
    return process + "CUPTI did not start (" + std::string(refusal->tail) + "); " +
           (is_denied
                ? "the driver lets only administrators profile: run as root, give a container "
                  "--cap-add=SYS_ADMIN, or load the driver with "
                  "NVreg_RestrictProfilingToAdminUsers=0"
                : "is the driver as new as the toolkit, and is there a GPU?");
  }
  return std::nullopt;
}

void gather(const std::filesystem::path& folder, Recording& recording) {
  std::vector<trace::Trace> parts;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string bytes = support::read_file(file.path());
    Journal journal = parse_journal(bytes);
    require_watchable(journal);
    if (auto failure = failure_of(journal)) {
      recording.failures.push_back(std::move(*failure));
    } else if (!journal.calls.empty()) {
      parts.push_back(to_trace(std::move(journal)));
    }
  }
  if (parts.empty()) return;
  std::sort(parts.begin(), parts.end(), [](const trace::Trace& a, const trace::Trace& b) {
    return a.calls.front().time.start < b.calls.front().time.start;
  });
  trace::Trace& whole = recording.trace.emplace(std::move(parts.front()));
  for (std::size_t i = 1; i < parts.size(); ++i) trace::append(whole, std::move(parts[i]));
  for (const std::string& failure : recording.failures) {
    whole.gaps.push_back({trace::GapKind::DroppedRecords, failure});
  }
  bind_shared_events(whole);
  trace::start_at_zero(whole);
  resolve_sites(whole);
}

}  // namespace

Recording record_program(support::Process program, const Options& options) {
  const std::string recorder = usable_recorder(options);
  const support::TemporaryFolder journals;
  program.environment["CUDA_INJECTION64_PATH"] = recorder;
  program.environment["NVTX_INJECTION64_PATH"] = recorder;
  program.environment[folder_variable] = std::filesystem::absolute(journals.path());
  if (options.passive) program.environment[passive_variable] = "1";
  std::optional<support::TemporaryFolder> links;
  if (options.watch) preload(recorder, links.emplace().path(), program);

  Recording recording{support::run(program), {}, {}};
  gather(journals.path(), recording);
  return recording;
}

}  // namespace streams::record
