/// @file
/// The contexts and their modules.
#include "kernels.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>  // PROBE
#include <memory>
#include <set>

#include "cuda_calls.hpp"
#include "host_memory.hpp"
#include "volatile_code.hpp"

namespace streams::record::watch {
namespace {

struct Context {
  ContextName name;
  std::once_flag preparation;
  std::atomic<Collector*> collector{nullptr};  ///< Never deleted: its thread may outlive it.
  std::atomic<SanitizerResult> patches{SANITIZER_ERROR_NOT_READY};  ///< What loading them gave.
};

struct Module {
  VolatileCode volatile_code;
  /// The kernels whose volatile code the table knows by the time that they run in a stream.
  std::set<std::pair<CUfunction, Sanitizer_StreamHandle>> announced;
};

struct Kernels {
  std::mutex patching;  ///< The Sanitizer API patches for one thread at a time.
  std::mutex mutex;     ///< For the maps.
  std::map<CUcontext, std::shared_ptr<Context>> contexts;
  std::map<CUmodule, Module> patched;
  std::uint32_t contexts_made = 0;
  std::atomic<std::uint32_t> launches{0};
  std::atomic<bool> has_prepared{false};
};

/// A file of the build that lies beside this library, which may have been loaded through a link.
std::string beside_watcher(const char* name) {
  Dl_info library{};
  std::string path(PATH_MAX, '\0');
  if (dladdr(reinterpret_cast<void*>(&beside_watcher), &library) == 0 ||
      realpath(library.dli_fname, path.data()) == nullptr) {
    return name;
  }
  return path.substr(0, path.rfind('/') + 1) + name;
}

std::shared_ptr<Context> find_context(CUcontext handle) {
  auto& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  const auto found = kernels.contexts.find(handle);
  return found == kernels.contexts.end() ? nullptr : found->second;
}

Collector* collector_of(CUcontext handle) {
  const std::shared_ptr<Context> context = find_context(handle);
  return context == nullptr ? nullptr : context->collector.load();
}

std::map<CUcontext, std::shared_ptr<Context>> all_contexts() {
  auto& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  return kernels.contexts;
}

void add_context(const Sanitizer_ResourceContextData& made) {
  auto& kernels = immortal<Kernels>();
  const std::lock_guard lock(kernels.mutex);
  std::shared_ptr<Context>& context = kernels.contexts[made.context] = std::make_shared<Context>();
  context->name = {++kernels.contexts_made, static_cast<std::uint32_t>(made.device)};
}

/// A module that cannot be patched is left out, and its kernels then count as not seen.
void patch(const Sanitizer_ResourceModuleData& loaded) {
  constexpr std::pair<Sanitizer_InstructionId, const char*> patches[] = {
      {SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "streams_on_access"},
      {SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "streams_on_copy_to_shared"},
      {SANITIZER_INSTRUCTION_CUDA_BARRIER, "streams_on_barrier"}};
  auto& kernels = immortal<Kernels>();
  const std::shared_ptr<Context> context = find_context(loaded.context);
  if (context == nullptr) return;
  const std::lock_guard one_at_a_time(kernels.patching);
  if (context->patches != SANITIZER_SUCCESS) {
    const SanitizerResult result = sanitizerAddPatchesFromFile(
        getenv("W_PATCHES") ? getenv("W_PATCHES") : beside_watcher("patches.fatbin").c_str(),
        loaded.context);
    PROBE("add patches %d", result);
    context->patches = result;
    if (result != SANITIZER_SUCCESS) return;
  }
  for (const auto& [instruction, function] : patches) {
    if (instruction == SANITIZER_INSTRUCTION_CUDA_BARRIER && getenv("W_NOBARRIER"))
      continue;  // PROBE
    const SanitizerResult r = sanitizerPatchInstructions(instruction, loaded.module, function);
    if (r != SANITIZER_SUCCESS) {
      PROBE("patch instr %d: %d", instruction, r);
      return;
    }
  }
  const SanitizerResult r = sanitizerPatchModule(loaded.module);
  PROBE("patch module %p size %zu: %d", loaded.module, loaded.cubinSize, r);
  if (r != SANITIZER_SUCCESS) return;
  Module module;
  if (loaded.pCubin != nullptr)
    module.volatile_code = find_volatile_code({loaded.pCubin, loaded.cubinSize});
  const std::lock_guard lock(kernels.mutex);
  kernels.patched[loaded.module] = std::move(module);
}

void announce(const std::vector<std::uint8_t>& marks, const Sanitizer_LaunchData& launch,
              Sanitizer_StreamHandle stream, const Collector& collector) {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  require(sanitizerGetFunctionPcAndSize(launch.module, launch.functionName, &start, &bytes),
          "sanitizerGetFunctionPcAndSize");
  PROBE("volatile %s pc %lx bytes %lu marks %zu", launch.functionName, start, bytes, marks.size());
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

/// @return the flags that its code calls for, or nothing if that is not patched.
std::optional<std::uintptr_t> prepare_code(const Sanitizer_LaunchData& launch,
                                           Sanitizer_StreamHandle stream,
                                           const Collector& collector) {
  auto& kernels = immortal<Kernels>();
  std::unique_lock lock(kernels.mutex);
  const auto module = kernels.patched.find(launch.module);
  if (module == kernels.patched.end()) return std::nullopt;
  const auto code = module->second.volatile_code.find(std::string_view(launch.functionName));
  if (code == module->second.volatile_code.end() || getenv("W_NOVOLATILE")) return 0;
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

}  // namespace

std::optional<ContextName> name_of(CUcontext context) {
  const std::shared_ptr<Context> found = find_context(context);
  return found == nullptr ? std::nullopt : std::optional(found->name);
}

void on_resource(Sanitizer_CallbackId id, const void* data) {
  if (id == SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_STARTING) {
    add_context(*static_cast<const Sanitizer_ResourceContextData*>(data));
  } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_CREATION_FINISHED) {
    const auto& made = *static_cast<const Sanitizer_ResourceContextData*>(data);
    if (find_context(made.context) == nullptr) add_context(made);
  } else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    close_contexts(static_cast<const Sanitizer_ResourceContextData*>(data)->context, {});
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
    patch(*static_cast<const Sanitizer_ResourceModuleData*>(data));
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
    auto& kernels = immortal<Kernels>();
    const std::lock_guard lock(kernels.mutex);
    kernels.patched.erase(static_cast<const Sanitizer_ResourceModuleData*>(data)->module);
  }
}

void prepare_context(CUcontext handle) {
  const std::shared_ptr<Context> context = find_context(handle);
  if (context == nullptr) return;
  std::call_once(context->preparation, [&] {
    try {
      context->collector = new Collector(handle, beside_watcher("sweep.fatbin"));
      PROBE("collector made");
    } catch (const std::exception& error) {
      return note_refusal(error.what());
    }
    if (immortal<Kernels>().has_prepared.exchange(true)) return;
    // Registered this late, it runs before the driver and the runtime shut down.
    static const pid_t process = getpid();
    std::atexit([] {
      if (getpid() == process) flush_kernels();
    });
  });
}

bool has_prepared_a_context() { return immortal<Kernels>().has_prepared; }

std::uint32_t watch_launch(const Sanitizer_LaunchData& launch, Sanitizer_StreamHandle stream,
                           std::uintptr_t flags, LaunchGroup& group) {
  const std::uint32_t number = ++immortal<Kernels>().launches;
  if (const char* n = getenv("W_UNPATCH")) {  // PROBE{
    static std::set<CUmodule> off;
    const OwnCalls own;
    const unsigned from = atoi(n), to = atoi(strchr(n, ',') + 1);
    if (number >= from && number < to && off.insert(launch.module).second)
      fprintf(stderr, "unpatch %d\n", sanitizerUnpatchModule(launch.module));
    if (number >= to && off.erase(launch.module)) patch({launch.context, launch.module});
  }  // PROBE}
  const std::shared_ptr<Context> context = find_context(launch.context);
  if (context != nullptr && context->patches != SANITIZER_SUCCESS)
    note_refusal("sanitizerAddPatchesFromFile gave error " + std::to_string(context->patches));
  Collector* const collector = context != nullptr ? context->collector.load() : nullptr;
  const std::optional<std::uintptr_t> code_flags =
      collector != nullptr ? prepare_code(launch, stream, *collector) : std::nullopt;
  const Ticket ticket = code_flags && !getenv("W_NOTICKET") ? collector->take_ticket() : 0;
  const void* const data = ticket != 0 ? collector->data_for(ticket, flags | *code_flags) : nullptr;
  const SanitizerResult result =
      getenv("W_FUNCDATA")
          ? sanitizerSetCallbackData(launch.function, data)
          : sanitizerSetLaunchCallbackData(launch.hLaunch, launch.function, stream, data);
  PROBE("launch %.60s number %u ticket %u data %p grid id %lu result %d", launch.functionName,
        number, ticket, data, launch.gridId, result);
  if (ticket != 0 && result == SANITIZER_SUCCESS) group.numbers[ticket] = number;
  return number;
}

void follow(CUcontext context, LaunchGroup group, CUstream stream) {
  Collector* const collector = collector_of(context);
  if (collector != nullptr && !group.numbers.empty()) collector->follow(std::move(group), stream);
}

void flush_kernels() {
  for (const auto& [handle, context] : all_contexts()) {
    if (Collector* const collector = context->collector) collector->flush();
  }
}

void close_contexts(CUcontext context, std::optional<CUdevice> device) {
  for (const auto& [handle, each] : all_contexts()) {
    if (device ? static_cast<CUdevice>(each->name.device) != *device : handle != context) continue;
    if (Collector* const collector = each->collector.exchange(nullptr)) collector->close();
    forget_host_blocks_of(handle);
  }
}

}  // namespace streams::record::watch
