/// @file
/// The grader's side of "Election night": the kernels, the inputs and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace election {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

constexpr std::size_t candidates = 64;

__host__ __device__ Word party_of(Word candidate, Word secret) {
  return grade::mix(candidate ^ secret) % parties;
}

__global__ void seal_register(Word* candidate_register) {
  grade::work_for_microseconds(300);
  candidate_register[threadIdx.x] = party_of(threadIdx.x, grade::secret);
}

}  // namespace

__global__ void tally(const Word* ballots, const Word* candidate_register, unsigned* votes) {
  for (std::size_t i = threadIdx.x; i < ballots_per_district; i += blockDim.x) {
    atomicAdd(&votes[candidate_register[ballots[i] % candidates] % parties], 1U);
  }
  grade::work_for_microseconds(2000);
}

}  // namespace election

void grade::run_trial(Trial& trial) {
  using namespace election;
  const std::size_t districts = trial.size();
  const Word key = load_secret(trial);
  const Word* ballots = trial.pinned_input(districts * ballots_per_district);
  auto* candidate_register = trial.device<Word>(candidates);
  const Job job{districts,
                ballots,
                trial.pinned<unsigned>(districts * parties),
                trial.device<Word>(districts * ballots_per_district),
                trial.device<unsigned>(districts * parties),
                candidate_register};

  trial.time([&] {
    seal_register<<<1, candidates>>>(candidate_register);
    trial.contender(solve, reference_solve)(job);
  });

  const Inputs input = trial.inputs();
  trial.expect("votes", job.votes, districts * parties, [=](std::size_t cell) {
    const std::size_t first = cell / parties * ballots_per_district;
    unsigned votes = 0;
    for (std::size_t i = first; i < first + ballots_per_district; ++i) {
      votes += party_of(input[i] % candidates, key) == cell % parties ? 1 : 0;
    }
    return votes;
  });
}
