/// @file
/// Works out from the timestamps how operations shared the hardware.
#include "timing/hardware.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

namespace streams::analyze {
namespace {

/// Assumed where neither the device's facts nor the trace's own copies tell.
constexpr double assumed_duplex = 0.85;
constexpr std::uint64_t smallest_measurable_copy = std::uint64_t{1} << 20U;

Engine engine_of(const trace::Operation& operation, const trace::Device& device) {
  if (operation.kind == OperationKind::Kernel) return Engine::Compute;
  if (operation.kind == OperationKind::HostFunction) return Engine::HostFunctions;
  if (operation.kind == OperationKind::Memset) return Engine::DeviceCopy;
  const trace::Direction way = direction(operation.transfer);
  if (way == trace::Direction::Upload) return Engine::Upload;
  if (way != trace::Direction::Download) return Engine::DeviceCopy;
  return device.copy_engines == 1 ? Engine::Upload : Engine::Download;
}

void assign_resources(const trace::Trace& trace, Hardware& hardware) {
  std::map<std::tuple<trace::ProcessId, trace::DeviceId, Engine>, std::uint32_t> known;
  for (const trace::Operation& operation : trace.operations) {
    const trace::Stream& stream = trace[*operation.stream];
    const trace::Device& device = trace[stream.device];
    const Engine engine = engine_of(operation, device);
    const trace::DeviceId owner = engine == Engine::HostFunctions ? trace::DeviceId{} : device.id;
    const auto next = static_cast<std::uint32_t>(hardware.resources.size());
    const auto [entry, is_new] = known.try_emplace({stream.process, owner, engine}, next);
    Usage& usage = hardware.usage.emplace_back();
    usage.resource = entry->second;
    if (engine == Engine::Compute)
      usage.share = static_cast<float>(std::min(1.0, waves(trace, operation)));
    if (!is_new) continue;
    Resource& resource = hardware.resources.emplace_back(Resource{engine});
    if (engine != Engine::Upload && engine != Engine::Download) continue;
    const bool up = engine == Engine::Upload;
    const auto speed = static_cast<double>(up ? device.link.upload : device.link.download);
    resource.pinned_speed = speed / 1e9;
    resource.duplex = speed > 0 ? static_cast<double>(device.link.duplex) / speed : 0;
    const auto other = known.find({stream.process, owner, up ? Engine::Download : Engine::Upload});
    if (other == known.end()) continue;
    resource.opposite = other->second;
    hardware.resources[other->second].opposite = next;
  }
}

/// Running totals of time, so that an operation's part is the difference between its two ends.
struct Progress {
  Nanos one_way = 0;    ///< At the resource's fair share, while the opposite direction was idle.
  Nanos both_ways = 0;  ///< The same, while it was busy.
  Nanos crowded = 0;    ///< While the process ran more than one operation.
};

/// Plays the operations' starts and ends in order of time.
class Sweep {
 public:
  Sweep(const trace::Trace& trace, Hardware& hardware)
      : trace_(trace),
        hardware_(hardware),
        meters_(hardware.resources.size()),
        crowds_(trace.processes.size()),
        progress_(trace.operations.size()) {}

  std::vector<Progress> run() {
    std::priority_queue<End, std::vector<End>, std::greater<>> running;
    for (std::uint32_t i = 0; i <= trace_.operations.size(); ++i) {
      const bool last = i == trace_.operations.size();
      const Time now = last ? Time::max() : trace_.operations[i].time.start;
      for (; !running.empty() && running.top().first <= now; running.pop())
        end(running.top().second);
      if (last) break;
      start(i);
      running.emplace(trace_.operations[i].time.end, i);
    }
    return std::move(progress_);
  }

 private:
  using End = std::pair<Time, std::uint32_t>;

  struct Meter {
    Time at{};
    double load = 0;
    std::size_t running = 0;
    Progress total;
    trace::Interval full;
    std::optional<std::uint32_t> largest;
    std::optional<std::uint32_t> filled_by;
  };

  struct Crowd {
    Time at{};
    std::size_t running = 0;
    Nanos total = 0;
  };

  void advance(std::uint32_t resource, Time now) {
    Meter& meter = meters_[resource];
    const std::optional<std::uint32_t> opposite = hardware_.resources[resource].opposite;
    const bool duplex = opposite && meters_[*opposite].running > 0;
    const Nanos passed = nanos(now - std::exchange(meter.at, now));
    if (meter.running == 0) return;
    (duplex ? meter.total.both_ways : meter.total.one_way) += passed / std::max(1.0, meter.load);
    if (meter.load >= full_load) meter.full.end = now;
  }

