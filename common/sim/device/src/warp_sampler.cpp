/// @file
/// Chooses warps, lines their lanes' accesses up, and prices the requests.
#include "warp_sampler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace streams::sim::executor {
namespace {

// A sampled access takes the simulator many times as long as another.
constexpr std::uint64_t warps_per_sampled_warp = 128;
constexpr std::uint64_t most_sampled_blocks = 4;
constexpr std::uint16_t most_accesses_per_thread = 1024;
constexpr std::size_t most_requests_per_series = 64;

/// Blocks find an array up to this size in their multiprocessor's cache, where others left it.
constexpr std::size_t largest_resident_array = 64 * 1024;

/// So many neighbouring bytes share one unit that does atomics, a sector at a time.
constexpr std::uintptr_t atomic_unit_bytes = 512;
/// Shared memory has no atomics on floats, so a loop tries until no other lane has come between.
constexpr unsigned passes_per_float_atomic = 10;
/// Sixteen bytes for each lane take two passes at the least.
constexpr double passes_per_merged_access = 1.0 / 3;
/// A multiprocessor's cache looks up so many lines in a pass.
constexpr double lines_per_pass = 4;

/// What one access costs at an instruction that no sampled warp ran: as little as it can.
Traffic coalesced(std::uint32_t bytes) {
  Traffic traffic;
  traffic.requests = 1.0 / lanes;
  traffic.passes = std::max(traffic.requests, static_cast<double>(bytes) / line_bytes);
  return traffic;
}

}  // namespace

void WarpSampler::begin(std::uint64_t blocks, std::uint32_t block_threads) {
  const std::uint64_t block_warps = (block_threads + lanes - 1) / lanes;
  const std::uint64_t warps = 1 + (blocks * block_warps / warps_per_sampled_warp);
  // Whole blocks where it can, since their warps find each other's sectors in the cache.
  const std::uint64_t samples =
      std::clamp<std::uint64_t>(warps / block_warps, 1, most_sampled_blocks);
  threads_per_sample_ = std::min<std::uint64_t>(warps * lanes, block_threads);
  // Away from the ends, and odd, so that they do not all lie at a matrix's edge.
  spacing_ = (blocks / samples) | 1U;
  instructions_.clear();
  rewind();
}

void WarpSampler::rewind() {
  next_sampled_block_ = spacing_ * 3 / 7;
  block_ = 0;
}

void WarpSampler::begin_block() {
  end_block();
  if (block_++ != next_sampled_block_) return;
  next_sampled_block_ += spacing_;
  sampled_threads_ = threads_per_sample_;
  std::fill_n(accesses_left_.begin(), sampled_threads_, most_accesses_per_thread);
}

std::size_t WarpSampler::find_instruction(const Site& site) {
  const bool is_shared = site.space == Space::Shared;
  const auto is_it = [&](const Instruction& known) {
    return known.caller == site.caller && known.is_shared == is_shared &&
           (known.use == Use::Store) == is_write(site.mode);
  };
  std::uint16_t& hint = hints_[reinterpret_cast<std::uintptr_t>(site.caller) / 4 % hints_.size()];
  if (hint < instructions_.size() && is_it(instructions_[hint])) return hint;
  const std::size_t index =
      std::find_if(instructions_.begin(), instructions_.end(), is_it) - instructions_.begin();
  if (index == instructions_.size()) {
    instructions_.push_back(
        {site.caller, is_shared, is_write(site.mode) ? Use::Store : Use::Load, site.bytes});
  }
  hint = static_cast<std::uint16_t>(index);
  return index;
}

