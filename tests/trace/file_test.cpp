/// @file
/// Writing, reading and merging trace files.
#include <gmock/gmock.h>
#include <zlib.h>

#include <set>

#include "sample.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "trace/writer.hpp"

namespace streams::trace {
namespace {

using support::replace_all;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Files : public testing::Test {
 protected:
  std::string text_of(const Trace& trace) {
    write_trace(path, trace);
    return support::read_file(path);
  }

  /// The error that reading `text` from a file gives.
  std::string refusal(const std::string& text, const Limits& limits = {}) {
    support::write_file(path, text);
    try {
      static_cast<void>(read_trace(path, limits));
    } catch (const support::UsageError& error) {
      EXPECT_THAT(error.what(), AllOf(testing::StartsWith(path), Not(HasSubstr("\n"))));
      return error.what();
    }
    return "accepted";
  }

  std::string gzipped(const std::string& text) {
    gzFile file = gzopen(path.c_str(), "wb");
    EXPECT_EQ(gzfwrite(text.data(), 1, text.size(), file), text.size());
    EXPECT_EQ(gzclose(file), Z_OK);
    return support::read_file(path);
  }

  support::TemporaryFolder folder;
  std::string path = (folder.path() / "a trace é.json").string();
  std::string good = text_of(normalized_sample());
};

TEST_F(Files, SlicesThatPartlyOverlapGetRowsOfTheirOwn) {
  Writer writer(path, {});
  for (const int start : {0, 5, 10}) {
    const Interval time{Time(start), Time(start + 10)};
    writer.write(Range{"r", time});
    writer.write(PageFaults{time});
  }
  writer.finish();
  std::vector<std::string> rows;
  for (const std::string& line : support::lines_of(support::read_file(path))) {
    const std::size_t row = line.find("\"pid\"");
    if (support::starts_with(line, R"({"ph":"X")"))
      rows.push_back(line.substr(row, line.find(",\"ts\"") - row));
  }
  ASSERT_EQ(rows.size(), 6U);
  EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), 4U);
  EXPECT_EQ(rows[0], rows[4]);
  EXPECT_EQ(rows[1], rows[5]);
}

TEST_F(Files, EveryFieldSurvivesARoundTrip) {
  const Trace trace = read_trace(path);
  EXPECT_EQ(text_of(trace), good);
  EXPECT_EQ(trace.origin.profile, "reference");
  EXPECT_EQ(trace.calls.at(0).time.end, Time(5001));
  EXPECT_EQ(trace.calls.at(0).accesses.at(0).stride, 128U);
  EXPECT_EQ(trace.streams.at(1).priority, -2);
  EXPECT_EQ(trace.operations.at(0).shape.grid.volume(), 24U);
  EXPECT_TRUE(trace.operations.at(1).name.empty());
}

TEST_F(Files, FilesOfVersionOneStayReadable) {
  const Trace trace = read_trace(STREAMS_TEST_FOLDER "/version-1.json");
  EXPECT_EQ(text_of(trace), good);
}

TEST_F(Files, TimesSince1970KeepTheirNanoseconds) {
  Trace trace;
  trace.ranges = {{"", during(1'798'198'318'398'999'155, 1'798'198'318'398'999'156)}};
  const Range read = parse_trace(text_of(trace)).ranges.at(0);
  EXPECT_EQ(read.time.start, trace.ranges[0].time.start);
  EXPECT_EQ(read.time.duration(), Time(1));
}

TEST_F(Files, AnyNameIsWrittenAsText) {
  Trace trace;
  trace.ranges = {{"\"}]\\\n</script>\x1b é"}, {"invalid \xff byte"}};
  const Trace read = parse_trace(text_of(trace));
  EXPECT_EQ(read.ranges.at(0).name, trace.ranges[0].name);
  EXPECT_THAT(read.ranges.at(1).name, testing::EndsWith(" byte"));
}

