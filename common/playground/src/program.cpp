/// @file
/// The words of a playground program, and how they are read.
#include "playground/program.hpp"

#include <algorithm>
#include <map>

#include "cards.hpp"
#include "support/error.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::playground {
namespace {

constexpr std::size_t longest_text = 8192;

constexpr std::string_view default_settings =
    "card reference. chunks 4. connections 8. streams blocking. urgent none. goal 0";

template <typename Label>
std::vector<Choice> numbers(std::initializer_list<unsigned> values, Label label) {
  std::vector<Choice> choices;
  for (const unsigned value : values) choices.push_back({std::to_string(value), label(value)});
  return choices;
}

std::vector<Choice> with(std::vector<Choice> first, const std::vector<Choice>& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

const std::map<std::string, profile::Profile, std::less<>>& cards() {
  static const auto all = [] {
    std::map<std::string, profile::Profile, std::less<>> read;
    for (const auto& [label, text] : card_texts) {
      profile::Profile card = profile::parse(text, label);
      card.description = label;
      read.emplace(card.name, card);
    }
    return read;
  }();
  return all;
}

std::vector<FieldForm> make_field_forms() {
  const auto plain = [](unsigned value) { return std::to_string(value); };
  const auto named = [](const char* noun) {
    return [noun](unsigned value) { return noun + std::to_string(value); };
  };
  const auto size = [](unsigned value) { return support::bytes_text(std::uint64_t{value} << 20U); };
  const auto time = [](unsigned value) {
    return value < 1000 ? std::to_string(value) + " µs" : std::to_string(value / 1000) + " ms";
  };
  std::vector<Choice> card_names;
  for (const auto& [name, card] : cards()) card_names.push_back({name, card.description});
  const std::vector<Choice> buffers{{"a", "a"}, {"b", "b"}, {"c", "c"}, {"d", "d"}};
  const std::vector<Choice> streams = numbers({1, 2, 3, 4}, named("stream "));
  return {
      {"card", card_names},
      {"chunks", numbers({1, 2, 4, 8, 16, 32, 64}, plain)},
      {"connections", numbers({1, 2, 4, 8, 16, 32}, plain)},
      {"kind", {{"blocking", "blocking"}, {"non-blocking", "non-blocking"}}},
      {"urgent", with({{"none", "no stream"}}, streams)},
      {"goal", {}},
      {"buffer", buffers},
      {"size", numbers({1, 4, 16, 32, 64, 128}, size)},
      {"memory", {{"pinned", "pinned"}, {"pageable", "pageable"}}},
      {"data", with({{"none", "no data"}}, buffers)},
      {"stream", with(with({{"0", "default stream"}}, streams), {{"i", "stream 1 + i"}})},
      {"event", numbers({1, 2, 3}, named("event "))},
      {"time", numbers({2, 20, 100, 250, 500, 1000, 2000, 4000, 10000}, time)},
      {"grid", {{"small", "1 block"}, {"large", "fills the GPU"}}},
  };
}

bool is_allowed(const FieldForm& field, const std::string& word) {
  constexpr std::size_t most_digits = 9;
  if (field.choices.empty()) return support::whole_number(word) && word.size() <= most_digits;
  return std::any_of(field.choices.begin(), field.choices.end(),
                     [&](const Choice& choice) { return choice.word == word; });
}

Line parse_line(std::string_view text) {
  const auto refuse = [&](const std::string& why) {
    constexpr std::size_t longest_quote = 40;
    return support::UsageError("\"" + support::printable(text.substr(0, longest_quote)) +
                               "\": " + why);
  };
  std::vector<std::string> words = support::split(support::replace_all(text, "\t", " "), ' ');
  words.erase(std::remove(words.begin(), words.end(), ""), words.end());
  const std::vector<VerbForm>& verbs = verb_forms();
  const auto form = std::find_if(verbs.begin(), verbs.end(),
                                 [&](const VerbForm& each) { return each.word == words[0]; });
  if (form == verbs.end()) throw refuse("there is no such call or setting");
  words.erase(words.begin());
  if (words.size() != form->fields.size()) {
    throw refuse("it takes " + support::count_text(form->fields.size(), "more word"));
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    const FieldForm& field = field_forms().at(static_cast<std::size_t>(form->fields[i]));
    if (is_allowed(field, words[i])) continue;
    std::vector<std::string> allowed;
    allowed.reserve(field.choices.size());
    for (const Choice& choice : field.choices) allowed.push_back(choice.word);
    throw refuse("the " + std::string(field.name) + " must be " +
                 (allowed.empty() ? "a whole number" : "one of " + support::join(allowed, ", ")));
  }
  return {static_cast<Verb>(form - verbs.begin()), words};
}

/// The setting that `line` would replace.
std::vector<Line>::iterator find_setting(Program& program, const Line& line) {
  return std::find_if(program.settings.begin(), program.settings.end(), [&](const Line& each) {
    return each.verb == line.verb && each.buffer() == line.buffer();
  });
}

void add_lines(std::string_view text, Program& program) {
  for (const std::string& row : support::lines_of(text)) {
    if (support::starts_with(support::trim(row), "#")) continue;
    for (const std::string& part : support::split(row, '.')) {
      if (support::trim(part).empty()) continue;
      const Line line = parse_line(support::trim(part));
      if (line.verb >= Verb::Upload) {
        program.calls.push_back(line);
      } else if (const auto old = find_setting(program, line); old != program.settings.end()) {
        *old = line;
      } else {
        program.settings.push_back(line);
      }
    }
  }
}

/// Checks the loops, and declares the buffers that have no setting.
void complete(Program& program) {
  bool in_loop = false;
  for (Line& call : program.calls) {
    if (call.verb == Verb::For || call.verb == Verb::End) {
      if (in_loop != (call.verb == Verb::End)) {
        throw support::UsageError(in_loop ? "a loop cannot hold another" : "an `end` has no `for`");
      }
      in_loop = !in_loop;
    }
    if (call.buffer().empty()) continue;
    const Line buffer{Verb::Buffer, {std::string(call.buffer()), "32", "pinned"}};
    if (find_setting(program, buffer) == program.settings.end()) program.settings.push_back(buffer);
  }
  if (in_loop) throw support::UsageError("a `for` has no `end`");
}

}  // namespace

const std::vector<FieldForm>& field_forms() {
  static const std::vector<FieldForm> forms = make_field_forms();
  return forms;
}

const std::vector<VerbForm>& verb_forms() {
  using F = Field;
  static const std::vector<VerbForm> forms{
      {"card", "Card", {F::Card}},
      {"chunks", "Chunks", {F::Chunks}},
      {"connections", "Connections", {F::Connections}},
      {"streams", "Streams are", {F::StreamKind}},
      {"urgent", "High priority", {F::Urgent}},
      {"goal", "Goal", {F::Goal}},
      {"buffer", "Buffer", {F::Buffer, F::Mebibytes, F::Memory}},
      {"upload", "upload", {F::Buffer, F::Stream}},
      {"kernel", "kernel", {F::Data, F::Microseconds, F::Grid, F::Stream}},
      {"download", "download", {F::Buffer, F::Stream}},
      {"memset", "memset", {F::Buffer, F::Stream}},
      {"callback", "host function", {F::Microseconds, F::Stream}},
      {"record", "record", {F::Event, F::Stream}},
      {"wait", "wait for", {F::Event, F::Stream}},
      {"sync", "sync", {F::Stream}},
      {"sync-event", "sync on", {F::Event}},
      {"sync-device", "sync the device", {}},
      {"scratch", "cudaMalloc and cudaFree", {}},
      {"work", "host works", {F::Microseconds}},
      {"read", "host reads", {F::Buffer}},
      {"write", "host writes", {F::Buffer}},
      {"for", "for each chunk i", {}},
      {"end", "end of the loop", {}},
  };
  return forms;
}

std::string_view Line::operator[](Field field) const {
  const std::vector<Field>& fields = verb_forms().at(static_cast<std::size_t>(verb)).fields;
  const auto place =
      static_cast<std::size_t>(std::find(fields.begin(), fields.end(), field) - fields.begin());
  return place < words.size() ? std::string_view(words[place]) : std::string_view();
}

std::uint32_t Line::number(Field field) const {
  return static_cast<std::uint32_t>(support::whole_number((*this)[field]).value_or(0));
}

std::string_view Line::buffer() const {
  const std::string_view name = (*this)[verb == Verb::Kernel ? Field::Data : Field::Buffer];
  return name == "none" ? std::string_view() : name;
}

const Line& Program::operator[](Verb setting) const {
  return *std::find_if(settings.begin(), settings.end(),
                       [&](const Line& each) { return each.verb == setting; });
}

const profile::Profile& Program::card() const {
  return cards().find((*this)[Verb::Card][Field::Card])->second;
}

std::vector<Buffer> Program::buffers() const {
  std::vector<Buffer> used;
  for (const Line& setting : settings) {
    const auto uses_it = [&](const Line& call) { return call.buffer() == setting.buffer(); };
    if (setting.verb != Verb::Buffer || std::none_of(calls.begin(), calls.end(), uses_it)) continue;
    used.push_back({std::string(setting.buffer()),
                    std::uint64_t{setting.number(Field::Mebibytes)} << 20U,
                    setting[Field::Memory] == "pinned"});
  }
  return used;
}

std::uint32_t Program::count_of(Field field) const {
  std::uint32_t most = 0;
  for (const Line& call : calls)
    most = std::max(most, call[field] == "i" ? chunks() : call.number(field));
  return most;
}

std::int64_t Program::block_nanoseconds(const Line& kernel, bool in_loop) const {
  const std::int64_t whole = std::int64_t{1000} * kernel.number(Field::Microseconds);
  return whole / (in_loop && !kernel.buffer().empty() ? chunks() : 1) /
         (kernel[Field::Grid] == "large" ? large_grid_waves : 1);
}

Program parse(std::string_view text) {
  if (text.size() > longest_text) throw support::UsageError("a program has at most 8192 bytes");
  Program program;
  add_lines(default_settings, program);
  add_lines(support::as_text(text), program);
  if (program.calls.size() > most_calls) {
    throw support::UsageError("a program has at most " + support::count_text(most_calls, "call"));
  }
  complete(program);
  return program;
}

}  // namespace streams::playground
