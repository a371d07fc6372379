/// @file
/// nvcc preprocesses a file twice, with and without `__CUDA_ARCH__`. This joins the two results
/// into one program, function by function.

#include <algorithm>
#include <map>
#include <set>

#include "messages.hpp"
#include "passes.hpp"
#include "simcc/rewrite.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

using BySignature = std::map<std::string, std::vector<DeviceFunction>>;

// One of the two results. Reading its outline edits a Source, so that gets a copy of its own.
struct Pass {
  explicit Pass(std::string_view text) : source(text) {
    Source outlined = source;
    Position end = 0;
    for (const DeviceFunction& function : read_outline(outlined).functions) {
      const Position body = *function.shape.body;
      if (body < end) continue;  // a lambda or a local class goes with the function around it
      end = source.partner(body);
      functions[source.spell({function.shape.name.begin, body})].push_back(function);
    }
  }

  [[nodiscard]] Span body_of(const DeviceFunction& function) const {
    return {*function.shape.body, source.after(*function.shape.body)};
  }

  // The program's next own token, from `at` on, that is outside the bodies that were compared.
  [[nodiscard]] Position skip_compared(Position at) const {
    for (;;) {
      if (compared.count(at) != 0) {
        at = source.after(at);
      } else if (source[at].kind == TokenKind::Pragma || source[at].in_system_header) {
        ++at;
      } else {
        return at;
      }
    }
  }

  Source source;
  BySignature functions;
  std::set<Position> compared;
};

void join_bodies(Pass& host, const DeviceFunction& on_host, Pass& device,
                 const DeviceFunction& on_device) {
  const Span own = host.body_of(on_host);
  const Span other = device.body_of(on_device);
  host.compared.insert(own.begin);
  device.compared.insert(other.begin);
  if (host.source.spell(own) == device.source.spell(other)) return;

  const char* const first = device.source[other.begin].text.data();
  const std::string for_device = device.source.line_marker(other.begin) +
                                 std::string(first, device.source[other.end - 1].text.end()) +
                                 host.source.line_marker(own.begin);
  if (is_device_only(on_host.space)) {
    host.source.erase(own);
    host.source.replace(own.begin, for_device);
  } else {
    host.source.insert_before(own.begin,
                              "{ if (::streams_sim::is_on_device())" + for_device + "else ");
    host.source.insert_after(own.end - 1, " }");
  }
}

std::string warning_about_the_rest(const Pass& host, const Pass& device) {
  Position own = host.skip_compared(0);
  Position other = device.skip_compared(0);
  while (own < host.source.size() && host.source.is(own, device.source[other].text)) {
    own = host.skip_compared(own + 1);
    other = device.skip_compared(other + 1);
  }
  if (own >= host.source.size() && other >= device.source.size()) return "";
  const bool is_own_first =
      other >= device.source.size() ||
      (own < host.source.size() && host.source[own].line <= device.source[other].line);
  return (is_own_first ? host.source.place(own) : device.source.place(other)) +
         ": warning: outside the bodies of device functions, the simulator leaves __CUDA_ARCH__ "
         "undefined\n";
}

}  // namespace

bool may_depend_on_architecture(std::string_view text) {
  if (mentions(text, {"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"})) return true;
  constexpr std::string_view name = "__CUDA_ARCH__";
  if (text.find(name) == std::string_view::npos) return false;
  const std::vector<std::string> lines = support::lines_of(text);
  return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
    // This common test holds on the host, and on every card that CUDA 13 supports.
    return line.find(name) != std::string::npos &&
           line != "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700";
  });
}

std::vector<std::string> own_files_of(std::string_view preprocessed) {
  std::set<std::string> files;
  for (std::size_t at = 0; (at = preprocessed.find("# 1 \"", at)) != std::string_view::npos;) {
    const std::string_view marker = preprocessed.substr(at, preprocessed.find('\n', at) - at);
    const bool begins_line = at == 0 || preprocessed[at - 1] == '\n';
    const std::size_t open = marker.find('"');
    const std::size_t close = marker.rfind('"');
    if (begins_line && marker.find('3', close) == std::string_view::npos) {
      files.insert(path_in(marker.substr(open, close + 1 - open)));
    }
    at += marker.size();
  }
  return {files.begin(), files.end()};
}

JoinedPasses join_passes(std::string_view for_host, std::string_view for_device) {
  Pass host(for_host);
  Pass device(for_device);
  for (const auto& [signature, on_host] : host.functions) {
    const std::vector<DeviceFunction>& on_device = device.functions[signature];
    if (on_device.size() != on_host.size()) continue;
    for (std::size_t i = 0; i < on_host.size(); ++i) {
      join_bodies(host, on_host[i], device, on_device[i]);
    }
  }
  return {host.source.edited(), warning_about_the_rest(host, device)};
}

}  // namespace streams::simcc
