/// @file
/// The contexts and their launches.
#include "kernels.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <cstdlib>
#include <memory>

#include "cuda_calls.hpp"
#include "host_memory.hpp"
#include "modules.hpp"

namespace streams::record::watch {
namespace {

struct Context {
  ContextName name;
  std::once_flag preparation;
  std::atomic<Collector*> collector{nullptr};  ///< Never deleted: its thread may outlive it.
  std::once_flag loading;
  SanitizerResult patches = SANITIZER_SUCCESS;  ///< What loading them gave.
};

struct Kernels {
  std::mutex mutex;  ///< For the map.
  std::map<CUcontext, std::shared_ptr<Context>> contexts;
  std::uint32_t contexts_made = 0;
  std::atomic<std::uint32_t> launches{0};
  std::atomic<int> prepared{0};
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

void on_module(const Sanitizer_ResourceModuleData& loaded) {
  const std::shared_ptr<Context> context = find_context(loaded.context);
  if (context == nullptr) return;
  std::call_once(context->loading, [&] {
    context->patches =
        sanitizerAddPatchesFromFile(beside_watcher("patches.fatbin").c_str(), loaded.context);
  });
  if (context->patches != SANITIZER_SUCCESS)
    return note_refusal("sanitizerAddPatchesFromFile gave error " +
                        std::to_string(context->patches));
  add_module(loaded);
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
    on_module(*static_cast<const Sanitizer_ResourceModuleData*>(data));
  } else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING) {
    remove_module(static_cast<const Sanitizer_ResourceModuleData*>(data)->module);
  }
}

void prepare_context(CUcontext handle) {
  const std::shared_ptr<Context> context = find_context(handle);
  if (context == nullptr) return;
  std::call_once(context->preparation, [&] {
    try {
      context->collector = new Collector(handle, beside_watcher("sweep.fatbin"));
    } catch (const std::exception& error) {
      return note_refusal(error.what());
    }
    if (immortal<Kernels>().prepared++ > 0) return;
    // Registered this late, it runs before the driver and the runtime shut down.
    static const pid_t process = getpid();
    std::atexit([] {
      if (getpid() == process) flush_kernels();
    });
  });
}

int prepared_contexts() { return immortal<Kernels>().prepared; }

std::uint32_t watch_launch(const Sanitizer_LaunchData& launch, Sanitizer_StreamHandle stream,
                           std::uintptr_t flags, LaunchGroup& group) {
  const std::uint32_t number = ++immortal<Kernels>().launches;
  Collector* const collector = collector_of(launch.context);
  const std::optional<std::uintptr_t> code_flags =
      collector != nullptr ? prepare_code(launch, stream, *collector) : std::nullopt;
  if (code_flags && group.ticket == 0) group.ticket = collector->take_ticket();
  const bool in_graph = (flags & in_graph_flag) != 0;
  flags |= in_graph ? has_volatile_flag : code_flags.value_or(0);
  const void* const data = collector != nullptr && group.ticket != 0
                               ? collector->data_for(group.ticket, flags)
                               : nullptr;
  const SanitizerResult result =
      sanitizerSetLaunchCallbackData(launch.hLaunch, launch.function, stream, data);
  if (!code_flags || data == nullptr || result != SANITIZER_SUCCESS) return number;
  // Two kernels that cannot be told apart both count as not seen.
  const auto [place, is_new] =
      group.numbers.emplace(in_graph ? launch.gridId % grid_count : 0, number);
  if (!is_new) place->second = 0;
  return number;
}

void follow(CUcontext context, LaunchGroup group, CUstream stream) {
  Collector* const collector = collector_of(context);
  if (collector != nullptr && group.ticket != 0) collector->follow(std::move(group), stream);
}

bool flush_kernels() {
  bool has_all = true;
  for (const auto& [handle, context] : all_contexts()) {
    if (Collector* const collector = context->collector) has_all = collector->flush() && has_all;
  }
  return has_all;
}

void close_contexts(CUcontext context, std::optional<CUdevice> device) {
  for (const auto& [handle, each] : all_contexts()) {
    if (device ? static_cast<CUdevice>(each->name.device) != *device : handle != context) continue;
    if (Collector* const collector = each->collector.exchange(nullptr)) collector->close();
    forget_host_blocks_of(handle);
  }
}

}  // namespace streams::record::watch
