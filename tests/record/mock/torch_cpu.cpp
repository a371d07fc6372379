/// @file
/// The functions of PyTorch's that the recorder hooks into, under their real names.
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace c10 {

struct Device {
  std::int8_t type, index;
};

std::int64_t reported_bytes = 0;

void reportMemoryUsageToProfiler(void* /*block*/, std::int64_t bytes, std::size_t /*in_use*/,
                                 std::size_t /*reserved*/, Device /*device*/) {
  reported_bytes += bytes;
}

}  // namespace c10

namespace at {

struct RecordFunction {
  [[nodiscard]] const char* name() const;
  std::string text;
  std::size_t scope = 0;
};

const char* RecordFunction::name() const { return text.c_str(); }

struct RecordFunctionCallback {
  std::unique_ptr<char> (*start)(const RecordFunction&);
  void (*end)(const RecordFunction&, char*);
  double sampling_probability;
  std::array<bool, 10> scopes;
  bool needs_inputs, needs_outputs, needs_ids;
};

std::vector<RecordFunctionCallback> callbacks;
thread_local std::deque<RecordFunction> open;

std::uint64_t addGlobalCallback(RecordFunctionCallback callback) {
  callbacks.push_back(callback);
  return callbacks.size();
}

}  // namespace at

extern "C" {

void enter(const char* name, int scope) {
  at::open.push_back({name, static_cast<std::size_t>(scope)});
  for (const at::RecordFunctionCallback& each : at::callbacks) {
    if (each.scopes.at(at::open.back().scope)) each.start(at::open.back());
  }
}

void leave() {
  for (const at::RecordFunctionCallback& each : at::callbacks) {
    if (each.scopes.at(at::open.back().scope)) each.end(at::open.back(), nullptr);
  }
  at::open.pop_back();
}

std::int64_t reported_bytes() { return c10::reported_bytes; }
}
