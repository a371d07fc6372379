/// @file
/// Reading nvcc's flags.

#include "simcc/options.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Options parse(const std::string& line) { return parse_options(support::split(line, ' ')); }

TEST(Options, TakesEachSpellingOfAValue) {
  const Options options = parse("-Ia -I b --include-path=c,d -DX=1,Z -D Y a.cu -o=out b.o");
  EXPECT_THAT(options.preprocessor_flags,
              ElementsAre("-I", "a", "-I", "b", "-I", "c", "-I", "d", "-DX=1", "-DZ", "-DY"));
  EXPECT_THAT(options.inputs, ElementsAre("a.cu", "b.o"));
  EXPECT_EQ(options.output, "out");
  EXPECT_TRUE(parse("a.cu --default-stream per-thread").per_thread_default_stream);
  EXPECT_TRUE(parse("a.cu -default-stream=per-thread").per_thread_default_stream);
  EXPECT_FALSE(parse("a.cu --default-stream legacy").per_thread_default_stream);
}

TEST(Options, KeepsQuotedAndEscapedCommasInAMacro) {
  EXPECT_THAT(parse(R"(a.cu -DA=1\,2,B="x,y")").preprocessor_flags,
              ElementsAre("-DA=1,2", R"(-DB="x,y")"));
}

TEST(Options, DropsWhatOnlyConcernsAGpu) {
  const Options options = parse(
      "-O3 -arch=sm_90 -gencode arch=compute_80,code=sm_80 -lineinfo --use_fast_math -Xptxas -v "
      "-rdc=true a.cu -lcudart -lgomp -lcublas -Xcompiler -O2,-fno-rtti,-std=c++11 -m 64");
  EXPECT_THAT(options.inputs, ElementsAre("a.cu"));
  EXPECT_THAT(options.compiler_flags, IsEmpty());
  EXPECT_THAT(options.linker_flags, IsEmpty());
}

TEST(Options, ReadsTheArchitecture) {
  EXPECT_EQ(parse("a.cu").architecture, 75);
  EXPECT_EQ(parse("a.cu -arch=sm_100a").architecture, 100);
  EXPECT_EQ(parse("a.cu -gencode arch=compute_80,code=sm_86").architecture, 80);
  EXPECT_EQ(parse("a.cu -arch native").architecture, 90);
}

TEST(Options, SplitsTheHostCompilersFlags) {
  const Options options = parse_options({"a.cu", "-Xcompiler", "-fopenmp -Wall,-lm", "-lrt"});
  EXPECT_THAT(options.compiler_flags, ElementsAre("-fopenmp", "-Wall"));
  EXPECT_THAT(options.linker_flags, ElementsAre("-lm", "-lrt"));
}

TEST(Options, ForwardsUnknownFlagsOnlyIfAsked) {
  const Options options = parse("a.cu -Wshadow -Wl,-z,now -forward-unknown-to-host-compiler");
  EXPECT_THAT(options.compiler_flags, ElementsAre("-Wshadow"));
  EXPECT_THAT(options.linker_flags, ElementsAre("-Wl,-z,now"));
  EXPECT_THROW(parse("a.cu -Wshadow"), support::UsageError);
}

TEST(Options, ReadsAFileOfOptions) {
  const support::TemporaryFolder folder;
  const std::string file = folder.path() / "includes.rsp";
  support::write_file(file, "-I\"a b\"  -Ic\\ d\r\n-DX\n");
  EXPECT_THAT(parse_options({"a.cu", "--options-file", file}).preprocessor_flags,
              ElementsAre("-I", "a b", "-I", "c d", "-DX"));
}

TEST(Options, ReadsAHostCompile) {
  const Options options = parse_host_command(support::split(
      "g++ -DA=1,2 -isystem b -O3 -flto -std=gnu++20 -Wall -MD -MT t -o a.o -c a.cpp", ' '));
  EXPECT_THAT(options.preprocessor_flags, ElementsAre("-D", "A=1,2", "-isystem", "b"));
  EXPECT_THAT(options.compiler_flags, ElementsAre("-Wall"));
  EXPECT_THAT(options.inputs, ElementsAre("a.cpp"));
  EXPECT_EQ(options.standard, "c++20");
  EXPECT_EQ(options.dependency_target, "t");
}

TEST(Options, KeepsTheOrderOfAHostLink) {
  const Options options = parse_host_command(
      support::split("g++ -shared a.o -Wl,--whole-archive b.a -Wl,--no-whole-archive -lcudart "
                     "/x/libgomp.so -lz libcuda.a",
                     ' '));
  EXPECT_THAT(options.linker_flags, ElementsAre("a.o", "-Wl,--whole-archive", "b.a",
                                                "-Wl,--no-whole-archive", "-lz", "libcuda.a"));
  EXPECT_EQ(options.product, Product::SharedLibrary);
}

TEST(Options, NamesWhatItRefuses) {
  for (const auto& [line, named] : std::initializer_list<std::pair<const char*, const char*>>{
           {"a.cu --frobnicate", "--frobnicate"},
           {"a.cu -I", "-I needs a value"},
           {"a.cu -DA,", "-D needs a macro"},
           {"a.cu -ccbin /usr/bin/clang++-14", "needs g++"},
           {"a.cu -ptx", "-ptx"},
           {"a.cu -Xcompiler -fsanitize=address", "-fsanitize=address"},
           {"a.cu --default-stream mine", "'mine'"},
           {"a.cu -std=c++99", "'c++99'"},
           {"-c a.cu b.cu -o a.o", "one input"},
           {"-O3", "no input file"},
       }) {
    const std::string command = line;
    EXPECT_THAT([&] { return parse(command); },
                testing::ThrowsMessage<support::UsageError>(testing::HasSubstr(named)));
  }
}

}  // namespace
}  // namespace streams::simcc
