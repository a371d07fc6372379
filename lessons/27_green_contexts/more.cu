/// @file
/// Lesson 27, further: what the other work loses.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include -lcuda lessons/27_green_contexts/more.cu -o lesson27_more

#include "main.cu"

#if CUDART_VERSION >= 12050 && !defined(LAB_MISSING_LIBRARY)
void bulk_alone(cudaStream_t stream, int blocks, lab::WorkTime block_time, unsigned* done) {
  lab::work_for<<<blocks, 1, 0, stream>>>(block_time, done);
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

void experiments(lab::Lesson& lesson) {
  lesson.needs(lab::Need::green_contexts);
  const auto [few, rest] = split_gpu(2);
  const lab::Stream plain(cudaStreamNonBlocking);
  const lab::Marks done(1);
  const auto compare = [&](int waves, cudaStream_t confined, const std::string& name) {
    const int blocks = blocks_in(waves);
    const auto time = lesson.kernel_time() / waves;
    lesson.section("The bulk kernel alone, sized as " + name + " of the whole GPU");
    lesson.check_after_each_run(done.expect(1, blocks));
    return std::array{
        lesson.variant(name + ", all SMs", bulk_alone, plain.get(), blocks, time, done.at(0)),
        lesson.variant(name + ", the rest", bulk_alone, confined, blocks, time, done.at(0))};
  };

  const auto [many, many_confined] = compare(15, rest.stream, "15 waves");
  const auto [one, one_confined] = compare(1, rest.stream, "1 wave");
  const double share = static_cast<double>(few.sms + rest.sms) / rest.sms;
  lesson.fact("all SMs over the rest", lab::fixed(share) + 'x');
  lesson.claim("many waves lose the share that is kept free",
               lab::in_ratio(many_confined, many, share, 0.1));
  lesson.claim("one wave becomes two", lab::in_ratio(one_confined, one, 2));
}

const lab::More more(experiments);
#else
const lab::More more(teach);  // It says what is missing.
#endif
