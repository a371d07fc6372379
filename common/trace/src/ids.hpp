/// @file
/// Finds every id of one kind in a trace, records' own ids included.
#pragma once

#include <functional>
#include <optional>

#include "trace/trace.hpp"

namespace streams::trace {

/// Is given an id and returns its replacement. None empties a mention that is optional.
template <typename Id>
using IdMap = std::function<std::optional<Id>(Id)>;

/// @name Replace every id of one kind
/// @{
void map_ids(Trace& trace, const IdMap<ProcessId>& map);
void map_ids(Trace& trace, const IdMap<ThreadId>& map);
void map_ids(Trace& trace, const IdMap<DeviceId>& map);
void map_ids(Trace& trace, const IdMap<StreamId>& map);
void map_ids(Trace& trace, const IdMap<EventId>& map);
void map_ids(Trace& trace, const IdMap<GraphId>& map);
void map_ids(Trace& trace, const IdMap<AllocationId>& map);
void map_ids(Trace& trace, const IdMap<SiteId>& map);
void map_ids(Trace& trace, const IdMap<CallId>& map);
/// @}

/// Calls `visit` with every id of one kind.
template <typename Id, typename Visit>
void for_each_id(Trace& trace, Visit visit) {
  map_ids(trace, IdMap<Id>([&](Id id) {
            visit(id);
            return id;
          }));
}

}  // namespace streams::trace