// The one that the running thread's access belongs to; null if it is left out.
[[gnu::always_inline]] inline WarpSampler::Request* WarpSampler::request_for(const Site& site) {
  if (site.space == Space::Private) return nullptr;
  const std::size_t instruction = find_instruction(site);
  Warp& warp = warps_[rank_ / lanes];
  if (instruction >= warp.series.size()) warp.series.resize(instruction + 1);
  Series& series = warp.series[instruction];
  if (series.phase != phase_) {
    series.phase = phase_;
    series.next.fill(static_cast<std::uint8_t>(series.requests.size()));
  }
  std::uint8_t& place = series.next[rank_ % lanes];
  if (place == most_requests_per_series) return nullptr;
  if (place == series.requests.size()) {
    series.requests.push_back(warp.requests.size());
    warp.requests.push_back(
        {{}, instruction, phase_, rolled_rounds, site.highest - site.lowest + site.bytes});
  }
  return &warp.requests[series.requests[place++]];
}

bool WarpSampler::note(const Site& site, std::uintptr_t address) {
  if (site.mode == Mode::Update) return true;  // The second half of an atomic function.
  if (Request* const request = request_for(site)) {
    request->lanes.addresses[rank_ % lanes] = address;
    ++instructions_[request->instruction].sampled_accesses;
  }
  return --accesses_left_[rank_] > 0;
}

bool WarpSampler::note(const Site& site, const WarpRequest& asked, unsigned active) {
  if (Request* const request = request_for(site)) {
    request->lanes = asked;
    instructions_[request->instruction].sampled_accesses += active;
  }
  return --accesses_left_[rank_] > 0;
}

void WarpSampler::note_atomic(const Site& site, std::uintptr_t address, Use use) {
  Use& known = instructions_[find_instruction(site)].use;
  known = std::max(known, use);
  if (site.space == Space::Shared) return;
  // Only the place of a `__device__` variable within its page is the same in every run.
  constexpr std::uintptr_t page_bytes = 4096;
  if (arena_of(address) == Arena::None) address %= page_bytes;
  const std::size_t sector = address / sector_bytes % atomics_.size();
  if (atomics_[sector]++ == 0) sectors_with_atomics_.push_back(sector);
}

double WarpSampler::busiest_share(std::size_t width) const {
  double most = 0;
  double all = 0;
  for (const std::size_t sector : sectors_with_atomics_) {
    const auto* const group = &atomics_[sector / width * width];
    most = std::max(most, std::accumulate(group, group + width, 0.0));
    all += atomics_[sector];
  }
  return all > 0 ? most / all : 0;
}

void WarpSampler::count(const Site& site) {
  if (site.mode != Mode::Update) instructions_[find_instruction(site)].accesses += site.accesses;
}

// The compiler joins neighbouring accesses into wide ones, and keeps what it has loaded in
// registers. Outside shared memory it can do so only for the members of one vector.
bool WarpSampler::is_merged(const std::vector<Request>& requests, std::size_t index) const {
  const Request& request = requests[index];
  const Instruction& own = instructions_[request.instruction];
  if (own.use > Use::Store) return false;
  const std::size_t remembered = own.is_shared && own.use == Use::Load ? 16 : 3;
  for (std::size_t back = 1; back <= std::min(index, remembered); ++back) {
    const Request& earlier = requests[index - back];
    const Instruction& other = instructions_[earlier.instruction];
    if (earlier.phase != request.phase) return false;
    if (other.is_shared != own.is_shared) continue;
    if (other.use != own.use || (!own.is_shared && &other == &own)) return false;
    if (request.lanes.is_beside(earlier.lanes)) return true;
  }
  return false;
}

void WarpSampler::price_shared(const Request& request, RoundTrips& trips) {
  Instruction& instruction = instructions_[request.instruction];
  Traffic& traffic = instruction.sampled;
  const unsigned passes =
      request.lanes.in_order().bank_passes(instruction.bytes, instruction.use <= Use::Increment);
  ++traffic.requests;
  traffic.passes += passes * (instruction.use == Use::FloatAtomic ? passes_per_float_atomic : 1);
  if (instruction.use != Use::Load) return trips.cut();
  trips.load(request.instruction, request.lanes.first(), request.rolled_rounds, false, traffic);
}

