/// @file
/// Where the CUDA driver enters the recorder: it loads the library that `CUDA_INJECTION64_PATH`
/// names while it initialises, in every process that inherits the variable.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string>

#include "activities.hpp"
#include "callbacks.hpp"
#include "driver.hpp"
#include "flusher.hpp"
#include "journal_writer.hpp"
#include "pytorch.hpp"

namespace streams::record {
namespace {

void describe_process() {
  constexpr std::size_t longest_command = 4096;
  std::string command(longest_command, '\0');
  std::FILE* const file = std::fopen("/proc/self/cmdline", "re");
  command.resize(file == nullptr ? 0 : std::fread(command.data(), 1, command.size(), file));
  if (file != nullptr) std::fclose(file);
  if (!command.empty()) command.pop_back();
  std::replace(command.begin(), command.end(), '\0', ' ');

  ProcessEntry process;
  if (const char* const connections = std::getenv("CUDA_DEVICE_MAX_CONNECTIONS")) {
    constexpr int decimal = 10;
    process.connections = static_cast<std::uint32_t>(std::strtoul(connections, nullptr, decimal));
  }
  append(process, command);
}

void start_recording() {
  if (!open_journal()) return;
  describe_process();

  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = subscribe(subscriber);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    append(NoticeEntry{Notice::OtherProfiler});
    return;
  }
  if (result == CUPTI_SUCCESS) result = enable_activities();
  if (result == CUPTI_SUCCESS) result = enable_callbacks(subscriber);
  if (result != CUPTI_SUCCESS) {
    append(NoticeEntry{Notice::CannotStart}, describe(result));
    return;
  }
  start_flushing();
  attach_to_pytorch();
}

}  // namespace
}  // namespace streams::record

/// Starts recording. Always reports success: the program is to run even if it cannot be recorded,
/// and the journal tells `streamscope run` why.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace streams::record;
  static std::once_flag once;
  try {
    std::call_once(once, start_recording);
  } catch (const std::exception& error) {
    append(NoticeEntry{Notice::CannotStart}, error.what());
  }
  return 1;
}
