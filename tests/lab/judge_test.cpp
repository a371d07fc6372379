/// @file
/// Verdicts on given samples.

#include "lab/harness/judge.hpp"

#include <gtest/gtest.h>

#include <list>

namespace {

using lab::Outcome;

class Judge : public testing::Test {
 protected:
  lab::Variant timed(const std::vector<double>& times, std::size_t round = 0) {
    auto& state = states_.emplace_back();
    for (const double time : times)
      state.result.samples.push_back({round++, lab::Milliseconds(time)});
    return lab::Variant(state);
  }
  lab::Variant steady(double time) { return timed(std::vector<double>(9, time)); }
  static lab::ClaimResult judged(const lab::Claim& claim) {
    return lab::detail::judge("", claim, 6);
  }
  static Outcome outcome(const lab::Claim& claim) { return judged(claim).outcome; }

 private:
  std::list<lab::detail::VariantState> states_;
};

TEST_F(Judge, AJobThatClearlyBeatsTheFloorDiscreditsIt) {
  const auto near_floor = [&](lab::Variant job) {
    lab::Claim claim = lab::within(job, steady(10), 1.05);
    claim.least_credible = 0.99;
    return outcome(claim);
  };
  EXPECT_EQ(near_floor(steady(9.8)), Outcome::not_applicable);
  EXPECT_EQ(near_floor(steady(9.95)), Outcome::holds);
  EXPECT_EQ(near_floor(timed({9.7, 9.8, 9.8, 9.8, 9.8, 9.9, 10.1, 10.2, 10.3})), Outcome::holds);
}

TEST_F(Judge, EachKindOfClaimHoldsInsideItsBoundsAndFailsOutside) {
  const lab::Variant ten = steady(10);
  EXPECT_EQ(outcome(lab::faster(steady(5), ten, 2)), Outcome::holds);
  EXPECT_EQ(outcome(lab::faster(steady(5.1), ten, 2)), Outcome::fails);
  EXPECT_EQ(outcome(lab::no_faster(steady(9.6), ten)), Outcome::holds);
  EXPECT_EQ(outcome(lab::no_faster(steady(9.4), ten)), Outcome::fails);
  EXPECT_EQ(outcome(lab::within(steady(10.7), ten, 1.08)), Outcome::holds);
  EXPECT_EQ(outcome(lab::within(steady(10.9), ten, 1.08)), Outcome::fails);
  EXPECT_EQ(outcome(lab::about_equal(steady(11), ten)), Outcome::holds);
  EXPECT_EQ(outcome(lab::about_equal(steady(12), ten)), Outcome::fails);
  EXPECT_EQ(outcome(lab::about_equal(steady(8), ten)), Outcome::fails);
  EXPECT_EQ(outcome(lab::in_ratio(steady(31), ten, 3)), Outcome::holds);
  EXPECT_EQ(outcome(lab::in_ratio(ten, steady(31), 3)), Outcome::fails);
}

TEST_F(Judge, DriftThatHitsBothVariantsCancels) {
  const auto result =
      judged(lab::faster(timed({1, 2, 4, 8, 16, 32}), timed({2, 4, 8, 16, 32, 64}), 1.9));
  EXPECT_EQ(result.outcome, Outcome::holds);
  EXPECT_EQ(result.detail, "2.00x as fast; needs at least 1.90x");
}

TEST_F(Judge, OneOutlierInNineIsForgivenButTwoAreNot) {
  const lab::Variant slow = steady(10);
  EXPECT_EQ(outcome(lab::faster(timed({1, 1, 1, 1, 99, 1, 1, 1, 1}), slow, 2)), Outcome::holds);
  EXPECT_EQ(outcome(lab::faster(timed({1, 1, 1, 1, 99, 1, 1, 99, 1}), slow, 2)),
            Outcome::inconclusive);
}

TEST_F(Judge, OnlySharedRoundsCountAndTooFewDecideNothing) {
  const auto result = judged(lab::faster(timed({1, 1, 1, 1, 1, 1, 1}, 4), steady(10), 2));
  EXPECT_EQ(result.rounds, 5U);
  EXPECT_EQ(result.outcome, Outcome::inconclusive);
}

TEST_F(Judge, ZeroTimesGiveFiniteRatios) {
  EXPECT_EQ(judged(lab::faster(steady(0), steady(0), 2)).ratio, 1);
  EXPECT_EQ(outcome(lab::within(steady(0), steady(40), 0.5)), Outcome::holds);
}

TEST_F(Judge, TheFirstUnmetConditionIsTheReason) {
  const lab::Claim wrong = lab::faster(steady(10), steady(1), 2);
  EXPECT_EQ(outcome(wrong.only_if(true, "met")), Outcome::fails);
  const auto result = judged(wrong.only_if(false, "first").only_if(false, "second"));
  EXPECT_EQ(result.outcome, Outcome::not_applicable);
  EXPECT_EQ(result.detail, "first");
}

}  // namespace
