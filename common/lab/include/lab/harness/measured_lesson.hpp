/// @file
/// The Lesson that run_lesson() hands out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "lab/harness/judge.hpp"
#include "lab/harness/options.hpp"
#include "lab/harness/rounds.hpp"
#include "lab/lesson.hpp"

namespace lab::detail {

/// Decides which variants run and how often, and fills in the results.
class MeasuredLesson final : public Lesson {
 public:
  /// `results` already names the device, and receives all the rest.
  MeasuredLesson(Options options, Gpu& gpu, Results& results)
      : options_(std::move(options)), gpu_(&gpu), results_(&results), rounds_(gpu, options_.size) {}

  [[nodiscard]] std::size_t size() const override { return options_.size; }

  [[nodiscard]] const Device& device() const override { return results_->device; }

  void section(const std::string& title) override {
    section_ = title;
    checks_.clear();
  }

  void check_after_each_run(const Check& check) override { checks_.push_back(check); }

  void share_warm_up() override { shared_warm_up_ = device().simulated(); }

  void measure() override {
    Group group;
    for (; measured_ < variants_.size(); ++measured_) {
      VariantState* const variant = variants_[measured_];
      require_runnable(*variant);
      if (options_.mode != Mode::once || variant->result.timeline) group.push_back(variant);
    }
    if (options_.worker) {
      rounds_.serve(variants_);
      return;
    }
    const bool one_is_enough = device().simulated() || options_.mode == Mode::once;
    rounds_.warm_up(shared_warm_up_ && !group.empty() ? Group{group.front()} : group);
    rounds_.sample(group, options_.repeat.value_or(one_is_enough ? 1 : standard_rounds));
  }

  Milliseconds median(Variant variant) override {
    measure();
    return Milliseconds(variant.state().result.times().median());
  }

  Variant fastest(const std::vector<Variant>& variants) override {
    Variant best = variants.at(0);
    for (const Variant candidate : variants) {
      if (median(candidate) < median(best)) best = candidate;
    }
    return best;
  }

  void claim(const std::string& text, const Claim& claim) override {
    measure();
    if (options_.mode != Mode::full || options_.worker) return;
    const std::size_t fewest = device().simulated() ? 1 : fewest_rounds;
    const std::size_t batch = device().simulated() ? 1 : standard_rounds;
    ClaimResult result = judge(text, claim, fewest);
    while (result.outcome == Outcome::inconclusive && result.rounds < most_batches * batch) {
      rounds_.sample({&claim.numerator.state(), &claim.denominator.state()}, batch);
      result = judge(text, claim, fewest);
    }
    results_->claims.push_back(std::move(result));
  }

  void guarantee(const std::string& text, const std::function<bool()>& test) override {
    if (options_.worker) return;
    gpu_->drain();
    gpu_->begin_range("guarantee: " + text);
    const bool held = test();
    gpu_->end_range();
    gpu_->drain();
    results_->guarantees.push_back({text, held});
    if (!held) throw Stop(Status::error, "guarantee broken: " + text);
  }

  void fact(const std::string& name, const std::string& value) override {
    if (options_.mode != Mode::once) results_->facts.push_back({name, value});
  }

  void table(const Table& table) override {
    for (const auto& row : table.rows) {
      if (row.size() == table.columns.size()) continue;
      throw Stop(Status::error, "a row of " + in_quotes(table.title) + " does not fit its columns");
    }
    if (options_.mode != Mode::once) results_->tables.push_back(table);
  }

  /// Call once the lesson has returned: hands the variants to the results.
  void finish() {
    if (measured_ < variants_.size()) {
      throw Stop(Status::error, in_quotes(variants_[measured_]->result.name) +
                                    " never ran: end the lesson with a claim or measure()");
    }
    for (const VariantState* variant : variants_) {
      if (!variant->result.samples.empty()) results_->variants.push_back(variant->result);
    }
  }

 private:
  static constexpr std::size_t standard_rounds = 9;
  static constexpr std::size_t fewest_rounds = 6;  // Fewer cannot give 95% confidence.
  static constexpr std::size_t most_batches = 10;

  Variant declare(const std::string& name, const Body& body) override {
    for (const VariantState* other : variants_) {
      if (other->result.name != name) continue;
      throw Stop(Status::error, "two variants are named " + in_quotes(name));
    }
    VariantState& state = storage_.emplace_back();
    state.result.name = name;
    state.result.section = section_;
    state.index = variants_.size();
    state.body = body;
    state.checks = checks_;
    variants_.push_back(&state);
    return Variant(state);
  }

  void require_runnable(const VariantState& variant) const {
    const std::string name = in_quotes(variant.result.name);
    const bool checked = std::any_of(variant.checks.begin(), variant.checks.end(),
                                     [](const Check& check) { return bool(check.verify); });
    if (!checked && variant.result.role != Role::reference) {
      throw Stop(Status::error, "nothing checks the result of " + name);
    }
    if (variant.process && device().exclusive) {
      throw Stop(Status::skipped, name + " needs a second process, and this GPU's compute mode " +
                                      "allows only one");
    }
  }

  Options options_;
  Gpu* gpu_;
  Results* results_;
  Rounds rounds_;
  std::list<VariantState> storage_;  // A list, so that handles stay valid.
  Group variants_;
  std::size_t measured_ = 0;
  bool shared_warm_up_ = false;
  std::string section_;
  std::vector<Check> checks_;
};

}  // namespace lab::detail
