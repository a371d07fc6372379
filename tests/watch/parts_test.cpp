/// @file
/// The table of touches, the search for volatile instructions, and the pairing of two runs.
#include <gmock/gmock.h>

#include <cstdlib>
#include <memory>
#include <random>
#include <set>

#include "accesses.hpp"
#include "record/lend_accesses.hpp"
#include "record/overlap.hpp"
#include "support/files.hpp"
#include "volatile_code.hpp"

namespace streams::record::watch {
namespace {

using Bytes = std::set<std::uint64_t>;

/// Marks `stretches` of 4 bytes as written by one launch, beside another's, and sweeps the first.
std::vector<trace::Access> swept(const Bytes& stretches) {
  constexpr std::uint32_t slots = 256;
  const std::unique_ptr<char, decltype(&std::free)> memory(
      static_cast<char*>(
          std::calloc(1, table_alignment + sizeof(TouchTable) + (slots * sizeof(Slot)))),
      &std::free);
  char* const start = memory.get() + table_alignment -
                      (reinterpret_cast<std::uintptr_t>(memory.get()) % table_alignment);
  auto& table = *reinterpret_cast<TouchTable*>(start);
  table.slot_mask = slots - 1;
  for (const std::uint64_t address : stretches) {
    Launch(start + 1).mark(address, 4, TouchKind::Write);
    Launch(start + 2).mark(address + 4, 4, TouchKind::Write);
  }
  const auto harvest = std::make_unique<Harvest>();
  harvest->is_finished[1] = 1;
  for (std::uint32_t thread = 0; thread < slots; ++thread) sweep(table, *harvest, thread);
  std::vector<Run> runs;
  std::copy_if(harvest->runs, harvest->runs + table.runs_taken, std::back_inserter(runs),
               [](const Run& run) { return run.ticket != 0; });
  return accesses_of(runs);
}

Bytes words_of(const std::vector<trace::Access>& accesses) {
  Bytes words;
  for (const trace::Access& access : accesses) {
    for (std::uint64_t run = 0; run < access.count; ++run) {
      for (std::uint64_t at = 0; at < access.bytes; at += 4)
        words.insert(access.address + (run * access.stride) + at);
    }
  }
  return words;
}

constexpr std::uint64_t base = 0x7f0000003f00;

TEST(TouchTable, GivesBackExactlyWhatWasMarked) {
  std::mt19937 random(17);
  for (int round = 0; round < 60; ++round) {
    Bytes words;
    const std::uint64_t width = 1 + (random() % 40);
    const std::uint64_t pitch = width + (random() % 300);
    for (std::uint64_t row = random() % 200; row-- > 0;) {
      for (std::uint64_t i = 0; i < width; ++i) words.insert(base + (4 * ((row * pitch) + i)));
    }
    for (int stray = 0; stray < 8; ++stray) words.insert(base + (4 * (random() % 60'000)));
    ASSERT_EQ(words_of(swept(words)), words) << "round " << round;
  }
}

TEST(TouchTable, FoldsPagesIntoOneAccess) {
  for (const std::uint64_t stride : {4, 8, 4096}) {
    Bytes words;
    for (std::uint64_t at = 0; at < 200'000; at += stride) words.insert(base + at);
    EXPECT_EQ(swept(words).size(), 1U) << stride;
  }
}

TEST(TouchTable, JoinsTwoSlotsOfOnePage) {
  const std::vector<trace::Access> accesses =
      accesses_of({{4096, 4, 8, 10, 1, TouchKind::Write, false, 0, 5},
                   {4100, 4, 8, 10, 1, TouchKind::Write, false, 0, 4},
                   {4096, 4, 0, 1, 1, TouchKind::Read, false, 0, 4}});
  ASSERT_EQ(accesses.size(), 1U);
  EXPECT_EQ(accesses[0].bytes, 80U);
}

TEST(TouchTable, CoversAScatterWithAGuess) {
  std::mt19937 random(18);
  Bytes words;
  while (words.size() < 3000) words.insert(base + 256 + (4 * (random() % 12'000)));
  const std::vector<trace::Access> accesses = swept(words);
  for (const trace::Access& access : accesses)
    EXPECT_EQ(access.certainty, trace::Certainty::Possible);
  const Bytes covered = words_of(accesses);
  EXPECT_TRUE(std::includes(covered.begin(), covered.end(), words.begin(), words.end()));
}

TEST(Overlap, IsThatOfTheRunsAndNotOfTheirSpan) {
  trace::Access access{10, 3};
  access.stride = 7;
  for (access.count = 1; access.count < 4; ++access.count) {
    for (std::uint64_t begin = 0; begin < 40; ++begin) {
      bool expected = false;
      for (std::uint64_t last = begin; last < 40; ++last) {
        expected = expected || (last >= 10 && last < access.end() && (last - 10) % 7 < 3);
        EXPECT_EQ(overlaps(access, begin, last + 1), expected) << begin << " " << last;
      }
    }
  }
}

TEST(VolatileCode, IsWhatNvccMakesOfVolatile) {
  for (const char* const file :
       {"/volatile_75.cubin", "/volatile_80.cubin", "/volatile_90.cubin"}) {
    const std::string cubin = support::read_file(CUBINS + std::string(file));
    const VolatileCode found = find_volatile_code(cubin);
    ASSERT_THAT(found, ::testing::ElementsAre(::testing::Key("signals"),
                                              ::testing::Key("signals_atomically")))
        << file;
    for (const auto& [kernel, marks] : found)
      EXPECT_EQ(std::count(marks.begin(), marks.end(), 1), 2);
    for (std::size_t bytes = 0; bytes < cubin.size(); bytes += 61)
      EXPECT_LE(find_volatile_code(cubin.substr(0, bytes)).size(), 2U);
  }
}

trace::Trace one_launch(const char* kernel) {
  trace::Trace trace;
  trace.streams.emplace_back();
  trace::Call& call = trace.calls.emplace_back();
  call.kind = trace::CallKind::Launch;
  call.stream = trace::StreamId{};
  trace::Operation& operation = trace.operations.emplace_back();
  operation.name = kernel;
  operation.call = call.id;
  trace::normalize(trace);
  return trace;
}

TEST(LendingAccesses, NeedsTheSameWork) {
  trace::Trace watched = one_launch("fill");
  watched.operations[0].accesses.push_back({4096, 4, trace::AccessMode::Write});
  for (const std::string kernel : {"fill", "scale"}) {
    trace::Trace timed = one_launch(kernel.c_str());
    timed.calls[0].accesses.push_back(
        {64, 8, trace::AccessMode::Unknown, trace::Certainty::Possible});
    lend_accesses(watched, timed);
    EXPECT_EQ(timed.calls[0].accesses.size(), kernel == "fill" ? 0U : 1U);
    EXPECT_EQ(timed.operations[0].accesses.size(), kernel == "fill" ? 1U : 0U);
  }
}

}  // namespace
}  // namespace streams::record::watch
