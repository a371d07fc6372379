/// @file
/// A stand-in for the CUDA driver and CUPTI, built from the toolkit's own headers, with which the
/// recorder's real library runs on a machine that has no GPU. Work takes a set time and does
/// nothing.
#pragma once

#include <cupti.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cupti_versions.hpp"

/// A kernel. Its address is the `CUfunction`.
struct CUfunc_st {
  const char* symbol;
  std::vector<std::size_t> parameter_bytes;
  std::uint64_t nanoseconds = 100'000;
  bool from_runtime = true;  ///< A `CUkernel`, which `cuFuncGetParamInfo` refuses.
  bool loaded = true;        ///< Otherwise its first launch loads it.
  int questions = 0;         ///< How often the driver was asked for its first parameter.
};

/// A graph's node.
struct CUgraphNode_st {
  CUgraphNodeType type;
  std::uint64_t id = 0;
  std::vector<CUgraphNode> dependencies;
  CUfunction kernel = nullptr;
  std::vector<std::string> arguments;
  std::vector<void*> argument_pointers;
  CUDA_MEMCPY3D copy{};     // NOLINT(bugprone-invalid-enum-default-initialization)
  CUgraph child = nullptr;  ///< Also a conditional node's body, which runs `rounds` times.
  int rounds = 1;
  CUevent event = nullptr;
  CUdeviceptr block = 0;
};

/// A graph.
struct CUgraph_st {
  std::vector<CUgraphNode> nodes;
  std::uint64_t number = 0;
};

extern "C" {
/// What a program built with `--default-stream per-thread` calls.
CUresult cuLaunchKernel_ptsz(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                             unsigned, CUstream, void**, void**);
}

namespace mock {

/// The driver's side of its private interface to CUPTI, which fills this in.
struct Tools {
  void (*callback)(CUpti_CallbackDomain, CUpti_CallbackId, const void* data) = nullptr;
  /// Hands over an activity record, which is complete once the clock has passed `done`.
  void (*activity)(const void* record, std::size_t bytes, std::uint64_t done) = nullptr;
  std::uint64_t (*clock)() = nullptr;
  std::size_t records_to_drop = 0;
  bool announces_clones = true;
};

/// This process's.
Tools& tools();

/// The time in nanoseconds: CUPTI's default clock, unless a tool registered another.
std::uint64_t now();

/// Calls `body` between the entry and exit callbacks. A call inside another shares its correlation.
CUresult traced(CUpti_CallbackDomain domain, CUpti_CallbackId id, void* parameters,
                const std::function<CUresult()>& body);

/// The correlation of the call that this thread is in.
std::uint32_t correlation();

/// A context's handle is its device's ordinal, plus one, plus a multiple of this.
inline constexpr std::uintptr_t context_step = 256;

/// Makes the primary context of another device current.
void set_device(std::uint32_t device);

/// Makes another context on device 0, and makes it current.
CUcontext new_context();

/// Reports that pages of managed memory have just moved to device 0.
void migrate(CUdeviceptr address, std::size_t bytes,
             CUpti_ActivityUnifiedMemoryMigrationCause cause);

/// Adds a node of `type` to a graph.
CUgraphNode add_node(CUgraph graph, CUgraphNodeType type, std::vector<CUgraphNode> dependencies);

/// A new, empty graph.
CUgraph new_graph();

}  // namespace mock

/// A driver call as the runtime makes it, within the callbacks of the runtime function `id`.
#define RUNTIME(id, ...)                                                            \
  mock::traced(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_##id, nullptr, \
               [&] { return __VA_ARGS__; })
