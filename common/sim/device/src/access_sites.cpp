/// @file
/// What happens when an access does not continue its site's run.

#include "access_sites.hpp"

namespace streams::sim::executor {

SiteTable host_sites;
STREAMS_SIM_THREAD_LOCAL SiteTable* current_sites = &host_sites;
STREAMS_SIM_THREAD_LOCAL bool is_sampling;

void SiteTable::note_at(Site& site, const Touch& touch) {
  if (is_muted) return;
  extend(site, touch);
  if (!is_sampling) return;
  const Muted muted(*this);
  observer().sample(site, touch.address);
}

[[gnu::always_inline]] inline void SiteTable::end_run(Site& site) {
  if (site.space < Space::Watched) return;
  const Run run = site.run();
  site.accesses += run.count;
  const Muted muted(*this);
  const bool is_gapless = run.step == run.bytes || run.count == 1;
  observer().record(site, is_gapless ? Run{run.begin, run.bytes * run.count, 0, 1} : run,
                    grid_observer == nullptr ? stack_of(site) : Stack{});
}

[[gnu::always_inline]] inline void SiteTable::extend(Site& site, const Touch& touch) {
  const std::uintptr_t address = touch.address;
  if (site.caller != touch.caller || site.bytes != touch.bytes || address < site.lowest ||
      address > site.highest || (address & (touch.alignment - 1U)) != 0) {
    return open(site, touch);
  }
  // A site that scatters leaves its run as it is, but now and then looks for a pattern again.
  constexpr std::uint8_t short_runs_of_a_scatter = 8;
  if (site.short_runs >= short_runs_of_a_scatter) {
    ++site.short_runs;
    ++site.accesses;
    const Muted muted(*this);
    return grid_observer->record(site, {address, site.bytes}, {});
  }
  const std::uintptr_t latest = site.next - site.step;
  const bool is_gapless = site.step == site.bytes;
  if (address == latest || (is_gapless && address >= site.run_begin && address < latest)) {
    ++site.accesses;
    return;
  }
  if (latest == site.run_begin && address >= latest + site.bytes) {
    site.step = address - latest;
  } else if (address != site.next) {
    const bool is_short = grid_observer != nullptr && latest - site.run_begin <= site.step;
    site.short_runs = is_short ? site.short_runs + 1 : 0;
    end_run(site);
    site.run_begin = address;
  }
  site.next = address + site.step;
}

[[gnu::noinline]] void SiteTable::open(Site& site, const Touch& touch) {
  const Muted muted(*this);
  const Region region = observer().locate(touch);
  if (site.caller != nullptr) {
    report(site);
  } else {
    if (open_count_ == open_.size()) close_all();
    open_[open_count_++] = &site;
  }
  has_unsampled_sites_ = has_unsampled_sites_ || !is_sampling;
  site = site_for(touch, region);
  if (grid_observer == nullptr) stack_of(site) = region.stack;
  if (site.space >= Space::Watched) return;
  site.run_begin = region.begin;
  site.next = region.end - (region.end % touch.alignment);
  site.accesses = 1;
}

void SiteTable::report(Site& site) {
  if (site.caller == nullptr) return;
  end_run(site);
  observer().count(site);
}

void SiteTable::close_all() {
  const Muted muted(*this);
  has_unsampled_sites_ = false;
  while (open_count_ > 0) {
    Site& site = *open_[--open_count_];
    report(site);
    site = {};
  }
}

}  // namespace streams::sim::executor
