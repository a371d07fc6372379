/// @file
/// Moves a window over an input.
#include "json_window.hpp"

#include <algorithm>
#include <cstring>

#include "support/text.hpp"
#include "trace/refusal.hpp"

namespace streams::trace {
namespace {

/// Larger, it falls out of the cache with its index; smaller, too many events are parsed twice.
constexpr std::size_t block_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_unfinished_bytes = std::size_t{1} << 31U;  // simdjson takes twice that.
constexpr std::size_t longest_escape = 6;                             // One byte, as \u0001.

/// simdjson takes only UTF-8, and an editor may have saved a name in another encoding.
void replace_invalid_bytes(char* at, const char* end) {
  while (at != end) {
    const std::ptrdiff_t longest = std::min<std::ptrdiff_t>(4, end - at);
    std::ptrdiff_t length = 1;
    while (static_cast<unsigned char>(*at) > 0x7F && length <= longest &&
           !simdjson::validate_utf8(at, length))
      ++length;
    if (length > longest) *at = '?';
    at += length > longest ? 1 : length;
  }
}

}  // namespace

JsonWindow::JsonWindow(Input& input, const Limits& limits) : input_(input), limits_(limits) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  read_more();
  if (support::starts_with(unfinished(), byte_order_mark)) done_ = byte_order_mark.size();
}

std::string_view JsonWindow::peek() {
  for (;; read_more()) {
    done_ += std::min(unfinished().find_first_not_of(" \t\r\n"), size_ - done_);
    if (done_ < size_ || has_all_) return unfinished().substr(0, 1);
  }
}

simdjson::ondemand::document& JsonWindow::open(std::string_view opening) {
  constexpr std::size_t usual_gap_between_commas = 256;
  text_.replace(0, opening.size(), opening);
  opening_size_ = opening.size();
  first_shown_ = done_;
  // A window that ends within a string is indexed twice, and few strings have a comma.
  const std::size_t comma = unfinished().rfind(',');
  std::size_t count = unfinished().size();
  if (!has_all_ && comma < count && count - comma < usual_gap_between_commas) count = comma;
  ends_at_damage_ = show(count) != simdjson::SUCCESS;
  if (ends_at_damage_) {
    // simdjson does not say where a string holds a control character.
    std::size_t good = 0;
    while (count - good > 1) {
      const std::size_t middle = good + ((count - good) / 2);
      (show(middle) == simdjson::SUCCESS ? good : count) = middle;
    }
    show(good);
  }
  return document_;
}

void JsonWindow::recover(const char* place) {
  const std::size_t offset = offset_of(place);
  if (offset < shown_ || ends_at_damage_) {
    throw InvalidJson(input_.position() - size_ + first_shown_ + offset);
  }
  if (ends_in_string_ &&
      (text().size() - text().rfind('"')) / longest_escape > limits_.text_bytes) {
    refuse_long_value();
  }
  if (has_all_)
    throw EndedEarly("is truncated: it ends after " + std::to_string(input_.position()) + " bytes");
  read_more();
}

/// At least doubles what is unfinished, so that a long value is parsed only a few times.
void JsonWindow::read_more() {
  if (size_ - done_ >= most_unfinished_bytes) refuse_long_value();
  size_ -= done_;
  std::memmove(bytes_.data(), bytes_.data() + std::exchange(done_, 0), size_);
  const std::size_t wanted = std::min(std::max(block_bytes, size_), most_unfinished_bytes - size_);
  bytes_.resize(std::max(bytes_.size(), size_ + wanted));
  const std::size_t count = input_.read(bytes_.data() + size_, wanted);
  size_ += count;
  has_all_ = count < wanted;
}

simdjson::error_code JsonWindow::show(std::size_t count) {
  shown_ = count;
  text_.resize(opening_size_);
  text_.append(bytes_, first_shown_, count);
  simdjson::error_code error = index_with(" !}");
  ends_in_string_ = error == simdjson::UNCLOSED_STRING;
  const std::string_view ending = ends_in_string_ ? " \" !}" : " !}";
  if (ends_in_string_) error = index_with(ending);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error != simdjson::UTF8_ERROR) return error;
  replace_invalid_bytes(text_.data(), text_.data() + text().size());
  return index_with(ending);
}

simdjson::error_code JsonWindow::index_with(std::string_view ending) {
  const std::size_t size = text().size() + ending.size();
  text_.resize(text().size());
  text_.append(ending).append(simdjson::SIMDJSON_PADDING, ' ');
  return parser_.iterate(text_.data(), size, text_.size()).get(document_);
}

}  // namespace streams::trace
