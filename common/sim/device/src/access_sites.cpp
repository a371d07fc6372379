/// @file
/// What happens when an access does not continue its site's run.

#include "access_sites.hpp"

#include <algorithm>

namespace streams::sim::executor {

SiteTable host_sites;
STREAMS_SIM_THREAD_LOCAL SiteTable* current_sites = &host_sites;

[[gnu::noinline]] void SiteTable::jump(Site& site, std::uintptr_t address, std::size_t bytes,
                                       const void* caller, Manner manner) {
  if (address >= site.run_begin && address < site.run_end && bytes <= site.run_end - address) {
    site.earlier_bytes += bytes;
    return;
  }
  if (is_muted) return;
  if (!site.region.holds(address, bytes) || (address & (manner.alignment - 1U)) != 0) {
    return open(site, {address, bytes, manner.mode, caller, manner.alignment});
  }
  if (site.region.space >= Space::Watched) {
    const Muted muted(*this);
    observer().record(site);
  }
  site.earlier_bytes = site.bytes();
  site.run_begin = address;
  site.run_end = address + bytes;
}

[[gnu::noinline]] void SiteTable::open(Site& site, const Touch& touch) {
  const Muted muted(*this);
  const Region region = observer().locate(touch);
  if (site.width != 0) {
    report(site);
  } else if (open_count_ < open_.size()) {
    open_[open_count_++] = &site;
  }
  const auto width = static_cast<std::uint32_t>(std::clamp<std::size_t>(touch.bytes, 1, 16));
  site = {touch.address + touch.bytes, touch.address, region, 0, touch.caller, width, touch.mode};
}

void SiteTable::report(const Site& site) {
  if (site.width == 0) return;
  if (site.region.space >= Space::Watched) observer().record(site);
  observer().count(site);
}

void SiteTable::close_all() {
  const Muted muted(*this);
  while (open_count_ > 0) {
    Site& site = *open_[--open_count_];
    report(site);
    site = {};
  }
}

}  // namespace streams::sim::executor
