/// @file
/// The table of kernels' parameter layouts.
#include "kernel_arguments.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "driver.hpp"
#include "journal_writer.hpp"

namespace streams::record {
namespace {

struct Layout {
  KernelId id{};
  std::vector<Parameter> parameters;
};

struct LayoutTable {
  std::mutex mutex;
  std::deque<Layout> layouts;  ///< Only grows, so that a reference outlives the lock.
  std::unordered_map<CUfunction, const Layout*> by_handle;
  std::atomic<std::uint64_t> generation{1};  ///< Goes up whenever handles lose their meaning.
};

/// The driver answers for each index in turn, and refuses the one past the last.
template <typename Ask, typename Kernel>
std::vector<Parameter> ask_parameters(Ask ask, Kernel kernel) {
  std::vector<Parameter> parameters;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  while (ask(kernel, parameters.size(), &offset, &bytes) == CUDA_SUCCESS) {
    parameters.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes)});
  }
  return parameters;
}

const Layout& layout_of(const Driver& cuda, CUfunction function) {
  auto& table = immortal<LayoutTable>();
  {
    const std::lock_guard lock(table.mutex);
    if (const auto known = table.by_handle.find(function); known != table.by_handle.end()) {
      return *known->second;
    }
  }
  // No lock is held across a driver call. The runtime launches CUkernel handles, which
  // cuFuncGetParamInfo refuses.
  std::vector<Parameter> parameters = ask_parameters(cuda.function_parameter, function);
  if (parameters.empty()) {
    parameters = ask_parameters(cuda.kernel_parameter, reinterpret_cast<CUkernel>(function));
  }
  const std::lock_guard lock(table.mutex);
  const auto id = static_cast<KernelId>(table.layouts.size() + 1);
  const Layout& layout = table.layouts.emplace_back(Layout{id, std::move(parameters)});
  table.by_handle[function] = &layout;
  append(KernelEntry{id}, bytes_of(layout.parameters));
  return layout;
}

/// Spares a thread the table's lock for the kernels that it has launched lately.
const Layout& recent_layout_of(const Driver& cuda, CUfunction function) {
  struct Recent {
    CUfunction function;
    const Layout* layout;
    std::uint64_t generation;
  };
  constexpr std::size_t places = 31;  // A prime, since handles are aligned addresses.
  static thread_local std::array<Recent, places> recents{};
  Recent& recent = recents[handle_of(function) % places];
  const std::uint64_t generation = immortal<LayoutTable>().generation;
  if (recent.function != function || recent.generation != generation) {
    recent = {function, &layout_of(cuda, function), generation};
  }
  return *recent.layout;
}

/// `extra` is a list of keys and values that may name a ready-made block of arguments.
std::string_view packed_arguments(void** extra) {
  const char* start = nullptr;
  std::size_t bytes = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) start = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) bytes = *static_cast<std::size_t*>(extra[1]);
  }
  return start == nullptr ? std::string_view() : std::string_view(start, bytes);
}

}  // namespace

KernelId copy_arguments(CUfunction function, void** arguments, void** extra, std::string& block) {
  const Driver* const cuda = driver();
  if (cuda == nullptr) return {};
  const Layout& layout = recent_layout_of(*cuda, function);
  if (arguments == nullptr) {
    block.append(packed_arguments(extra));
    return layout.id;
  }
  const std::size_t start = block.size();
  for (std::size_t i = 0; i < layout.parameters.size(); ++i) {
    const Parameter& parameter = layout.parameters[i];
    block.resize(std::max(block.size(), start + parameter.offset + parameter.bytes));
    std::memcpy(&block[start + parameter.offset], arguments[i], parameter.bytes);
  }
  return layout.id;
}

void forget_kernels() {
  auto& table = immortal<LayoutTable>();
  const std::lock_guard lock(table.mutex);
  table.by_handle.clear();
  ++table.generation;
}

}  // namespace streams::record
