/// @file
/// Finds out where the ends of a transfer are.
#include "api/transfer_plan.hpp"

#include "api/allocation.hpp"
#include "api/call.hpp"
#include "gpu/gpu.hpp"
#include "memory/managed.hpp"

// The linker's marks, between which lie the executable's constants.
extern "C" char __executable_start[], __data_start[];  // NOLINT(bugprone-reserved-identifier)

namespace streams::sim {
namespace {

using trace::MemoryKind;

/// One end of a transfer.
struct End {
  MemoryKind kind = MemoryKind::Pageable;
  std::optional<int> device;  ///< Nothing where the bytes are on the host.
  const Block* block = nullptr;

  [[nodiscard]] model::Place place() const { return {device, kind == MemoryKind::Pageable}; }
};

End end_of(const Region& region, const char* role, int own_device) {
  std::size_t span = 0;
  require(!__builtin_mul_overflow(region.height - 1, region.pitch, &span) &&
          !__builtin_add_overflow(span, region.width, &span));
  const Block* const block = block_holding(region.address, span, role);
  if (block == nullptr) return {};
  const auto address = reinterpret_cast<std::uintptr_t>(region.address);
  switch (block->origin) {
    case Origin::Device:
    case Origin::Pool:
    case Origin::Graph:
      return {block->kind(), block->device, block};
    case Origin::Symbol:
      return {block->kind(), own_device};
    case Origin::Managed:
      return {block->kind(),
              is_on_host(*block, address) ? std::nullopt : std::optional(own_device)};
    default:
      return {block->kind(), std::nullopt};
  }
}

void require_device_side(const End& end, const char* role) {
  if (end.kind != MemoryKind::Pageable) return;
  throw Failure{cudaErrorInvalidValue,
                std::string(role) + " must be on the device, but is ordinary host memory"};
}

void require_writable(const Region& to) {
  const auto number = [](const void* place) { return reinterpret_cast<std::uintptr_t>(place); };
  if (number(to.address) >= number(__executable_start) &&
      number(to.address) < number(__data_start)) {
    throw Failure{cudaErrorInvalidValue,
                  "the destination is declared const, so code may already hold its value"};
  }
}

model::Route route_between(const End& to, const End& from, std::uint64_t bytes, int own_device) {
  const bool peer_access = to.device && from.device &&
                           ((to.block != nullptr && can_reach(*from.device, *to.block)) ||
                            (from.block != nullptr && can_reach(*to.device, *from.block)));
  return model::copy_route(machine(), to.place(), from.place(), bytes, own_device, peer_access);
}

}  // namespace

Region region_at(const void* pointer, std::size_t width, std::size_t height, std::size_t pitch) {
  return {static_cast<std::byte*>(const_cast<void*>(pointer)), width, height, pitch};
}

CopyTask plan_copy(const Region& to, const Region& from, cudaMemcpyKind kind, int device) {
  const End target = end_of(to, "the destination", device);
  require_writable(to);
  const End source = end_of(from, "the source", device);
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice)
    require_device_side(target, "the destination");
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)
    require_device_side(source, "the source");
  return {to,
          from,
          {to.bytes(), source.kind, target.kind},
          route_between(target, source, to.bytes(), device)};
}

std::optional<std::string> wrong_direction(const trace::Transfer& transfer, cudaMemcpyKind kind) {
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                             "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
  if (kind == cudaMemcpyDefault) return std::nullopt;
  const bool names_device_source =
      kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  const bool names_device_target =
      kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  // Pinned and managed memory may stand on either side, since both can reach it.
  const bool is_source_wrong = !names_device_source && transfer.from == MemoryKind::Device;
  const bool is_target_wrong = !names_device_target && transfer.to == MemoryKind::Device;
  if (!is_source_wrong && !is_target_wrong) return std::nullopt;
  return std::string("says ") + names.at(kind) + ", but its " +
         (is_source_wrong ? "source" : "destination") + " is device memory";
}

FillTask plan_fill(const Region& to, int value, int device) {
  const End target = end_of(to, "the destination", device);
  require_device_side(target, "the destination");
  require_writable(to);
  return {to,
          value,
          {to.bytes(), MemoryKind::Unknown, target.kind},
          model::fill_route(machine(), target.place(), device)};
}

}  // namespace streams::sim
