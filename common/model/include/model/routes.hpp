/// @file
/// Which way the bytes of a transfer go, and how fast.
#pragma once

#include <cstdint>
#include <optional>

#include "profile/profile.hpp"

namespace streams::model {

/// The part of the machine that does a piece of work.
enum class Engine : std::uint8_t { None, Compute, Upload, Download, Local, Migration, Host };

/// The way that bytes take.
struct Route {
  int device = 0;
  Engine engine = Engine::Local;
  Engine link = Engine::None;  ///< Upload or Download, if they cross the link to the host.
  profile::Bandwidth limit;    ///< Their speed when nothing is in the way.
};

/// One end of a transfer.
struct Place {
  std::optional<int> device;  ///< Nothing where the bytes are on the host.
  bool pageable = false;
};

/// The route of a copy.
/// @param own_device the stream's, which does what belongs to no other.
/// @param peer_access whether, of two devices, one may use the other's memory.
[[nodiscard]] Route copy_route(const profile::Profile& profile, Place to, Place from,
                               std::uint64_t bytes, int own_device, bool peer_access);

/// The route of a memset.
[[nodiscard]] Route fill_route(const profile::Profile& profile, Place to, int own_device);

/// The route of a prefetch to or from `device`.
[[nodiscard]] Route prefetch_route(const profile::Profile& profile, int device, bool to_host);

/// The number of the copy engine that serves an Upload, Download, Local or Migration.
[[nodiscard]] std::uint8_t copy_engine_of(const profile::Profile& profile, Engine engine);

}  // namespace streams::model
