/// @file
/// The bytes of a trace, a block at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace streams::trace {

/// A file or a pipe, unpacked if it holds gzip data; or text in memory.
/// @throws Refusal, at any point, if it cannot be read or has more than `most_bytes`.
class Input {
 public:
  /// A file's path, to tell it from a trace's text.
  struct Path {
    const std::string& text;
  };

  Input(Path path, std::uint64_t most_bytes);
  Input(std::string_view text, std::uint64_t most_bytes);

  /// Reads `size` bytes, or what is left, and returns how many.
  std::size_t read(char* to, std::size_t size);

  /// How many bytes have been read.
  [[nodiscard]] std::uint64_t position() const { return position_; }

  /// How many there are if the rest unpacks as the beginning did; 0 for a pipe.
  [[nodiscard]] std::uint64_t expected_size() const;

 private:
  void check_size(std::uint64_t bytes) const;
  void check_unpacking();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_{nullptr, nullptr};
  std::string_view text_;
  std::uint64_t most_bytes_;
  std::uint64_t stored_size_ = 0;
  std::uint64_t position_ = 0;
};

}  // namespace streams::trace
