/// @file
/// Routes between host and devices.
#include "model/routes.hpp"

#include <algorithm>

namespace streams::model {

Route copy_route(const profile::Profile& profile, Place to, Place from, std::uint64_t bytes,
                 int own_device, bool peer_access) {
  const profile::Transfers& link = profile.link;
  if (to.device && !from.device) {
    // What fits into the driver's staging buffer is read by the call, and sent like pinned memory.
    const bool is_slow = from.pageable && bytes > link.staging.bytes;
    return {*to.device, Engine::Upload, Engine::Upload,
            is_slow ? link.pageable_upload : link.upload};
  }
  if (!from.device) return {own_device, Engine::Local, Engine::None, profile.host.copy_bandwidth};
  if (!to.device) {
    return {*from.device, Engine::Download, Engine::Download,
            to.pageable ? link.pageable_download : link.download};
  }
  if (*from.device == *to.device) {
    const profile::Bandwidth read_and_write{profile.kernel.memory_bandwidth.bytes_per_second / 2};
    return {*from.device, Engine::Local, Engine::None, read_and_write};
  }
  if (peer_access) return {*from.device, Engine::Local, Engine::None, link.peer};
  return {*from.device, Engine::Download, Engine::Download, link.peer_staged};
}

Route fill_route(const profile::Profile& profile, Place to, int own_device) {
  if (to.device) return {*to.device, Engine::Local, Engine::None, profile.kernel.memory_bandwidth};
  return {own_device, Engine::Download, Engine::Download, profile.link.download};
}

Route prefetch_route(const profile::Profile& profile, int device, bool to_host) {
  const profile::Managed& managed = profile.managed;
  if (!to_host) return {device, Engine::Migration, Engine::Upload, managed.prefetch};
  return {device,
          Engine::Migration,
          Engine::Download,
          {std::min(managed.prefetch.bytes_per_second, managed.prefetch_to_host.bytes_per_second)}};
}

std::uint8_t copy_engine_of(const profile::Profile& profile, Engine engine) {
  switch (engine) {
    case Engine::Upload:
      return 0;
    case Engine::Download:
      return profile.device.copy_engines == 1 ? 0 : 1;
    case Engine::Migration:
      return 3;
    default:
      return 2;
  }
}

}  // namespace streams::model