void WarpSampler::price_global(const Request& request, std::size_t warp, RoundTrips& trips) {
  Instruction& instruction = instructions_[request.instruction];
  Traffic& traffic = instruction.sampled;
  const WarpRequest& asked = request.lanes;
  const Pieces addresses = asked.in_order();
  const bool is_uniform = addresses.numbers[0] == addresses.numbers[addresses.count - 1];
  // That is how `__constant__` memory is used, which an instruction reads as it would a register.
  if (instruction.use == Use::Load && is_uniform && arena_of(asked.first()) == Arena::None) return;
  const Pieces sectors = addresses.grouped(sector_bytes);
  const unsigned lines = sectors.grouped(line_bytes / sector_bytes).count;
  ++traffic.requests;
  traffic.passes +=
      std::max<double>(addresses.bank_passes(instruction.bytes), lines / lines_per_pass);
  if (instruction.use != Use::Load) {
    trips.cut();
    const bool is_dense = sectors.count * sector_bytes <= addresses.count * instruction.bytes;
    traffic.store_packets += sectors.count + (is_dense ? 0 : lines);
    if (instruction.use == Use::Store) return;
    instruction.is_uniform = instruction.is_uniform && is_uniform;
    traffic.atomic_turns += addresses.turns(sector_bytes);
    if (instruction.use == Use::FloatAtomic)
      traffic.float_turns += addresses.turns(~std::uintptr_t{0});
    return;
  }
  bool leaves = false;
  if (request.array_bytes > largest_resident_array) {
    for (const std::uintptr_t sector : sectors) {
      const auto [last_warp, is_new] = loaded_.try_emplace(sector, warp);
      traffic.sectors_loaded += is_new ? 1 : 0;
      // Warps run side by side, so one waits even for a sector that another has asked for.
      leaves = std::exchange(last_warp->second, warp) != warp || is_new || leaves;
    }
  }
  trips.load(request.instruction, asked.first(), request.rolled_rounds, leaves, traffic);
}

void WarpSampler::end_block() {
  for (std::size_t number = 0; number * lanes < sampled_threads_; ++number) {
    Warp& warp = warps_[number];
    RoundTrips shared;
    RoundTrips global;
    for (std::size_t i = 0; i < warp.requests.size(); ++i) {
      const Request& request = warp.requests[i];
      if (i > 0 && request.phase != warp.requests[i - 1].phase) {
        shared.cut();
        global.cut();
      }
      const Instruction& instruction = instructions_[request.instruction];
      if (is_merged(warp.requests, i)) {
        instructions_[request.instruction].sampled.passes += passes_per_merged_access;
      } else if (instruction.is_shared) {
        price_shared(request, shared);
        if (instruction.use > Use::Store) global.cut();  // No load moves past any atomic.
      } else {
        price_global(request, number, global);
      }
    }
    warp.requests.clear();
    for (Series& series : warp.series) {
      series.requests.clear();
      series.next = {};
    }
  }
  if (std::exchange(sampled_threads_, 0) > 0) loaded_.clear();
}

Traffic WarpSampler::finish() {
  end_block();
  Traffic total;
  for (Instruction& instruction : instructions_) {
    // The compiler has one lane act for a warp whose integers always go to one address.
    if (instruction.is_uniform && instruction.use != Use::FloatAtomic) {
      Traffic& sampled = instruction.sampled;
      sampled.atomic_turns = std::min(sampled.atomic_turns, sampled.requests);
    }
    const auto accesses = static_cast<double>(instruction.accesses);
    if (instruction.sampled_accesses == 0) {
      total.add(coalesced(instruction.bytes), accesses);
    } else {
      total.add(instruction.sampled, accesses / static_cast<double>(instruction.sampled_accesses));
    }
  }
  total.atomic_turns *= busiest_share(atomic_unit_bytes / sector_bytes);
  total.float_turns *= busiest_share(1);
  for (const std::size_t sector : sectors_with_atomics_) atomics_[sector] = 0;
  sectors_with_atomics_.clear();
  return total;
}

}  // namespace streams::sim::executor
