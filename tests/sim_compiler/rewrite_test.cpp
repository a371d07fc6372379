/// @file
/// The rewriter, on text. That its output computes the right thing is tested in sim_device.

#include "simcc/rewrite.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "support/text.hpp"

namespace streams::simcc {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string rewritten(const std::string& text) { return rewrite("# 1 \"a.cu\"\n" + text); }

// Without spaces, or the names of the simulator's namespace.
std::string condensed(const std::string& text) {
  return support::replace_all(support::replace_all(rewritten(text), " ", ""),
                              "::streams_sim::", "");
}

std::string error_of(const std::string& text) {
  try {
    return "no error: " + rewritten(text);
  } catch (const SourceError& error) {
    return error.what();
  }
}

TEST(Rewrite, LeavesWhatOnlyLooksLikeALaunch) {
  for (const char* text : {
           R"(auto a = "k<<<1, 1>>>(x) \" __global__ {";)",
           "auto a = R\"x(k<<<1,\n 1>>>(x) )\" ( )x\"; char c = '(', d = '\\'';",
           "vector<vector<vector<int>>> a = vector<vector<vector<int>>>(1'000);",
           "friend ostream& operator<<<T>(ostream&, Box<Box<T>>);",
           "__attribute__((__noinline__)) int größe = 1 << 2 >> 1;",
       }) {
    EXPECT_EQ(rewrite(text), text);
  }
}

TEST(Rewrite, FindsTheWholeCallee) {
  for (const std::string callee : {"k", "::a::b<c<int>>::k<(1>2),d<e<f>>>", "table.rows[i+1][2]",
                                   "p->k", "(*pointer)", "choose<int>(3)", "größe"}) {
    for (const std::string before : {"", "if(x)", "else ", "return ", "y=1,", "{}"}) {
      EXPECT_THAT(condensed(before + callee + "<<<g, b>>>(x);"),
                  HasSubstr(support::replace_all(before, " ", "") + "(configure(\"a.cu\",1,g,b)," +
                            callee + "(x));"));
    }
  }
}

TEST(Rewrite, FindsTheWholeConfiguration) {
  for (const std::string configuration :
       {"n>>1,m<<2", "f<g<h<int>>>(n),1", "dim3{1,2},a<b?a:b,0,s[0]", "1,1,size<Box<int>>"}) {
    EXPECT_THAT(condensed("k<<<" + configuration + ">>>(x), k<<<1,1>>>();"),
                HasSubstr("1," + configuration + "),k(x)),(configure("));
  }
  EXPECT_THAT(condensed("k << <1, 2 >> > (x);"), HasSubstr("1,1,2),k(x))"));
}

TEST(Rewrite, KeepsEveryLineInPlace) {
  const std::string text =
      "template <class T>\n__global__ void k(T* a,\n  int = 3)\n{\n  __shared__ T s[4],\n t;\n"
      "#pragma unroll\n  while (*a)\n    printf(\"x\");\n}\nint last;\n";
  const std::string result = rewrite(text);
  EXPECT_EQ(std::count(result.begin(), result.end(), '\n'), 11);
  EXPECT_THAT(support::lines_of(result)[8], HasSubstr("device_printf"));
  EXPECT_THAT(rewritten("\nk\n<<<1,\n1>>>\n(x);"), HasSubstr("\n# 2 \"a.cu\"\nk\n# 4 \"a.cu\"\n"));
}

TEST(Rewrite, CountsALoopsOperatorsButNotItsInnerLoops) {
  EXPECT_THAT(condensed("for (i = 0; i < n; ++i) { x += sqrtf(y); while (z) z = z / 2; }"),
              HasSubstr("{count_operations(11);x+=sqrtf(y);while(z){count_operations(8);z=z/2;}}"));
  EXPECT_THAT(condensed("if (a) do if (b) c(); else d(); while (e); else f();"),
              HasSubstr("do{count_operations(1);if(b)c();elsed();}while(e);elsef();"));
  EXPECT_THAT(condensed("do { x++; } while (0);"), Not(HasSubstr("count")));
  EXPECT_THAT(condensed("# 1 \"vector\" 1 3\nfor (;;) ++x;"), Not(HasSubstr("count")));
}

TEST(Rewrite, CountsDeviceCodeInAGpusInstructions) {
  const auto round_of = [](const std::string& type, const std::string& statement) {
    const std::string text = condensed("constexpr int width = 32; __device__ void f(" + type +
                                       " x) { for (i = 0; i < n; ++i) " + statement + " }");
    constexpr std::string_view call = "count_operations(";
    return std::stoi(text.substr(text.rfind(call) + call.size()));
  };
  EXPECT_EQ(round_of("float", "x += a[i * n + 1] * b[i];"), 1) << "one multiply-add";
  EXPECT_EQ(round_of("float", "x = a * x * (1 - x);"), 3);
  EXPECT_EQ(round_of("double", "x = a * x * (1 - x);"), 6);
  EXPECT_EQ(round_of("int", "x ^= x << 3;"), 4) << "logic runs at half speed";
  EXPECT_EQ(round_of("int", "x = x % width;"), round_of("int", "x = x & 31;"));
  EXPECT_GT(round_of("int", "x = n % i;"), 2 * round_of("int", "x = i % n;"));
  EXPECT_GT(round_of("float", "x = sinf(x);"), 2 * round_of("float", "x = __fast_sinf(x);"));
}

