/// @file
/// Lesson 23: what do a thousand small copies cost?
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/23_small_copies/main.cu -o lesson23

#include <lab/lab.hpp>

// Pieces of `bytes` each lie scattered in pinned memory, and belong side by side on the device.
struct Pieces {
  std::vector<char*> from, to;
  std::size_t bytes;
};

void one_by_one(const Pieces& pieces, cudaStream_t stream) {
  for (std::size_t i = 0; i < pieces.from.size(); ++i) {
    CUDA_CHECK(cudaMemcpyAsync(pieces.to[i], pieces.from[i], pieces.bytes, cudaMemcpyHostToDevice,
                               stream));
  }
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

#if CUDART_VERSION >= 13000
void as_a_batch(const Pieces& pieces, cudaStream_t stream) {
  const std::vector<std::size_t> sizes(pieces.from.size(), pieces.bytes);
  cudaMemcpyAttributes how{};
  how.srcAccessOrder = cudaMemcpySrcAccessOrderStream;  // Read the sources in stream order.
  CUDA_CHECK(cudaMemcpyBatchAsync(pieces.to.data(), pieces.from.data(), sizes.data(), sizes.size(),
                                  how, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}
#endif

// The CPU first gathers the pieces in `parcel`, which is pinned too.
void packed(const Pieces& pieces, char* parcel, cudaStream_t stream) {
  std::size_t filled = 0;
  for (const char* piece : pieces.from) {
    std::memcpy(parcel + filled, piece, pieces.bytes);
    filled += pieces.bytes;
  }
  CUDA_CHECK(cudaMemcpyAsync(pieces.to[0], parcel, filled, cudaMemcpyHostToDevice, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

// Lays `data` out in `host`, in pieces with gaps between them and the last piece first.
Pieces scatter(const std::vector<char>& data, std::size_t bytes, char* host, char* device) {
  Pieces pieces{{}, {}, bytes};
  for (std::size_t first = 0; first < data.size(); first += bytes) {
    pieces.from.push_back(host + (2 * (data.size() - bytes - first)));
    pieces.to.push_back(device + first);
    std::memcpy(pieces.from.back(), &data[first], bytes);
  }
  return pieces;
}

void teach(lab::Lesson& lesson) {
  const std::size_t bytes = 1024;
  const auto data = lab::make_input<char>(lesson.size() * bytes, 1);
  const lab::PinnedBuffer<char> host(2 * data.size());
  const lab::PinnedBuffer<char> parcel(data.size());
  const lab::DeviceBuffer<char> device(data.size());
  const Pieces pieces = scatter(data, bytes, host.data(), device.data());
  const lab::Stream stream(cudaStreamNonBlocking);
  lesson.check_after_each_run(lab::expect_on_device(device.data(), data));

  const auto each = lesson.variant("one by one", one_by_one, pieces, stream.get());
  const auto one = lesson.variant("packed", packed, pieces, parcel.data(), stream.get());
#if CUDART_VERSION >= 13000
  const auto batch = lesson.variant("as a batch", as_a_batch, pieces, stream.get());
  lesson.claim("a batch beats a call for each piece", lab::faster(batch, each, 1.2));
#else
  lesson.fact("as a batch", "left out, because it needs CUDA 13");
#endif
  lesson.claim("one copy beats many, even with the packing", lab::faster(one, each, 2.5));
}

int main(int argc, char** argv) {
  const auto size = lab::Size{"pieces", 1000, 1, 100'000}.claims_from(200);
  const char* question = "What do a thousand small copies cost?";
  return lab::run_lesson(argc, argv, {"23_small_copies", question, size}, teach);
}