  /// Moves everything that the operation affects to `now`, then adds or removes its load.
  Progress step(std::uint32_t operation, Time now, int change) {
    const Usage& usage = hardware_.usage[operation];
    if (const auto opposite = hardware_.resources[usage.resource].opposite) advance(*opposite, now);
    advance(usage.resource, now);
    Crowd& crowd = crowds_[index(trace_[*trace_.operations[operation].stream].process)];
    if (crowd.running > 1) crowd.total += nanos(now - crowd.at);
    crowd.at = now;
    crowd.running += static_cast<std::size_t>(change);
    Meter& meter = meters_[usage.resource];
    meter.running += static_cast<std::size_t>(change);
    meter.load = meter.running == 0 ? 0 : meter.load + (change * double{usage.share});
    return {meter.total.one_way, meter.total.both_ways, crowd.total};
  }

  void start(std::uint32_t operation) {
    const Time now = trace_.operations[operation].time.start;
    Usage& usage = hardware_.usage[operation];
    Meter& meter = meters_[usage.resource];
    const bool was_full = meter.load >= full_load;
    progress_[operation] = step(operation, now, +1);
    usage.full_before = meter.full;
    usage.filled_by = meter.filled_by;
    if (!meter.largest || trace_.operations[*meter.largest].time.end <= now ||
        usage.share >= hardware_.usage[*meter.largest].share) {
      meter.largest = operation;
    }
    if (meter.load < full_load) return;
    meter.filled_by = meter.largest;
    if (!was_full) meter.full = {now, now};
  }

  void end(std::uint32_t operation) {
    const Progress total = step(operation, trace_.operations[operation].time.end, -1);
    Progress& own = progress_[operation];
    own = {total.one_way - own.one_way, total.both_ways - own.both_ways,
           total.crowded - own.crowded};
  }

  const trace::Trace& trace_;
  Hardware& hardware_;
  std::vector<Meter> meters_;
  std::vector<Crowd> crowds_;
  std::vector<Progress> progress_;
};

/// Fills in the link's speeds from the trace's own large pinned copies, where they are not known.
void measure_links(const trace::Trace& trace, const std::vector<Progress>& progress,
                   Hardware& hardware) {
  struct Sample {
    double bytes = 0;
    Nanos time = 0;
    [[nodiscard]] double speed() const { return time > 0 ? bytes / time : 0; }
  };
  std::vector<Sample> one_way(hardware.resources.size());
  std::vector<Sample> both_ways(hardware.resources.size());
  for (std::size_t i = 0; i < trace.operations.size(); ++i) {
    const trace::Operation& copy = trace.operations[i];
    const Nanos time = progress[i].one_way + progress[i].both_ways;
    const bool steady = std::max(progress[i].one_way, progress[i].both_ways) > 0.9 * time;
    if (copy.kind != OperationKind::Copy || is_pageable(copy.transfer) || !steady ||
        copy.transfer.bytes < smallest_measurable_copy) {
      continue;
    }
    Sample& sample =
        (progress[i].one_way > progress[i].both_ways ? one_way
                                                     : both_ways)[hardware.usage[i].resource];
    sample.bytes += static_cast<double>(copy.transfer.bytes);
    sample.time += time;
  }
  for (std::size_t i = 0; i < hardware.resources.size(); ++i) {
    Resource& link = hardware.resources[i];
    if (link.duplex == 0 && one_way[i].speed() > 0) {
      link.duplex = both_ways[i].speed() / one_way[i].speed();
    }
    link.duplex = link.duplex == 0 ? assumed_duplex : std::clamp(link.duplex, 0.5, 1.0);
    if (one_way[i].speed() > 0) link.pinned_speed = one_way[i].speed();
  }
}

}  // namespace

Hardware::Hardware(const trace::Trace& trace) {
  usage.reserve(trace.operations.size());
  assign_resources(trace, *this);
  const std::vector<Progress> progress = Sweep(trace, *this).run();
  measure_links(trace, progress, *this);
  for (std::size_t i = 0; i < usage.size(); ++i) {
    usage[i].work = progress[i].one_way + (progress[i].both_ways * resource_of(i).duplex);
    usage[i].alone = progress[i].crowded <= 0.1 * nanos(trace.operations[i].time.duration());
  }
}

double waves(const trace::Trace& trace, const trace::Operation& kernel) {
  constexpr double most_blocks_per_multiprocessor = 32;
  const auto known_or = [](double value, double assumed) { return value > 0 ? value : assumed; };
  const trace::Device& device = trace[trace[*kernel.stream].device];
  const double fit = known_or(device.threads_per_multiprocessor, 2048) /
                     known_or(static_cast<double>(kernel.shape.block.volume()), 1);
  const double estimate =
      known_or(device.multiprocessors, 64) * std::clamp(fit, 1.0, most_blocks_per_multiprocessor);
  return static_cast<double>(kernel.shape.grid.volume()) /
         known_or(kernel.shape.resident_blocks, estimate);
}

}  // namespace streams::analyze
