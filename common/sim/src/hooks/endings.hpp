/// @file
/// The ways in which a program ends. Each leaves a trace with all that had happened.
#pragma once

namespace streams::sim {

/// From now on, a signal that would end the program ends its trace first.
void save_trace_on_signals();

}  // namespace streams::sim
