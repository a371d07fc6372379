/// @file
/// Shows simdjson a long input piece by piece. It takes only whole documents, and a whole trace
/// with its index would need more memory than all the records.
#pragma once

#include <simdjson.h>

#include <string>
#include <string_view>

#include "trace/input.hpp"
#include "trace/limits.hpp"

namespace streams::trace {

/// The unfinished part of an input, as far as it has been read, dressed up as a document. That ends
/// in a token which is valid nowhere, so parsing fails at the window's end if not sooner.
class JsonWindow {
 public:
  /// Skips a byte-order mark.
  JsonWindow(Input& input, const Limits& limits);

  /// Drops white space, and returns the first of what follows; nothing at the input's end.
  std::string_view peek();

  /// Where in the input the unfinished part begins.
  [[nodiscard]] std::uint64_t position() const { return input_.position() - size_ + done_; }

  /// `opening` stands for what has been finished.
  simdjson::ondemand::document& open(std::string_view opening);

  /// The document's text up to the window's end.
  [[nodiscard]] std::string_view text() const { return {text_.data(), opening_size_ + shown_}; }

  /// Marks all before a place in text() as finished.
  void finish_before(const char* place) { done_ = first_shown_ + offset_of(place); }

  /// Takes the place at which parsing failed. If that is the window's end, reads more.
  /// @throws Refusal otherwise, or if there is no more.
  void recover(const char* place);

 private:
  [[nodiscard]] std::size_t offset_of(const char* place) const {
    return std::min(static_cast<std::size_t>(place - text_.data()) - opening_size_, shown_);
  }
  [[nodiscard]] std::string_view unfinished() const {
    return {bytes_.data() + done_, size_ - done_};
  }
  void read_more();
  simdjson::error_code show(std::size_t count);
  simdjson::error_code index_with(std::string_view ending);

  Input& input_;
  const Limits& limits_;
  std::string bytes_;  ///< Of the input. The first `size_` are in use, and `done_` finished.
  std::size_t size_ = 0;
  std::size_t done_ = 0;
  bool has_all_ = false;

  std::string text_;  ///< The opening, `shown_` bytes from `first_shown_` on, and an ending.
  std::size_t opening_size_ = 0;
  std::size_t first_shown_ = 0;
  std::size_t shown_ = 0;
  bool ends_in_string_ = false;
  bool ends_at_damage_ = false;
  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
};

}  // namespace streams::trace
