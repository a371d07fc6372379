/// @file
/// The table of modules.
#include "modules.hpp"

#include <algorithm>
#include <set>

#include "cuda_calls.hpp"
#include "volatile_code.hpp"

namespace streams::record::watch {
namespace {

struct Module {
  bool is_patched = false;
  VolatileCode volatile_code;
  /// The kernels whose volatile code the table knows by the time that they run in a stream.
  std::set<std::pair<CUfunction, Sanitizer_StreamHandle>> announced;
};

struct Modules {
  std::mutex patching;  ///< The Sanitizer API patches for one thread at a time.
  bool wants_patches = true;
  std::mutex mutex;  ///< For the map. Never held during a call of the driver.
  std::map<CUmodule, Module> by_handle;
};

bool patch(CUmodule module) {
  constexpr std::pair<Sanitizer_InstructionId, const char*> patches[] = {
      {SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "streams_on_access"},
      {SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "streams_on_copy_to_shared"},
      {SANITIZER_INSTRUCTION_CUDA_BARRIER, "streams_on_barrier"}};
  for (const auto& [instruction, function] : patches) {
    if (sanitizerPatchInstructions(instruction, module, function) != SANITIZER_SUCCESS)
      return false;
  }
  return sanitizerPatchModule(module) == SANITIZER_SUCCESS;
}

void announce(const std::vector<std::uint8_t>& marks, const Sanitizer_LaunchData& launch,
              Sanitizer_StreamHandle stream, const Collector& collector) {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  require(sanitizerGetFunctionPcAndSize(launch.module, launch.functionName, &start, &bytes),
          "sanitizerGetFunctionPcAndSize");
  for (std::size_t done = 0; done < marks.size();) {
    const std::size_t place = ((start / instruction_bytes) + done) % code_places;
    const std::size_t count = std::min(marks.size() - done, code_places - place);
    require(
        sanitizerMemcpyHostToDeviceAsync(collector.volatile_code() + place,
                                         const_cast<std::uint8_t*>(&marks[done]), count, stream),
        "sanitizerMemcpyHostToDeviceAsync");
    done += count;
  }
}

}  // namespace

void add_module(const Sanitizer_ResourceModuleData& loaded) {
  auto& modules = immortal<Modules>();
  Module module;
  if (loaded.pCubin != nullptr)
    module.volatile_code = find_volatile_code({loaded.pCubin, loaded.cubinSize});
  const std::lock_guard one_at_a_time(modules.patching);
  module.is_patched = modules.wants_patches && patch(loaded.module);
  const std::lock_guard lock(modules.mutex);
  modules.by_handle[loaded.module] = std::move(module);
}

void remove_module(CUmodule module) {
  auto& modules = immortal<Modules>();
  const std::lock_guard one_at_a_time(modules.patching);
  const std::lock_guard lock(modules.mutex);
  modules.by_handle.erase(module);
}

void switch_patches(bool on) {
  auto& modules = immortal<Modules>();
  const OwnCalls own;
  const std::lock_guard one_at_a_time(modules.patching);
  modules.wants_patches = on;
  for (auto& [handle, module] : modules.by_handle) {
    if (module.is_patched == on) continue;
    const bool is_patched =
        on ? patch(handle) : sanitizerUnpatchModule(handle) != SANITIZER_SUCCESS;
    const std::lock_guard lock(modules.mutex);
    module.is_patched = is_patched;
    module.announced.clear();
  }
}

std::optional<std::uintptr_t> prepare_code(const Sanitizer_LaunchData& launch,
                                           Sanitizer_StreamHandle stream,
                                           const Collector& collector) {
  auto& modules = immortal<Modules>();
  std::unique_lock lock(modules.mutex);
  const auto module = modules.by_handle.find(launch.module);
  if (module == modules.by_handle.end() || !module->second.is_patched) return std::nullopt;
  const auto code = module->second.volatile_code.find(std::string_view(launch.functionName));
  if (code == module->second.volatile_code.end()) return 0;
  const bool is_new = module->second.announced.emplace(launch.function, stream).second;
  lock.unlock();
  const OwnCalls own;
  try {
    if (is_new) announce(code->second, launch, stream, collector);
  } catch (const std::exception& error) {
    note_missed(std::string("a kernel's volatile accesses count as plain ones: ") + error.what());
  }
  return has_volatile_flag;
}

}  // namespace streams::record::watch
