/// @file
/// Jobs with one fault each, and their twins: the right cause first, and what its fix really gains.
#include <gmock/gmock.h>

#include <functional>

#include "analyze/print.hpp"
#include "profiled.hpp"

namespace streams::advice_test {
namespace {

using analyze::FindingId;
using analyze::Report;
using analyze::Severity;
using profiled::Job;
using testing::HasSubstr;
using testing::Not;

constexpr int steps = 12;
constexpr int batch_bytes = 20'000'000;

/// One step, with its fault or without.
using Step = std::function<void(Job& job, bool faulty)>;

/// Loads a model and tunes its kernels first, as slowly as real jobs do.
Job run(const Step& step, bool faulty, bool marks_steps, int count = steps) {
  Job job;
  for (int i = 0; i < 10; ++i) job.upload(batch_bytes, false, false);
  for (int i = 0; i < 8; ++i) {
    job.launch("candidate" + std::to_string(i), 20'000, 100);
    job.sync("cudaDeviceSynchronize", 0);
  }
  for (int i = 0; i < count; ++i) {
    job.within("user_annotation", marks_steps ? "ProfilerStep#" + std::to_string(i) : "work", [&] {
      job.within("python_function", "/home/someone/train.py(12): step", [&] {
        job.within("python_function", "torch/nn/modules/module.py(1501): _call_impl",
                   [&] { step(job, faulty); });
      });
    });
  }
  return job;
}

double microseconds(trace::Time time) { return static_cast<double>(time.count()) / 1000; }

double period_of(const Step& step, bool faulty) {
  return (run(step, faulty, false, 2 * steps).end() - run(step, faulty, false).end()) / steps;
}

/// Short kernels that the host cannot keep up with, then long ones behind which it catches up.
void model(Job& job) {
  job.layers(20, 95, 10, "small");
  job.layers(10, 20, 500, "large");
}

struct Pair {
  const char* name;
  Step step;
  FindingId id;
  std::vector<const char*> words;
};

std::vector<Pair> read_back_pairs() {
  const auto reading = [](const char* name, int bytes) {
    return [=](Job& job, bool faulty) {
      model(job);
      if (faulty) job.read_back(name, bytes);
    };
  };
  const auto reading_after = [](const char* first, const char* name) {
    return [=](Job& job, bool faulty) {
      model(job);
      job.launch(first, 5, 5);
      if (faulty) job.read_back(name);
    };
  };
  return {
      {"print", reading_after("isfinite", "aten::masked_select"), FindingId::HostSync, {"print()"}},
      {"scaler",
       reading_after("_amp_foreach_non_finite_check_and_unscale_", "aten::item"),
       FindingId::HostSync,
       {"fused=True"}},
      {"distribution",
       reading_after("_is_all_true", "aten::is_nonzero"),
       FindingId::HostSync,
       {"validate_args"}},
      {"cholesky", reading("aten::linalg_cholesky", 1), FindingId::HostSync, {"_ex form"}},
      {"item",
       reading("aten::item", 4),
       FindingId::HostSync,
       {"(aten::item, step at train.py:12)", ".item()", "loss.detach()"}},
      {"branch", reading("aten::is_nonzero", 1), FindingId::HostSync, {"`if`"}},
      {"mask", reading("aten::index", 4), FindingId::HostSync, {"Keep shapes fixed"}},
      {"cpu", reading("aten::to", 40'000), FindingId::HostSync, {".cpu()", "pin_memory=True"}},
      {"item_after_backward",
       [](Job& job, bool faulty) {
         job.layers(20, 95, 10, "forward");
         job.thread = 2;
         job.layers(10, 20, 500, "backward");
         job.thread = 1;
         job.launch("optimizer", 20, 10);
         if (faulty) job.read_back("aten::item");
       },
       FindingId::HostSync,
       {".item()"}},
      {"synchronize",
       [](Job& job, bool faulty) {
         model(job);
         if (faulty) job.sync("cudaDeviceSynchronize", 0);
       },
       FindingId::HostSync,
       {"synchronize() only"}},
  };
}

std::vector<Pair> other_pairs() {
  return {
      {"blocking_upload",
       [](Job& job, bool faulty) {
         job.upload(batch_bytes, true, !faulty);
         model(job);
       },
       FindingId::HostSync,
       {"non_blocking=True"}},
      {"pageable_upload",
       [](Job& job, bool faulty) {
         job.upload(batch_bytes, !faulty, true);
         model(job);
       },
       FindingId::PageableCopy,
       {"pin_memory=True"}},
      {"pageable_download",
       [](Job& job, bool faulty) {
         model(job);
         job.download(batch_bytes, 7, !faulty);
       },
       FindingId::PageableCopy,
       {"pin_memory=True"}},
      {"graph_in_loop",
       [](Job& job, bool faulty) {
         if (faulty) {
           job.sync("cudaDeviceSynchronize", 0);
           job.sync("cudaFree", 0, 300);
           job.call("cudaMalloc", job.now + 300);
           job.call("cudaGraphInstantiateWithFlags", job.now + 200);
         }
         model(job);
       },
       FindingId::GraphRebuilt,
       {"torch.cuda.graph", "replay()"}},
      {"upload_in_line",
       [](Job& job, bool faulty) {
         job.upload(5 * batch_bytes, true, true, "aten::to", faulty ? 7 : 20);
         if (!faulty) job.wait_stream(7, 20);
         model(job);
       },
       FindingId::SameStream,
       {"torch.cuda.stream", "record_stream"}},
      {"download_in_line",
       [](Job& job, bool faulty) {
         model(job);
         if (!faulty) job.wait_stream(20, 7);
         job.download(5 * batch_bytes, faulty ? 7 : 20);
       },
       FindingId::SameStream,
       {"Download within", "clone()"}},
      {"empty_cache",
       [](Job& job, bool faulty) {
         if (faulty) job.call("cudaMalloc", job.now + 300);
         model(job);
         if (faulty) job.sync("cudaFree", 0, 300);
       },
       FindingId::ImplicitSync,
       {"empty_cache"}},
      {"loader",
       [](Job& job, bool faulty) {
         job.within("user_annotation",
                    "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__",
                    [&] { job.compute_on_host(faulty ? 9000 : 50); });
         model(job);
       },
       FindingId::LaunchBound,
       {"DataLoader", "num_workers"}},
      {"tiny_kernels",
       [](Job& job, bool faulty) { job.layers(100, faulty ? 40 : 0, 20); },
       FindingId::LaunchBound,
       {"torch.cuda.graph"}},
  };
}

/// An upload in a stream of its own, and kernels that wait for it. The host easily keeps up.
void prefetch_and_compute(Job& job) {
  job.upload(5 * batch_bytes, true, true, "aten::copy_", 20);
  job.wait_stream(7, 20);
  job.layers(10, 5, 500);
}

/// In these the GPU hardly idles: the wait makes copies and kernels take turns.
std::vector<Pair> side_copy_pairs() {
  return {
      {"item_beside_prefetch",
       [](Job& job, bool faulty) {
         job.call("cudaStreamWaitEvent", job.now + 2);  // For a buffer that has long been free.
         prefetch_and_compute(job);
         if (faulty) job.read_back("aten::item");
       },
       FindingId::HostSync,
       {".item()", "could run beside them", "take turns between two"}},
      {"synchronize_beside_prefetch",
       [](Job& job, bool faulty) {
         prefetch_and_compute(job);
         if (faulty) job.sync("cudaDeviceSynchronize", 0);
       },
       FindingId::HostSync,
       {"synchronize() only", "take turns between two"}},
      {"blocking_side_download",
       [](Job& job, bool faulty) {
         job.layers(10, 5, 500);
         job.wait_stream(20, 7);
         job.download(5 * batch_bytes, 20);
         if (faulty) job.sync("cudaStreamSynchronize", 20);
       },
       FindingId::HostSync,
       {"non_blocking=True", "take turns between two"}},
  };
}

std::vector<Pair> pairs() {
  std::vector<Pair> all = read_back_pairs();
  for (Pair& pair : side_copy_pairs()) all.push_back(std::move(pair));
  for (Pair& pair : other_pairs()) all.push_back(std::move(pair));
  return all;
}

TEST(ImportedPairs, GetTheirCauseAloneAndItsSavingForEachStep) {
  for (const Pair& pair : pairs()) {
    for (const bool marks_steps : {false, true}) {
      const trace::Trace trace = run(pair.step, true, marks_steps).open();
      const Report report = analyze::explain(trace);
      SCOPED_TRACE(pair.name + ("\n" + to_text(trace, report)));
      ASSERT_TRUE(report.steady_state);
      EXPECT_GE(report.steady_state->steps, steps - 2U);
      const double period = period_of(pair.step, true);
      EXPECT_NEAR(microseconds(report.steady_state->period), period, 0.01 * period);
      ASSERT_EQ(report.findings.size(), 1U);
      const analyze::Finding& finding = report.findings[0];
      EXPECT_EQ(finding.id, pair.id);
      for (const char* word : pair.words)
        EXPECT_THAT(finding.message + finding.fix, HasSubstr(word));
      if (pair.name == std::string("loader")) {
        EXPECT_EQ(finding.count, report.steady_state->steps);
      }
      const double gain = period - period_of(pair.step, false);
      EXPECT_NEAR(microseconds(finding.cost_per_step), gain, 0.2 * gain);
    }
  }
}

TEST(ImportedPairs, HaveTwinsWithNoWarningForLoadingOrTuning) {
  for (const Pair& pair : pairs()) {
    for (const bool marks_steps : {false, true}) {
      const trace::Trace trace = run(pair.step, false, marks_steps).open();
      const Report report = analyze::explain(trace);
      EXPECT_FALSE(report.has(Severity::Warning)) << pair.name << "\n" << to_text(trace, report);
      EXPECT_FALSE(report.races_checked());
    }
  }
}

TEST(ImportedAdvice, BlamesTheWaitEvenWhereQuickerLaunchesWouldCureItToo) {
  const Step step = [](Job& job, bool faulty) {
    job.layers(40, 95, 10, "small");
    job.layers(7, 20, 500, "large");
    job.compute_on_host(100);
    if (faulty) job.read_back("aten::item");
  };
  const Report report = analyze::explain(run(step, true, true).open());
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_EQ(report.findings[0].id, FindingId::HostSync);
  EXPECT_THAT(report.findings[1].message, HasSubstr("left once host-sync is fixed"));
  EXPECT_LT(report.findings[1].cost, report.findings[0].cost / 4);
}

TEST(ImportedAdvice, KeepsTheOrderThatASyncMadeBetweenTwoStreams) {
  const Step step = [](Job& job, bool /*faulty*/) {
    for (const int stream : {7, 20}) {
      job.upload(stream == 7 ? 50'000'000 : 4, true, true, "aten::copy_");
      job.launch("in" + std::to_string(stream), 5, 2000, stream);
      job.sync("cudaDeviceSynchronize", 0);
    }
  };
  // Were they independent, the upload could hide behind the other stream's kernel.
  const trace::Trace trace = run(step, true, true).open();
  EXPECT_FALSE(analyze::explain(trace).has(Severity::Warning))
      << to_text(trace, analyze::explain(trace));
}

TEST(ImportedAdvice, DoesNotBlameASyncWhereTheUploadWouldWaitAnyway) {
  const Step step = [](Job& job, bool /*faulty*/) {
    job.wait_stream(20, 7);
    prefetch_and_compute(job);
    job.read_back("aten::item");
  };
  const trace::Trace trace = run(step, true, true).open();
  EXPECT_FALSE(analyze::explain(trace).has(Severity::Warning))
      << to_text(trace, analyze::explain(trace));
}

TEST(ImportedAdvice, KeepsKernelsBehindThoseThatAnAwaitedDownloadFollowed) {
  const Step step = [](Job& job, bool /*faulty*/) {
    for (const int stream : {7, 9}) {
      job.upload(stream == 7 ? 50'000'000 : 4, true, true, "aten::copy_", stream);
      job.launch("in" + std::to_string(stream), 5, 2000, stream);
      job.wait_stream(20, stream);
      job.download(10'000, 20);
      job.sync("cudaStreamSynchronize", 20);
    }
  };
  const trace::Trace trace = run(step, true, true).open();
  EXPECT_FALSE(analyze::explain(trace).has(Severity::Warning))
      << to_text(trace, analyze::explain(trace));
}

TEST(ImportedAdvice, NeitherMovesWorkNorDropsAStreamsWait) {
  const Step step = [](Job& job, bool /*faulty*/) {
    job.wait_stream(7, 20);
    job.upload(100'000'000, true, true);
    job.wait_stream(20, 7);
    job.launch("work", 5, 2000, 20);
  };
  const trace::Trace trace = run(step, true, true).open();
  const Report report = analyze::explain(trace);
  EXPECT_FALSE(report.has(Severity::Warning)) << to_text(trace, report);
  EXPECT_EQ(report.waits.back().cause, analyze::WaitCause::EventWait);
  EXPECT_THAT(report.unchecked, testing::Contains(HasSubstr("inferred from timing")));
}

TEST(ImportedAdvice, DoesNotBlameTheLaunchesForOneStall) {
  int count = 0;
  const Step step = [&](Job& job, bool /*faulty*/) {
    if (++count == 8) job.call("cudaMalloc", job.now + 30'000);
    job.layers(30, 100, 130);
  };
  const trace::Trace trace = run(step, true, true, 20).open();
  EXPECT_FALSE(analyze::explain(trace).has(Severity::Warning))
      << to_text(trace, analyze::explain(trace));
}

TEST(ImportedAdvice, PutsAWaitBeforeTheLargerCostThatItLeaves) {
  const Step step = [](Job& job, bool /*faulty*/) {
    job.compute_on_host(2000);
    job.layers(10, 250, 330);
    job.read_back("aten::item");
  };
  const Report report = analyze::explain(run(step, true, true).open());
  ASSERT_GE(report.findings.size(), 2U);
  EXPECT_EQ(report.findings[0].id, FindingId::HostSync);
  EXPECT_GT(report.findings[1].cost, report.findings[0].cost);
}

TEST(SteadyState, ComesAfterACompilersTuning) {
  Job job;
  for (int candidate = 0; candidate < 10; ++candidate) {
    job.call("cuModuleLoadData", job.now + 500);
    job.layers(30, 5, 10, "candidate");
  }
  job.call("cuModuleLoadData", job.now + 500);
  for (int i = 0; i < 12; ++i) job.layers(5, 5, 100);
  EXPECT_EQ(analyze::explain(job.open()).steady_state.value().operations, 5U);
}

TEST(SteadyState, IsNotTheCopiesBeforeOneLongKernel) {
  Job job;
  for (int i = 0; i < 50; ++i) job.upload(100, true, true);
  job.launch("all", 5, 1e6);
  const Report report = analyze::explain(job.open());
  EXPECT_FALSE(report.steady_state);
}

TEST(SteadyState, IsSaidToBeMissingBesideAWarning) {
  Job job;
  job.layers(300, 40, 5);
  const Report report = analyze::explain(job.open());
  EXPECT_NE(report.find(FindingId::LaunchBound), nullptr);
  EXPECT_THAT(report.unchecked, testing::Contains(HasSubstr("no repeating step")));
}

TEST(SteadyState, IsTheOuterLoopAndLeavesOutASlowFirstStep) {
  Job job;
  for (int i = 0; i < 6; ++i) {
    for (int layer = 0; layer < 8; ++layer) job.layers(3, i == 0 ? 5000 : 5, 100);
    job.launch("optimizer", 5, 100);
  }
  const trace::Trace trace = job.open();
  const Report report = analyze::explain(trace);
  ASSERT_TRUE(report.steady_state);
  EXPECT_EQ(report.steady_state->steps, 5U);
  EXPECT_EQ(report.steady_state->operations, 25U);
  EXPECT_EQ(report.summary.operations, 150U);
  EXPECT_FALSE(report.has(Severity::Warning));
  EXPECT_THAT(to_text(trace, analyze::explain(trace, trace::Window{{{}, trace::Time::max()}})),
              Not(HasSubstr("Steady state")));
}

TEST(SteadyState, IsWhatThePredictedTimelineFixes) {
  const Step step = pairs()[0].step;
  const std::optional<trace::Trace> fixed = analyze::predict_fixed(run(step, true, true).open());
  ASSERT_TRUE(fixed);
  const double period = period_of(step, false);
  EXPECT_NEAR(microseconds(analyze::explain(*fixed).steady_state.value().period), period,
              0.05 * period);
}

}  // namespace
}  // namespace streams::advice_test
