/// @file
/// The two functions that JavaScript calls. A result lasts until the next call.
#include "playground/answer.hpp"

namespace {

const char* kept(std::string text) {
  static std::string last;
  last = std::move(text);
  return last.c_str();
}

}  // namespace

extern "C" const char* forms() { return kept(streams::playground::forms()); }

extern "C" const char* answer(const char* text, const char* challenge) {
  return kept(streams::playground::answer(text, challenge));
}
