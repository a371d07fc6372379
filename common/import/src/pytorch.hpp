/// @file
/// The JSON of PyTorch's profiler.
#pragma once

#include "capture.hpp"
#include "trace/reader.hpp"

namespace streams::importing {

/// Reads what `export_chrome_trace` and `tensorboard_trace_handler` write: one process.
class PyTorchFormat final : public trace::ForeignFormat {
 public:
  explicit PyTorchFormat(const trace::Limits& limits) {
    capture_.most_records = limits.imported_records;
  }

  void on_member(std::string_view key, const trace::JsonTree& value) override;
  void on_list() override {}
  void on_element(const trace::JsonTree& element) override;
  [[nodiscard]] bool takes_bare_words() const override { return true; }
  [[nodiscard]] bool is_recognized() const override { return is_recognized_; }
  [[nodiscard]] trace::Trace finish() override;

 private:
  struct Event;

  void add_call(const Event& event);
  void add_work(const Event& event, trace::OperationKind kind);
  void add_handles(const Event& event);
  void add_scope(const Event& event, Scope::Kind kind);
  void match_threads();

  Capture capture_;
  bool is_recognized_ = false;
  /// In old files, by the id that a call names: the operator's place in Capture::scopes.
  std::unordered_map<Key, std::size_t> operators_;
  std::vector<std::pair<std::size_t, Key>> external_ids_;  ///< Of calls, in old files.
};

}  // namespace streams::importing
