/// @file
/// Places in the source, and the callers that tell them apart.
#include "sites.hpp"

#include <map>
#include <tuple>

#include "ids.hpp"

namespace streams::trace {
namespace {

/// Every stack as a path from the root, innermost line first.
class StackTree {
 public:
  /// The branches that a site's own line and each of its callers lead to.
  std::vector<std::size_t> add(const Site& site) {
    std::vector<std::size_t> path{follow(0, site.file, site.line)};
    for (const Caller& each : site.callers)
      path.push_back(follow(path.back(), each.file, each.line));
    return path;
  }

  [[nodiscard]] bool forks_at(std::size_t branch) const { return forks_[branch] > 1; }

 private:
  std::size_t follow(std::size_t from, std::string_view file, std::uint32_t line) {
    const auto [entry, is_new] = branches_.try_emplace({from, file, line}, forks_.size());
    if (is_new) {
      ++forks_[from];
      forks_.push_back(0);
    }
    return entry->second;
  }

  std::map<std::tuple<std::size_t, std::string_view, std::uint32_t>, std::size_t> branches_;
  std::vector<std::size_t> forks_{0};
};

std::string line_text(const std::string& file, std::uint32_t line) {
  return file.substr(file.rfind('/') + 1) + ":" + std::to_string(line);
}

}  // namespace

void mark_telling_callers(Trace& trace) {
  StackTree tree;
  for (const Site& site : trace.sites) tree.add(site);
  for (Site& site : trace.sites) {
    const std::vector<std::size_t> path = tree.add(site);
    bool in_wrapper = true;
    for (std::size_t i = 0; i < site.callers.size(); ++i) {
      in_wrapper = in_wrapper && site.callers[i].of_wrapper;
      site.callers[i].is_telling = in_wrapper || tree.forks_at(path[i]);
    }
  }
}

void merge_equal_sites(Trace& trace) {
  StackTree tree;
  std::map<std::pair<std::size_t, std::string_view>, SiteId> firsts;
  std::vector<SiteId> merged;
  std::vector<Site> kept;
  for (const Site& site : trace.sites) {
    const bool is_known = !site.file.empty() || !site.operator_name.empty();
    const std::pair key{tree.add(site).back(), std::string_view(site.operator_name)};
    merged.push_back(is_known ? firsts.try_emplace(key, site.id).first->second : site.id);
    if (merged.back() == site.id) kept.push_back(site);
  }
  trace.sites = std::move(kept);
  map_ids<SiteId>(trace, [&](SiteId id) { return merged[index(id)]; });
  normalize(trace);
}

std::string location(const Trace& trace, std::optional<SiteId> site) {
  if (!site || trace[*site].file.empty()) return {};
  return line_text(trace[*site].file, trace[*site].line);
}

std::vector<std::string> locations(const Trace& trace, std::optional<SiteId> site) {
  std::vector<std::string> places{location(trace, site)};
  if (places.front().empty()) return {};
  for (const Caller& caller : trace[*site].callers) {
    if (caller.is_telling) places.push_back(line_text(caller.file, caller.line));
  }
  return places;
}

}  // namespace streams::trace
