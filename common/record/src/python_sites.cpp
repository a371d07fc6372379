/// @file
/// Picks the user's own frames out of each Python stack.
#include "python_sites.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "support/python_files.hpp"
#include "support/text.hpp"

namespace streams::record {
namespace {

trace::Site site_of(const Journal& journal, const Tailed<PythonStackEntry>& stack) {
  constexpr std::size_t most_callers = 8;
  trace::Site site{static_cast<trace::SiteId>(stack.id)};
  site.operator_name = journal.text(stack.operator_name);
  for (const PythonFrame& frame : elements_of<PythonFrame>(stack.tail)) {
    const std::string_view file = journal.text(frame.file);
    if (support::is_python_library(file) || site.callers.size() == most_callers) continue;
    if (site.file.empty()) {
      site.file = file;
      site.line = frame.line;
    } else {
      site.callers.push_back({std::string(file), frame.line});
    }
  }
  return site;
}

/// The stacks whose innermost frame is in one of PyTorch's files.
std::unordered_set<trace::SiteId> stacks_in(const Journal& journal, std::string_view file) {
  std::unordered_set<trace::SiteId> found;
  for (const auto& stack : journal.python_stacks) {
    const std::vector<PythonFrame> frames = elements_of<PythonFrame>(stack.tail);
    if (!frames.empty() && support::ends_with(journal.text(frames.front().file), file))
      found.insert(static_cast<trace::SiteId>(stack.id));
  }
  return found;
}

}  // namespace

void add_python_sites(const Journal& journal, trace::Trace& trace) {
  if (journal.python_stacks.empty()) return;
  std::unordered_map<trace::SiteId, trace::Site> sites;
  // `backward()` begins by filling in the first gradient, and leaves the rest to other threads.
  const auto beginnings = stacks_in(journal, "torch/autograd/__init__.py");
  // DistributedDataParallel times itself for its log, which is not the user's stopwatch.
  const auto in_ddp = stacks_in(journal, "torch/nn/parallel/distributed.py");
  std::size_t next_id = 1;
  for (const trace::Site& site : trace.sites) next_id = std::max(next_id, index(site.id) + 1);
  for (const auto& stack : journal.python_stacks) {
    const trace::Site& site = trace.sites.emplace_back(site_of(journal, stack));
    sites.emplace(site.id, site);
    next_id = std::max(next_id, index(site.id) + 1);
  }
  const trace::Call* backward = nullptr;
  std::map<std::pair<trace::SiteId, trace::SiteId>, trace::SiteId> joined;
  for (std::size_t i = 0; i < trace.calls.size(); ++i) {
    trace::Call& call = trace.calls[i];
    const auto own = sites.find(static_cast<trace::SiteId>(journal.calls[i].stack));
    if (own == sites.end()) continue;
    call.site = own->first;
    if (call.kind == trace::CallKind::ElapsedTime && in_ddp.count(own->first) > 0)
      call.kind = trace::CallKind::Other;
    if (beginnings.count(own->first) > 0) {
      backward = &call;
    } else if (backward != nullptr && call.thread == backward->thread) {
      // The same line makes a few more calls, to wait for the pass.
      const trace::Site& line = sites.at(*backward->site);
      if (own->second.line != line.line || own->second.file != line.file) backward = nullptr;
    } else if (backward != nullptr && own->second.file.empty() &&
               !own->second.operator_name.empty()) {
      const auto [entry, is_new] =
          joined.try_emplace({*backward->site, own->first}, static_cast<trace::SiteId>(next_id));
      call.site = entry->second;
      if (!is_new) continue;
      trace::Site& site = trace.sites.emplace_back(sites.at(*backward->site));
      site.id = static_cast<trace::SiteId>(next_id++);
      site.operator_name = own->second.operator_name;
    }
  }
}

}  // namespace streams::record
