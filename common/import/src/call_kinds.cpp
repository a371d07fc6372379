/// @file
/// Classifies calls by their names.
#include "call_kinds.hpp"

#include <algorithm>
#include <array>

#include "support/cuda_errors.h"
#include "support/text.hpp"

namespace streams::importing {
namespace {

using trace::CallKind;

/// By how a name begins after its prefix; the first that fits counts.
constexpr std::array<std::pair<std::string_view, CallKind>, 32> kinds{{
    {"LaunchHostFunc", CallKind::Other},
    {"Launch", CallKind::Launch},
    {"GraphLaunch", CallKind::GraphLaunch},
    {"Memcpy", CallKind::Copy},
    {"Memset", CallKind::Memset},
    {"EventRecord", CallKind::EventRecord},
    {"StreamWaitEvent", CallKind::StreamWait},
    {"StreamSynchronize", CallKind::StreamSync},
    {"StreamQuery", CallKind::StreamQuery},
    {"EventSynchronize", CallKind::EventSync},
    {"EventQuery", CallKind::EventQuery},
    {"DeviceSynchronize", CallKind::DeviceSync},
    {"ThreadSynchronize", CallKind::DeviceSync},
    {"CtxSynchronize", CallKind::DeviceSync},
    {"DeviceReset", CallKind::DeviceSync},
    // No file names the stream of these.
    {"MallocAsync", CallKind::Other},
    {"MallocFromPool", CallKind::Other},
    {"MemAllocAsync", CallKind::Other},
    {"MemAllocFromPool", CallKind::Other},
    {"FreeAsync", CallKind::Other},
    {"MemFreeAsync", CallKind::Other},
    {"Malloc", CallKind::Allocate},
    {"MemAlloc", CallKind::Allocate},
    {"HostAlloc", CallKind::Allocate},
    {"MemHostAlloc", CallKind::Allocate},
    {"HostRegister", CallKind::Allocate},
    {"MemHostRegister", CallKind::Allocate},
    {"Free", CallKind::Free},
    {"MemFree", CallKind::Free},
    {"HostUnregister", CallKind::Free},
    {"MemHostUnregister", CallKind::Free},
    {"", CallKind::Other},
}};

}  // namespace

CallMeaning meaning_of(std::string_view symbol) {
  symbol.remove_prefix(std::min(symbol.find_first_not_of('_'), symbol.size()));
  const std::string_view name = symbol.substr(0, symbol.find('_'));
  const std::string_view verb =
      name.substr(std::min(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), name.size()));
  const auto has = [&](std::string_view part) { return verb.find(part) != std::string_view::npos; };
  const auto fits = [&](const auto& row) { return support::starts_with(verb, row.first); };
  CallMeaning meaning{name, std::find_if(kinds.begin(), kinds.end(), fits)->second};
  meaning.synchronous =
      (meaning.kind == CallKind::Copy || meaning.kind == CallKind::Memset) && !has("Async");
  meaning.allocates_managed = meaning.kind == CallKind::Allocate && has("Managed");
  meaning.is_telling = has("ModuleLoad") || has("LibraryLoad") || has("GraphInstantiate");
  return meaning;
}

std::string error_name(std::int64_t code) {
#define STREAMS_NAME_IF_EQUAL(name, value, description) \
  if (code == (value)) return #name;
  STREAMS_CUDA_ERRORS(STREAMS_NAME_IF_EQUAL)
#undef STREAMS_NAME_IF_EQUAL
  return "error " + std::to_string(code);
}

}  // namespace streams::importing