TEST_F(Files, EveryEscapeIsUnderstoodAndBrokenOnesAreRefused) {
  const auto named = [&](const std::string& name) {
    return replace_all(good, "\"variant\"", '"' + name + '"');
  };
  EXPECT_EQ(
      parse_trace(named(R"(\"\\\/\b\f\n\r\t\u0041\u00e9\u20AC\ud83d\ude00)")).ranges.at(0).name,
      "\"\\/\b\f\n\r\tAé€\xF0\x9F\x98\x80");
  for (const char* broken : {R"(\x)", R"(\u12)", R"(\ud83d)", R"(\ude00)", R"(\u-001)", "\n"}) {
    EXPECT_THAT(refusal(named(broken)), HasSubstr("invalid at byte")) << broken;
  }
}

TEST_F(Files, AnyTokenMayStraddleTwoBlocks) {
  constexpr std::size_t block = std::size_t{256} << 10U;
  const std::string event =
      R"({"cat":"range","name":"a\u00e9\n","ts":1.5e1,"dur":22,"args":{},"x":[true,null]})";
  for (std::size_t before = 0; before <= event.size(); ++before) {
    std::string text = R"({"streamscope":{"version":1},"traceEvents":[)";
    text.resize(block - before, ' ');
    support::write_file(path, text + event + "]}");
    const Range range = read_trace(path).ranges.at(0);
    ASSERT_EQ(range.name, "aé\n") << before;
    ASSERT_EQ(range.time.end, Time(37'000)) << before;
  }
}

TEST_F(Files, AnEventMayBeLongerThanSeveralBlocks) {
  const std::string padding(std::size_t{600} << 10U, ' ');
  support::write_file(path, R"({"streamscope":{"version":1},"traceEvents":[{"n\u0061me":"a\tb",)" +
                                padding + R"("cat":"range","ts":1.5,)" + padding +
                                R"("dur":2,"args":{}}]})");
  const Range range = read_trace(path).ranges.at(0);
  EXPECT_EQ(range.name, "a\tb");
  EXPECT_EQ(range.time.end, Time(3500));
}

TEST_F(Files, ALongListIsReadWholeIntoLittleMoreRoomThanItNeeds) {
  Trace trace;
  for (int i = 0; i < 33'000; ++i) trace.ranges.push_back({std::to_string(i), during(i, i + 1)});
  write_trace(path, trace);
  const Trace read = read_trace(path);
  ASSERT_EQ(read.ranges.size(), trace.ranges.size());
  EXPECT_LT(read.ranges.capacity(), trace.ranges.size() * 3 / 2);
  for (std::size_t i = 0; i < trace.ranges.size(); ++i) {
    ASSERT_EQ(read.ranges[i].name, trace.ranges[i].name);
  }
}

TEST_F(Files, WhatEditorsAndOtherToolsDoIsAccepted) {
  EXPECT_EQ(text_of(parse_trace("\xEF\xBB\xBF" + replace_all(good, "\n", "\r\n"))), good);
  EXPECT_EQ(text_of(parse_trace(replace_all(good, R"("dur":4.001)", R"("dur":0.4001e1)"))), good);
  EXPECT_EQ(text_of(parse_trace(replace_all(good, R"("kind")", R"("later":[{}],"kind")"))), good);
}

TEST_F(Files, ANameSavedInAnotherEncodingLosesOnlyItsOddBytes) {
  EXPECT_EQ(parse_trace(replace_all(good, "\"variant\"", "\"caf\xE9 é\"")).ranges.at(0).name,
            "caf? é");
}

TEST_F(Files, GzipIsFoundByContent) {
  const std::string padded = replace_all(good, "\n", std::string(100'000, '\n'));
  for (const std::string& packed : {gzipped(good), gzipped("\xEF\xBB\xBF" + padded),
                                    gzipped(good.substr(0, 99)) + gzipped(good.substr(99))}) {
    support::write_file(path, packed);
    EXPECT_EQ(text_of(read_trace(path)), good);
  }
  support::write_file(path + ".gz", good);
  EXPECT_EQ(text_of(read_trace(path + ".gz")), good);
}

TEST_F(Files, BadGzipIsRefused) {
  std::string packed = gzipped(good);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    ASSERT_THAT(refusal(packed.substr(0, size)), HasSubstr("is truncated")) << size;
  }
  EXPECT_THAT(refusal(packed, {good.size() - 1}), HasSubstr("larger than the limit"));
  EXPECT_THAT(refusal(gzipped("")), HasSubstr("is empty"));
  EXPECT_THAT(refusal(gzipped("hello")), HasSubstr("is not a streamscope trace"));
  ++packed[packed.size() - 8];  // Its checksum.
  EXPECT_THAT(refusal(packed), HasSubstr("gzip data cannot be unpacked"));
}

TEST_F(Files, DamageIsPlacedExactlyInALongFile) {
  Trace trace;
  trace.ranges.assign(10'000, {"step", during(1, 2)});
  const std::string text = text_of(trace);
  for (const std::size_t from : {std::size_t{0}, text.size() / 2, text.size() - 200}) {
    for (const char damage : {'\0', '\n'}) {
      const std::size_t at = text.find("step", from) + 1;
      std::string damaged = text;
      damaged[at] = damage;
      EXPECT_THAT(refusal(damaged), testing::EndsWith("invalid at byte " + std::to_string(at)));
    }
  }
}

TEST_F(Files, RecordsWithEqualAccessesCanBeChangedApart) {
  Trace trace = normalized_sample();
  trace.operations.at(0).accesses = trace.operations.at(1).accesses = {{64, 8}};
  trace = parse_trace(text_of(trace));
  ASSERT_EQ(trace.operations[0].accesses.begin(), trace.operations[1].accesses.begin());
  trace.operations[0].accesses.push_back({128, 8});
  EXPECT_EQ(trace.operations[0].accesses.size(), 2U);
  EXPECT_EQ(trace.operations[1].accesses.size(), 1U);
}

TEST_F(Files, BadFilesGetOneLineThatNamesTheCause) {
  const auto changed = [&](const char* from, const char* to) {
    return refusal(replace_all(good, from, to));
  };
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal("\xEF\xBB\xBF\r\n"), HasSubstr("is empty"));
  for (const char* foreign :
       {"hello", "tr", "12", "[]", "{}", R"({"traceEvents":[]})", "\177ELF"}) {
    EXPECT_THAT(refusal(foreign), HasSubstr("is not a streamscope trace")) << foreign;
  }
  EXPECT_THAT(changed(R"("version":1)", R"("version":2,"simulated":7)"),
              HasSubstr("format version 2"));
  EXPECT_THAT(changed(R"("version":1)", R"("version":"1")"), HasSubstr("\"version\" is not"));
  EXPECT_THAT(changed(R"("launch")", R"("lunch")"), HasSubstr("\"kind\" is not"));
  EXPECT_THAT(changed(R"("ts":1,)", R"("ts":-1,)"), HasSubstr("\"ts\" is not a time"));
  EXPECT_THAT(changed(R"("line":42)", R"("line":4294967296)"), HasSubstr("\"line\" is not"));
  for (const char* line : {R"("line":-1)", R"("line":4.5)", R"("line":4e1)", R"("line":"42")"}) {
    EXPECT_THAT(changed(R"("line":42)", line), HasSubstr("\"line\" is not")) << line;
  }
  EXPECT_THAT(changed(R"("line":42)", R"("line":42.)"), HasSubstr("invalid at byte"));
  EXPECT_THAT(changed(R"("line":42)", R"("line"=42)"), HasSubstr("invalid at byte"));
  EXPECT_THAT(refusal(good + good), HasSubstr("invalid at byte"));
  EXPECT_THROW(static_cast<void>(read_trace(path + ".missing")), support::UsageError);
  EXPECT_THROW(static_cast<void>(read_trace(folder.path().string())), support::UsageError);
}

TEST_F(Files, EveryTruncationIsCalledOne) {
  for (std::size_t size = 1; size < good.size() - 1; ++size) {
    ASSERT_THAT([&] { static_cast<void>(parse_trace(good.substr(0, size))); },
                testing::ThrowsMessage<support::UsageError>(HasSubstr("is truncated")))
        << size;
  }
}

TEST_F(Files, LimitsAreEnforced) {
  EXPECT_THAT(refusal(good, {100}), HasSubstr("limit of 100 bytes"));
  EXPECT_THAT(refusal("{\"a\":" + std::string(100'000, '[')), HasSubstr("nested deeper"));
  Limits short_names;
  short_names.text_bytes = 20;
  EXPECT_THAT(refusal(good, short_names), HasSubstr("too long"));
  EXPECT_THAT(refusal("{\"a\":\"" + std::string(1'000'000, 'x'), short_names),
              HasSubstr("too long"));
}

TEST_F(Files, AWriterStaysWithinTheReadersLimits) {
  const Limits limits{20'000, 16, Limits().text_bytes, 100};
  HostAction large;
  large.accesses.assign(40, Access{1, 1});
  Writer writer(path, {}, limits);
  writer.write(large);
  for (int i = 0; i < 1000; ++i) writer.write(Range{"range", {}, {}});
  writer.finish();
  const Trace trace = read_trace(path, limits);
  ASSERT_EQ(trace.gaps.size(), 2U);
  EXPECT_THAT(trace.gaps[0].detail, HasSubstr("one record was too large"));
  EXPECT_THAT(trace.gaps[1].detail, HasSubstr("past the largest trace"));
  EXPECT_GT(trace.ranges.size(), 100U);

  Trace wordy;
  wordy.ranges.push_back({std::string(2 * Limits().text_bytes, '<'), {}, {}});
  EXPECT_THAT(parse_trace(text_of(wordy)).ranges.at(0).name, HasSubstr("<<<"));
}

TEST_F(Files, AHeaderAtTheEndStillTellsTheVersion) {
  const std::string events =
      R"({"traceEvents":[{"cat":"call","args":7}],"streamscope":{"version":)";
  EXPECT_THAT(refusal(events + "2}}"), HasSubstr("format version 2"));
  EXPECT_THAT(refusal(events + "1}}"), HasSubstr("in event 1"));
}

TEST_F(Files, AFailedWriteNamesTheFile) {
  const std::string nowhere = (folder.path() / "missing/t.json").string();
  EXPECT_THAT([&] { write_trace(nowhere, {}); },
              testing::ThrowsMessage<support::Error>(HasSubstr(nowhere + ": ")));
}

TEST_F(Files, PartsAreMergedAndACrashedOneKeepsWhatItFlushed) {
  {
    Writer crashed(part_path(path, 10), {});
    crashed.write(Process{{}, 10});
    crashed.write(Range{"flushed", during(100, 200)});
    crashed.flush();
    crashed.write(Range{"lost", during(300, 400)});
  }
  support::write_file(part_path(path, 11), "the user's own notes");
  const Trace merged = merge_parts(path).value();
  ASSERT_EQ(merged.ranges.size(), 2U);
  EXPECT_EQ(merged.ranges[0].name, "flushed");
  EXPECT_EQ(merged.ranges[0].time.start, Time(0));
  ASSERT_EQ(merged.gaps.size(), 1U);
  EXPECT_THAT(merged.gaps[0].detail, HasSubstr("process 10"));

  remove_parts(path);
  EXPECT_FALSE(std::filesystem::exists(part_path(path, 10)));
  EXPECT_TRUE(std::filesystem::exists(part_path(path, 11)));
  EXPECT_FALSE(merge_parts(path + "-other"));
}

TEST_F(Files, APartThatEndsAnywhereIsUsable) {
  std::size_t calls = 0;
  for (std::size_t size = 0; size < good.size() - 1; size += 7) {
    support::write_file(path, good.substr(0, size));
    const Trace part = merge_parts(path).value();
    ASSERT_FALSE(part.complete()) << size;
    ASSERT_GE(part.calls.size(), std::exchange(calls, part.calls.size()));
  }
  EXPECT_EQ(calls, 2U);
}

}  // namespace
}  // namespace streams::trace
