/// @file
/// The program's kernels and device variables, and the way from `<<<...>>>` to the runtime.

#include "kernels.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <map>
#include <string>

namespace streams::sim {
namespace {

// These are filled before main() and read after it, so they are made on demand and never destroyed.
std::map<const void*, Kernel>& kernels_by_address() {
  static auto& kernels = *new std::map<const void*, Kernel>;
  return kernels;
}

// Every thread's `thread_local` variables lie at the same distances from each other.
std::map<std::intptr_t, std::size_t>& shared_bytes_by_offset() {
  static auto& variables = *new std::map<std::intptr_t, std::size_t>;
  return variables;
}

std::intptr_t offset_in_thread(std::uintptr_t address) {
  return static_cast<std::intptr_t>(address - reinterpret_cast<std::uintptr_t>(&thread_index));
}

std::string name_of(const KernelCode& code) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(code.scope->name(), nullptr, nullptr, nullptr), std::free);
  const std::string scope = demangled ? demangled.get() : code.scope->name();
  return scope.substr(0, scope.rfind("::"));
}

STREAMS_SIM_THREAD_LOCAL Configuration* innermost_configuration = nullptr;

}  // namespace

const Kernel* find_kernel(const void* function) {
  const auto found = kernels_by_address().find(function);
  if (found == kernels_by_address().end()) return nullptr;
  Kernel& kernel = found->second;
  if (kernel.name.empty()) kernel.name = name_of(*kernel.code);
  kernel.static_shared_bytes = *kernel.code->static_shared_bytes;
  return &kernel;
}

KernelArguments::KernelArguments(const KernelCode& code, const void* const* arguments) {
  const auto units_for = [](std::size_t bytes) {
    return (bytes + sizeof(Unit) - 1) / sizeof(Unit);
  };
  std::size_t units = 0;
  for (const std::size_t* bytes = code.parameter_bytes; *bytes != 0; ++bytes) {
    units += units_for(*bytes);
  }
  storage_.resize(units);
  Unit* next = storage_.data();
  for (std::size_t i = 0; code.parameter_bytes[i] != 0; ++i) {
    pointers_.push_back(std::memcpy(next, arguments[i], code.parameter_bytes[i]));
    next += units_for(code.parameter_bytes[i]);
  }
}

std::shared_ptr<const KernelArguments> copy_arguments(const Kernel& kernel,
                                                      void* const* arguments) {
  if (arguments == nullptr && kernel.code->parameter_bytes[0] != 0) return nullptr;
  return std::make_shared<const KernelArguments>(*kernel.code, arguments);
}

void* const* argument_pointers(const KernelArguments& arguments) { return arguments.pointers(); }

void executor::fill_static_shared(int byte) {
  const auto origin = reinterpret_cast<std::uintptr_t>(&thread_index);
  for (const auto& [offset, bytes] : shared_bytes_by_offset()) {
    std::memset(reinterpret_cast<void*>(origin + offset), byte, bytes);
  }
}

std::optional<executor::Region> executor::static_shared_around(std::uintptr_t address) {
  const std::intptr_t offset = offset_in_thread(address);
  auto next = shared_bytes_by_offset().upper_bound(offset);
  if (next == shared_bytes_by_offset().begin()) return std::nullopt;
  const auto [start, bytes] = *--next;
  const std::uintptr_t begin = address - static_cast<std::uintptr_t>(offset - start);
  if (address - begin >= bytes) return std::nullopt;
  return Region{begin, begin + bytes, Space::Shared};
}

}  // namespace streams::sim

namespace streams_sim {

using namespace streams::sim;

bool register_kernel(const KernelCode& code) noexcept {
  kernels_by_address().try_emplace(code.address(),
                                   Kernel{code.address(), {}, 0, code.launch_bound, &code});
  return true;
}

cudaError_t launch_by_address(const void* kernel, dim3 grid, dim3 block, void** arguments,
                              size_t shared_bytes, cudaStream_t stream, const char* file,
                              unsigned line, bool is_cooperative) {
  Launch request{find_kernel(kernel), grid, block, shared_bytes, stream, nullptr, file, line};
  request.is_cooperative = is_cooperative;
  if (request.kernel != nullptr) request.arguments = copy_arguments(*request.kernel, arguments);
  return streams::sim::launch(std::move(request));
}

Configuration::Configuration(const char* file, unsigned line, dim3 grid, dim3 block,
                             size_t shared_bytes, cudaStream_t stream) noexcept
    : file_(file),
      line_(line),
      grid_(grid),
      block_(block),
      shared_bytes_(shared_bytes),
      stream_(stream),
      outer_(innermost_configuration),
      exceptions_(std::uncaught_exceptions()) {
  innermost_configuration = this;
}

Configuration::~Configuration() {
  innermost_configuration = outer_;
  if (is_used_ || std::uncaught_exceptions() != exceptions_) return;
  std::fprintf(stderr, "%s:%u: error: what is launched here is not a __global__ function\n", file_,
               line_);
  launch_by_address(nullptr, grid_, block_, nullptr, shared_bytes_, stream_, file_, line_);
}

void Configuration::launch(const KernelCode& code, const void* const* arguments) {
  Configuration* const own = innermost_configuration;
  if (own == nullptr || own->is_used_) {
    std::fprintf(stderr, "error: the kernel %s was called without <<<...>>>\n",
                 name_of(code).c_str());
    std::exit(EXIT_FAILURE);
  }
  own->is_used_ = true;
  register_kernel(code);  // a static constructor may launch before the kernel's own has run
  launch_by_address(code.address(), own->grid_, own->block_, const_cast<void**>(arguments),
                    own->shared_bytes_, own->stream_, own->file_, own->line_);
}

bool declare_variable(const volatile void* address, size_t bytes) noexcept {
  const executor::Muted muted(*executor::current_sites);
  executor::watch_variable({reinterpret_cast<std::uintptr_t>(address), bytes});
  return declare_symbol(address, bytes) != nullptr;
}

bool declare_shared(const volatile void* address, size_t bytes, size_t* kernel_total) noexcept {
  if (kernel_total != nullptr) *kernel_total += bytes;
  shared_bytes_by_offset()[offset_in_thread(reinterpret_cast<std::uintptr_t>(address))] = bytes;
  return true;
}

}  // namespace streams_sim
