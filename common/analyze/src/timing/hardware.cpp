/// @file
/// Works out from the timestamps how operations shared the hardware.
#include "timing/hardware.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <tuple>

namespace streams::analyze {
namespace {

Engine engine_of(const trace::Operation& operation, const trace::Device& device) {
  if (operation.kind == OperationKind::Kernel) return Engine::Compute;
  if (operation.kind == OperationKind::HostFunction) return Engine::HostFunctions;
  if (operation.kind == OperationKind::Memset || operation.kind == OperationKind::ValueWait)
    return Engine::DeviceCopy;
  const trace::Direction way = direction(operation.transfer);
  if (way == trace::Direction::Upload) return Engine::Upload;
  if (way != trace::Direction::Download) return Engine::DeviceCopy;
  return device.copy_engines == 1 ? Engine::Upload : Engine::Download;
}

void assign_resources(const trace::Trace& trace, Hardware& hardware) {
  std::map<std::tuple<trace::ProcessId, trace::DeviceId, Engine, int>, std::uint32_t> known;
  for (const trace::Operation& operation : trace.operations) {
    const trace::Stream& stream = trace[*operation.stream];
    const trace::Device& device = trace[stream.device];
    const Engine engine = engine_of(operation, device);
    const trace::DeviceId owner = engine == Engine::HostFunctions ? trace::DeviceId{} : device.id;
    const auto next = static_cast<std::uint32_t>(hardware.resources.size());
    const trace::Partition partition =
        engine == Engine::Compute ? partition_of(trace, operation) : trace::Partition();
    const auto [entry, is_new] =
        known.try_emplace({stream.process, owner, engine, partition.number}, next);
    Usage& usage = hardware.usage.emplace_back();
    usage.resource = entry->second;
    if (engine == Engine::Compute)
      usage.share = static_cast<float>(
          std::min(1.0, hardware.waves(operation) / hardware.part_of(partition)));
    if (operation.kind == OperationKind::ValueWait) usage.share = 0;
    if (!is_new) continue;
    Resource& resource = hardware.resources.emplace_back(Resource{engine});
    if (engine != Engine::Upload && engine != Engine::Download) continue;
    const bool up = engine == Engine::Upload;
    const auto other =
        known.find({stream.process, owner, up ? Engine::Download : Engine::Upload, 0});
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
        progress_(support::large_table<Progress>(trace.operations.size())) {}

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
    trace::Optional<OperationIndex> largest;
    trace::Optional<OperationIndex> filled_by;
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
    const Usage& usage = hardware_.usage[operation];
    Meter& meter = meters_[usage.resource];
    const bool was_full = meter.load >= full_load;
    progress_[operation] = step(operation, now, +1);
    hardware_.full_before.push_back({meter.full, meter.filled_by});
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

void take_facts(const trace::Device& device, profile::Profile& profile) {
  const auto take = [](auto& assumed, auto known) {
    if (known > 0) assumed = static_cast<std::decay_t<decltype(assumed)>>(known);
  };
  constexpr std::uint32_t most = 1U << 16U;
  take(profile.device.multiprocessors, std::min(most, device.multiprocessors));
  take(profile.device.threads_per_multiprocessor,
       std::min(most, device.threads_per_multiprocessor));
  take(profile.device.copy_engines, std::min(most, device.copy_engines));
  take(profile.link.upload.bytes_per_second, device.link.upload);
  take(profile.link.download.bytes_per_second, device.link.download);
  take(profile.link.duplex.bytes_per_second, device.link.duplex);
  // A recorded kernel's duration holds these already.
  profile.kernel.overhead = profile.kernel.block_interval = {};
}

double duplex_share(const profile::Transfers& link, const profile::Bandwidth& alone) {
  return std::min(1.0, link.duplex.bytes_per_second / alone.bytes_per_second);
}

/// Takes the link's speeds from the trace's own large copies, where it has any.
void measure_link(const trace::Trace& trace, const std::vector<Progress>& progress,
                  profile::Transfers& link) {
  std::map<profile::Bandwidth*, std::pair<double, Nanos>> samples;
  for (std::size_t i = 0; i < trace.operations.size(); ++i) {
    const trace::Transfer& copy = trace.operations[i].transfer;
    if (trace.operations[i].kind != OperationKind::Copy ||
        piece_bytes(trace, trace.operations[i]) < link.staging.bytes)
      continue;
    const bool up = direction(copy) == trace::Direction::Upload;
    if (!up && direction(copy) != trace::Direction::Download) continue;
    const Nanos time = progress[i].one_way + progress[i].both_ways;
    profile::Bandwidth* speed = up ? &link.upload : &link.download;
    if (progress[i].both_ways > progress[i].one_way) speed = &link.duplex;
    if (is_pageable(copy)) speed = up ? &link.pageable_upload : &link.pageable_download;
    if (std::max(progress[i].one_way, progress[i].both_ways) <= 0.9 * time) continue;
    samples[speed].first += static_cast<double>(copy.bytes);
    samples[speed].second += time;
  }
  const double share = duplex_share(link, link.upload);
  for (const auto& [speed, sample] : samples) *speed = {1e9 * sample.first / sample.second};
  // A direction that was not used is taken to be as fast as the other.
  if (samples.count(&link.download) < samples.count(&link.upload)) link.download = link.upload;
  if (samples.count(&link.upload) < samples.count(&link.download)) link.upload = link.download;
  const double alone = std::min(link.upload.bytes_per_second, link.download.bytes_per_second);
  double& duplex = link.duplex.bytes_per_second;
  duplex = std::clamp(samples.count(&link.duplex) > 0 ? duplex : share * alone, alone / 2, alone);
}

}  // namespace

std::uint64_t piece_bytes(const trace::Trace& trace, const trace::Operation& copy) {
  if (!copy.call) return copy.transfer.bytes;
  const trace::Call& call = trace[*copy.call];
  const std::size_t pieces = call.accesses.size() / 2;  // Each has a source and a destination.
  const bool is_batch = call.kind == trace::CallKind::Copy && pieces > 1;
  return is_batch ? call.transfer.bytes / pieces : copy.transfer.bytes;
}

trace::Partition partition_of(const trace::Trace& trace, const trace::Operation& kernel) {
  trace::Optional<trace::StreamId> stream = kernel.stream;
  const auto graph = kernel.call ? trace[*kernel.call].graph : std::nullopt;
  if (graph && kernel.node && *kernel.node < trace[*graph].nodes.size()) {
    if (const auto source = trace[*graph].nodes[*kernel.node].call) stream = trace[*source].stream;
  }
  return stream ? trace[*stream].partition : trace::Partition();
}

double Hardware::part_of(trace::Partition partition) const {
  const int all = profile.device.multiprocessors;
  return partition.number == 0 ? 1.0 : std::clamp<double>(partition.multiprocessors, 1, all) / all;
}

Hardware::Hardware(const trace::Trace& trace)
    : is_modelled(!trace.processes.empty() && !trace.processes.front().profile.empty()),
      profile(profile::from_stored(is_modelled ? trace.processes.front().profile : "")) {
  if (!is_modelled && !trace.devices.empty()) take_facts(trace.devices.front(), profile);
  support::reserve_large(usage, trace.operations.size());
  support::reserve_large(full_before, trace.operations.size());
  assign_resources(trace, *this);
  const std::vector<Progress> progress = Sweep(trace, *this).run();
  if (!is_modelled) measure_link(trace, progress, profile.link);
  const profile::Transfers& link = profile.link;
  for (std::size_t i = 0; i < usage.size(); ++i) {
    const bool up = resource_of(i).engine == Engine::Upload;
    usage[i].work = progress[i].one_way +
                    (progress[i].both_ways * duplex_share(link, up ? link.upload : link.download));
    ran_alone.push_back(progress[i].crowded <= 0.1 * nanos(trace.operations[i].time.duration()));
  }
}

double Hardware::room_for(const trace::Operation& kernel) const {
  if (kernel.shape.resident_blocks > 0) return kernel.shape.resident_blocks;
  const profile::Hardware& device = profile.device;
  const std::uint64_t fit = static_cast<std::uint64_t>(device.threads_per_multiprocessor) /
                            std::max<std::uint64_t>(1, kernel.shape.block.volume());
  return static_cast<double>(device.multiprocessors) *
         std::clamp(static_cast<int>(fit), 1, device.blocks_per_multiprocessor);
}

}  // namespace streams::analyze
