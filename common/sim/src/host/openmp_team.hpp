/// @file
/// OpenMP teams on scheduled threads. GCC's own runtime waits in ways that cannot be replaced.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace streams::sim::openmp {

/// The iterations of a loop that are still to be handed out. Values wrap as unsigned numbers do.
struct SharedLoop {
  std::uint64_t next = 0;
  std::uint64_t end = 0;
  std::uint64_t step = 1;
  std::uint64_t iterations_left = 0;
  std::uint64_t chunk = 1;
  bool guided = false;  ///< Whether chunks shrink towards `chunk`.
  int members_done = 0;
};

/// The threads of one parallel region.
struct Team {
  int size = 1;
  int at_barrier = 0;
  std::uint64_t singles_claimed = 0;
  std::map<std::uint64_t, SharedLoop> loops;  ///< By their position in the region.
};

/// One thread's place in a team.
struct Member {
  Team* team = nullptr;
  int number = 0;
  bool in_parallel = false;  ///< Whether this team or one around it has several threads.
  std::uint64_t singles_seen = 0;
  std::uint64_t loops_seen = 0;
};

/// The calling thread's place; outside a region it is a team of its own.
[[nodiscard]] Member& member();

/// The size of the calling thread's next team, unless the region says otherwise.
[[nodiscard]] int& default_team_size();

/// Runs `body` on a team of `size` threads (0: the default), all within `loop` if there is one.
/// A nested region gets one thread.
void run_team(void (*body)(void*), void* data, int size, std::optional<SharedLoop> loop = {});

/// Waits for the whole team.
void barrier();

}  // namespace streams::sim::openmp