TEST(Rewrite, MarksTheLoopsThatAGpuDoesNotUnroll) {
  const auto with_step = [](const std::string& step) {
    return condensed("__device__ void f(int s, unsigned u) { for (i = 0; i < n; " + step +
                     ") g(); }");
  };
  EXPECT_THAT(with_step("i++"), Not(HasSubstr("count_round")));
  EXPECT_THAT(with_step("i += 32"), Not(HasSubstr("count_round")));
  EXPECT_THAT(with_step("i++) if (a[i]) break; else if (b"), HasSubstr("count_round(false)"));
  EXPECT_THAT(with_step("i += s"), HasSubstr("count_round(true)"));
  EXPECT_THAT(with_step("i += u"), HasSubstr("count_round(false)"));
  EXPECT_THAT(with_step("i += blockDim.x"), HasSubstr("count_round(false)"));
}

TEST(Rewrite, OnlyLoopsWithoutACounterMayWait) {
  const auto may_wait = [](const std::string& loop) {
    return condensed("__device__ void f() {" + loop + "}").find("OpenLoop") != std::string::npos;
  };
  EXPECT_TRUE(may_wait("while (clock64() < end) ++spins;"));
  EXPECT_TRUE(may_wait("for (;;) if (*flag) break;"));
  EXPECT_FALSE(may_wait("while (i < n) { t[i] = clock64(); i += 1; }"));
  EXPECT_TRUE(may_wait("while (flags[i] == 0) ++spins;"));
  EXPECT_FALSE(may_wait("for (int i = 0; i < n; i = i + step) atomicMax(m, *p);"));
  EXPECT_FALSE(may_wait("for (; node; node = node->next) atomicMax(m, node->value);"));
  EXPECT_FALSE(may_wait("while (true) { if (i >= n) break; atomicMax(m, a[i]); i += step; }"));
  EXPECT_FALSE(may_wait("for (auto& t : times) t = clock64();"));
}

TEST(Rewrite, RedirectsOnlyTheLibrarysFunctionsAndOnlyInDeviceCode) {
  EXPECT_THAT(
      condensed("auto f = [=] __device__ (int i) { std::printf(\"\"); a.clock(); b::clock(); };"),
      HasSubstr("{device_printf(\"\");a.clock();b::clock();}"));
  EXPECT_THAT(condensed("__host__ void f() { printf(\"\"); free(p); }"), Not(HasSubstr("device")));
}

TEST(Rewrite, TellsDeviceFunctionsFromTheirNeighbours) {
  EXPECT_THAT(
      condensed("__device__ bool operator<(A, A) { printf(\"\"); } bool operator>(A, A) {}"),
      HasSubstr("device_printf"));
  EXPECT_THAT(condensed("__device__ int limit(-5);"), HasSubstr("declare_variable"));
  EXPECT_THAT(condensed("__device__ int limit(int);"), Not(HasSubstr("declare_variable")));
}

TEST(Rewrite, RefusesByNameAtTheUsersLine) {
  const auto in_kernel = [](const std::string& code) {
    return error_of("__global__ void k() {\n# 7 \"my \\\"file\\\".cuh\" 1\n" + code + "\n}");
  };
  for (const auto& [code, name] : std::initializer_list<std::pair<const char*, const char*>>{
           {"k<<<1, 1>>>();", "dynamic parallelism"},
           {"void* p = malloc(4);", "'malloc'"},
           {"int* p = new int;", "'new'"},
           {"cudaDeviceSynchronize();", "'cudaDeviceSynchronize'"},
           {"asm volatile(\"bar.sync 1;\");", "inline PTX"},
           {"__shared__ int x = 1;", "initializer"},
           {"extern __shared__ int x;", "must be an array"},
       }) {
    EXPECT_THAT(in_kernel(code), testing::StartsWith("my \"file\".cuh:7: error: "));
    EXPECT_THAT(in_kernel(code), HasSubstr(name));
  }
}

TEST(Rewrite, SaysWhatIsMalformed) {
  EXPECT_EQ(error_of("\nk<<<1, 1>>(x);"),
            "a.cu:2: error: expected '>>>(arguments)' after this '<<<'");
  EXPECT_EQ(error_of("<<<1, 1>>>(x);"), "a.cu:1: error: expected a kernel before '<<<'");
  EXPECT_EQ(error_of("{\nf(x;\n}"), "a.cu:2: error: this '(' is never closed");
  EXPECT_EQ(error_of("{\nf x);\n}"), "a.cu:2: error: this ')' closes nothing");
}

TEST(Rewrite, RefusesDeepNesting) {
  std::string loops;
  for (int i = 0; i < 100'000; ++i) loops += "while (x) ";
  EXPECT_THAT(error_of(loops + ";"), HasSubstr("nested too deeply"));
  EXPECT_THAT(error_of(std::string(100'000, '(')), HasSubstr("nested too deeply"));
}

TEST(Rewrite, AnySoupOfTokensIsRewrittenOrRefusedInOneLine) {
  const std::vector<std::string> pieces = support::split(
      "__global__ __device__ __shared__ extern static template operator void k <<< >>> < > () {} "
      "[] (x) {k<<<1>>>();} {while(x);} ; , = :: for do while if else asm \"s\" R\"( ' \n# ... *",
      ' ');
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (unsigned i = random() % 14; i > 0; --i) text += pieces[random() % pieces.size()] + " ";
    const std::string outcome = error_of(text);
    if (support::starts_with(outcome, "no error")) {
      ++accepted;
    } else {
      ASSERT_THAT(outcome, testing::MatchesRegex("a.cu:[0-9]+: error: [^\n]+")) << text;
    }
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace streams::simcc
