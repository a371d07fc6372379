/// @file
/// A playground program: a few settings and a list of calls, each a line of words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "profile/profile.hpp"

namespace streams::playground {

/// What a word after the first says.
enum class Field : std::uint8_t {
  Card,
  Chunks,
  Connections,
  StreamKind,
  Urgent,
  Goal,
  Buffer,
  Mebibytes,
  Memory,
  Data,
  Stream,
  Event,
  Microseconds,
  Grid,
};

/// What a line's first word says. The settings come before Upload.
enum class Verb : std::uint8_t {
  Card,
  Chunks,
  Connections,
  Streams,
  Urgent,
  Goal,
  Buffer,
  Upload,
  Kernel,
  Download,
  Memset,
  Callback,
  Record,
  Wait,
  SyncStream,
  SyncEvent,
  SyncDevice,
  Scratch,
  Work,
  Read,
  Write,
  For,
  End,
};

/// A word that a field allows.
struct Choice {
  std::string word;
  std::string label;
};

/// A field's name and its words. One that lists none takes any whole number.
struct FieldForm {
  std::string_view name;
  std::vector<Choice> choices;
};

/// How a verb's lines are written.
struct VerbForm {
  std::string_view word;
  std::string_view label;
  std::vector<Field> fields;
};

/// By Field.
[[nodiscard]] const std::vector<FieldForm>& field_forms();

/// By Verb.
[[nodiscard]] const std::vector<VerbForm>& verb_forms();

/// A setting or a call.
struct Line {
  Verb verb{};
  std::vector<std::string> words;  ///< One for each of the verb's fields.

  /// Empty if the verb has no such field.
  [[nodiscard]] std::string_view operator[](Field field) const;

  /// 0 if the word is no number.
  [[nodiscard]] std::uint32_t number(Field field) const;

  /// The name of the buffer that it uses; empty if there is none.
  [[nodiscard]] std::string_view buffer() const;
};

/// Memory of one size on the host and on the device.
struct Buffer {
  std::string name;
  std::uint64_t bytes = 0;
  bool pinned = true;
};

/// A kernel, and the host, touch this many evenly spaced ints of a buffer or a chunk.
inline constexpr std::uint32_t samples = 64;

/// A large grid fills the device this many times over.
inline constexpr std::uint32_t large_grid_waves = 4;

/// The most calls that a program may have; a loop's count once.
inline constexpr std::size_t most_calls = 40;

/// A whole program. Between For and End, a buffer means its chunk `i`. Elsewhere `i` is 0.
struct Program {
  std::vector<Line> settings;  ///< All of them, with one for each buffer that has been mentioned.
  std::vector<Line> calls;

  /// The only setting with this verb.
  [[nodiscard]] const Line& operator[](Verb setting) const;

  [[nodiscard]] std::uint32_t chunks() const { return (*this)[Verb::Chunks].number(Field::Chunks); }
  [[nodiscard]] const profile::Profile& card() const;

  /// Those that a call uses.
  [[nodiscard]] std::vector<Buffer> buffers() const;

  /// The highest number among the streams, or the events, that its calls use.
  [[nodiscard]] std::uint32_t count_of(Field field) const;

  /// How long each block of a kernel waits. In a loop, one with data does a chunk's share.
  [[nodiscard]] std::int64_t block_nanoseconds(const Line& kernel, bool in_loop) const;
};

/// Reads lines that end in a line break or a full stop. A line that starts with `#` is a comment.
/// @throws support::UsageError naming the line and what is wrong with it.
[[nodiscard]] Program parse(std::string_view text);

}  // namespace streams::playground
