/// @file
/// The object that a lesson declares its variants, claims and guarantees to.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lab/claim.hpp"
#include "lab/options.hpp"
#include "lab/results.hpp"
#include "lab/rounds.hpp"
#include "lab/variant.hpp"

namespace lab {

/// Measures fairly and keeps the results.
///
/// variant() only declares. The next claim(), median(), fastest() or measure() runs all variants
/// declared since the last, in interleaved rounds after a warm-up. What a variant's body refers
/// to must therefore live until the last claim about it.
class Lesson {
 public:
  /// Made by run_lesson(). `results` already names the device, and receives all the rest.
  Lesson(Options options, detail::Gpu& gpu, Results& results)
      : options_(std::move(options)), gpu_(&gpu), results_(&results), rounds_(gpu, options_.size) {}

  /// The value of `--size`.
  [[nodiscard]] std::size_t size() const { return options_.size; }

  /// The same, for a lesson whose size is kernel_microseconds().
  [[nodiscard]] std::chrono::microseconds kernel_time() const {
    return std::chrono::microseconds(static_cast<std::chrono::microseconds::rep>(size()));
  }

  /// The machine that the lesson runs on.
  [[nodiscard]] const Device& device() const { return results_->device; }

  /// Starts a new table for the variants that follow, with no checks yet.
  void section(std::string title) {
    section_ = std::move(title);
    checks_.clear();
  }

  /// Applies `check` to every variant declared from here to the end of the section.
  void check_after_each_run(Check check) { checks_.push_back(std::move(check)); }

  /// Declares a variant. Its time is what `body` takes on the host's clock, unless `body` returns
  /// a duration of its own (see Variant::reports()). `body` must wait for all its work.
  template <typename Body>
  Variant variant(const std::string& name, Body body) {
    return declare(name, [body = std::move(body)]() -> std::optional<Milliseconds> {
      if constexpr (std::is_void_v<decltype(body())>) {
        body();
        return std::nullopt;
      } else {
        return Milliseconds(body());
      }
    });
  }

  /// Runs the variants that have not run yet.
  void measure() {
    detail::Group group;
    for (; measured_ < variants_.size(); ++measured_) {
      detail::VariantState* const variant = variants_[measured_];
      require_runnable(*variant);
      if (options_.mode != Mode::once || variant->result.timeline) group.push_back(variant);
    }
    if (options_.worker) {
      rounds_.serve(variants_);
      return;
    }
    const bool one_is_enough = device().simulated() || options_.mode == Mode::once;
    rounds_.warm_up(group);
    rounds_.sample(group, options_.repeat.value_or(one_is_enough ? 1 : standard_rounds));
  }

  /// A variant's median time; 0 for one that `--once` leaves out.
  Milliseconds median(Variant variant) {
    measure();
    return Milliseconds(variant.state().result.times().median());
  }

  /// The one of `variants` with the lowest median.
  Variant fastest(const std::vector<Variant>& variants) {
    Variant best = variants.at(0);
    for (const Variant candidate : variants) {
      if (median(candidate) < median(best)) best = candidate;
    }
    return best;
  }

  /// Judges a speed claim, with more rounds of its two variants while it is inconclusive.
  void claim(const std::string& text, const Claim& claim) {
    measure();
    if (options_.mode != Mode::full || options_.worker) return;
    const std::size_t fewest = device().simulated() ? 1 : fewest_rounds;
    const std::size_t batch = device().simulated() ? 1 : standard_rounds;
    ClaimResult result = detail::judge(text, claim, fewest);
    while (result.outcome == Outcome::inconclusive && result.rounds < most_batches * batch) {
      rounds_.sample({&claim.numerator.state(), &claim.denominator.state()}, batch);
      result = detail::judge(text, claim, fewest);
    }
    results_->claims.push_back(std::move(result));
  }

  /// Checks something that CUDA promises: `test` runs once, untimed, and false ends the lesson.
  void guarantee(const std::string& text, const std::function<bool()>& test) {
    if (options_.worker) return;
    gpu_->drain();
    gpu_->begin_range("guarantee: " + text);
    const bool held = test();
    gpu_->end_range();
    gpu_->drain();
    results_->guarantees.push_back({text, held});
    if (!held) throw Stop(Status::error, "guarantee broken: " + text);
  }

  /// Reports an observation without judging it.
  void fact(std::string name, std::string value) {
    if (options_.mode != Mode::once) results_->facts.push_back({std::move(name), std::move(value)});
  }

  /// Reports a table of observations.
  void table(Table table) {
    for (const auto& row : table.rows) {
      if (row.size() == table.columns.size()) continue;
      throw Stop(Status::error, "a row of " + in_quotes(table.title) + " does not fit its columns");
    }
    if (options_.mode != Mode::once) results_->tables.push_back(std::move(table));
  }

  /// Called by run_lesson() once the lesson has returned: hands the variants to the results.
  void finish() {
    if (measured_ < variants_.size()) {
      throw Stop(Status::error, in_quotes(variants_[measured_]->result.name) +
                                    " never ran: end the lesson with a claim or measure()");
    }
    for (const detail::VariantState* variant : variants_) {
      if (!variant->result.samples.empty()) results_->variants.push_back(variant->result);
    }
  }

 private:
  static constexpr std::size_t standard_rounds = 9;
  static constexpr std::size_t fewest_rounds = 6;  // Fewer cannot give 95% confidence.
  static constexpr std::size_t most_batches = 10;

  Variant declare(const std::string& name, std::function<std::optional<Milliseconds>()> body) {
    for (const detail::VariantState* other : variants_) {
      if (other->result.name != name) continue;
      throw Stop(Status::error, "two variants are named " + in_quotes(name));
    }
    detail::VariantState& state = storage_.emplace_back();
    state.result.name = name;
    state.result.section = section_;
    state.index = variants_.size();
    state.body = std::move(body);
    state.checks = checks_;
    variants_.push_back(&state);
    return Variant(state);
  }

  void require_runnable(const detail::VariantState& variant) const {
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
  detail::Gpu* gpu_;
  Results* results_;
  detail::Rounds rounds_;
  std::list<detail::VariantState> storage_;  // A list, so that handles stay valid.
  detail::Group variants_;
  std::size_t measured_ = 0;
  std::string section_;
  std::vector<Check> checks_;
};

/// Ends the lesson with status 77 unless `condition` is true; `reason` says what is lacking.
inline void skip_unless(bool condition, const std::string& reason) {
  if (!condition) throw Stop(Status::skipped, reason);
}

}  // namespace lab
