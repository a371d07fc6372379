/// @file
/// The shapes of touches.
#include "order/touch.hpp"

namespace streams::analyze {

Touch::Touch(const trace::Access& access, NodeIndex by)
    : begin(access.address),
      bytes(access.end() - access.address),
      node(by),
      mode(access.mode),
      manner(access.manner),
      synchronizing(access.synchronizing),
      exact(access.certainty == trace::Certainty::Exact),
      in_call(false),
      is_heir(false),
      is_pageable_side(false) {
  if (access.count == 1 || access.stride <= access.bytes) return;
  bytes = access.bytes;
  stride = access.stride;
  count = access.count;
}

std::optional<Stretch> first_overlap(const Touch& a, const Touch& b) {
  if (a.count > b.count) return first_overlap(b, a);
  for (std::uint64_t i = a.first_run_ending_after(b.begin); i < a.count; ++i) {
    const Stretch own = a.run(i);
    const std::uint64_t j = b.first_run_ending_after(own.begin);
    if (j >= b.count) break;
    const Stretch other = b.run(j);
    if (other.begin < own.end) {
      return Stretch{std::max(own.begin, other.begin), std::min(own.end, other.end)};
    }
  }
  return std::nullopt;
}

}  // namespace streams::analyze
