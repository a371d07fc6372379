/// @file
/// States that a reader could reach: a lesson's program or a challenge, after some random edits.
#pragma once

#include <algorithm>
#include <filesystem>
#include <random>

#include "playground/program.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::playground {

inline std::vector<std::filesystem::path> files_in(const std::string& folder,
                                                   const std::string& suffix) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(COURSE_FOLDER "/" + folder)) {
    if (support::ends_with(entry.path().string(), suffix)) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

inline std::vector<std::filesystem::path> lesson_programs() {
  return files_in("lessons", "/playground.txt");
}
inline std::vector<std::filesystem::path> challenges() {
  return files_in("common/playground/challenges", ".txt");
}

inline std::string text_of(const Program& program) {
  std::string text;
  for (const std::vector<Line>* lines : {&program.settings, &program.calls}) {
    for (const Line& line : *lines) {
      text.append(verb_forms().at(static_cast<std::size_t>(line.verb)).word);
      text.append(" ").append(support::join(line.words, " ")).append("\n");
    }
  }
  return text;
}

inline Program random_program(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t end) { return random() % end; };
  const auto any_word = [&](Field field) {
    const std::vector<Choice>& choices = field_forms().at(static_cast<std::size_t>(field)).choices;
    return choices.empty() ? "0" : choices[below(choices.size())].word;
  };
  const auto change = [&](Line& line) {
    if (line.words.empty()) return;
    const std::size_t at = line.verb == Verb::Buffer ? 1 + below(2) : below(line.words.size());
    line.words[at] = any_word(verb_forms().at(static_cast<std::size_t>(line.verb)).fields[at]);
  };
  std::vector<std::filesystem::path> starts = lesson_programs();
  for (const auto& path : challenges()) starts.push_back(path);
  Program program = parse(support::read_file(starts[seed % starts.size()]));
  std::vector<Line>& calls = program.calls;
  for (std::size_t edits = 1 + below(8); edits > 0; --edits) {
    const auto call = calls.begin() + static_cast<std::ptrdiff_t>(below(calls.size()));
    const std::size_t kind = below(6);
    if (kind == 0) change(program.settings[below(program.settings.size())]);
    if (kind == 1 || kind == 2) change(*call);
    if (kind == 3 && call + 1 != calls.end() && std::min(call[0].verb, call[1].verb) < Verb::For)
      std::iter_swap(call, call + 1);
    if (kind == 4 && call->verb < Verb::For && calls.size() > 1) calls.erase(call);
    if (kind != 5) continue;
    const auto first = static_cast<std::size_t>(Verb::Upload);
    const std::size_t verb = first + below(static_cast<std::size_t>(Verb::For) - first);
    Line& added = *calls.insert(call, {static_cast<Verb>(verb)});
    for (const Field field : verb_forms()[verb].fields) added.words.push_back(any_word(field));
  }
  return parse(text_of(program));
}

}  // namespace streams::playground
