/// @file
/// The bytes of a trace, a block at a time, so that a large file is never in memory at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace streams::trace {

/// A file, a pipe, or text in memory.
class Input {
 public:
  /// What the JSON parser reads through. All iterators share the Input's position.
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    explicit Iterator(Input& input) : input_(&input) {}
    char operator*() const { return *input_->next_; }
    Iterator& operator++() {
      ++input_->next_;
      return *this;
    }
    /// Whether any bytes are left; `end` only stands for the end.
    bool operator!=(const Iterator& /*end*/) const {
      return input_->next_ != input_->end_ || input_->refill();
    }
    bool operator==(const Iterator& end) const { return !(*this != end); }

   private:
    Input* input_;
  };

  /// A file's path, to tell it from a trace's text.
  struct Path {
    const std::string& text;
  };

  /// @throws Refusal if it cannot be read or has more than `most_bytes`; later reads may too.
  Input(Path path, std::uint64_t most_bytes);
  Input(std::string_view text, std::uint64_t most_bytes);
  ~Input();
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Whether reading has run into the end, or into the zeros that a crash can leave there.
  [[nodiscard]] bool exhausted() const { return exhausted_ || last_byte() == '\0'; }

  /// The byte read last; a space before the first.
  [[nodiscard]] char last_byte() const { return position() > 0 ? next_[-1] : ' '; }

  /// How many bytes were read.
  [[nodiscard]] std::uint64_t position() const {
    return delivered_ - static_cast<std::uint64_t>(end_ - next_);
  }

  /// Refuses the input if it goes on for more than `bytes` from here without another call of this.
  void expect_value_within(std::uint64_t bytes) { value_ends_by_ = position() + bytes; }

 private:
  bool refill();
  void check_size(std::uint64_t bytes) const;

  int descriptor_ = -1;
  std::uint64_t most_bytes_;
  std::uint64_t value_ends_by_ = UINT64_MAX;
  std::uint64_t delivered_ = 0;
  std::string block_;
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  bool exhausted_ = false;
};

}  // namespace streams::trace
