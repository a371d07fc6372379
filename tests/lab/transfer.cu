/// @file
/// The kernel behind the hard bound moves nearly all of a transfer at every alignment, and stays
/// inside it.

#include <cstdio>
#include <lab/buffers.hpp>
#include <lab/transfer.hpp>

namespace {

constexpr std::size_t word = sizeof(int4);
constexpr std::size_t room = 8 * word;
constexpr char untouched = 0;
constexpr char payload = 1;
constexpr char outside = 2;

bool moves_well(const lab::PinnedBuffer<char>& memory, std::size_t to, std::size_t from,
                std::size_t bytes) {
  char* const target = memory.data();
  char* const source = memory.data() + room;
  std::fill_n(target, room, untouched);
  std::fill_n(source, room, outside);
  std::fill_n(source + from, bytes, payload);
  lab::detail::move_by_kernel({target + to, source + from, bytes}, nullptr);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());

  const auto moved =
      static_cast<std::size_t>(std::count(target + to, target + to + bytes, payload));
  const auto kept = static_cast<std::size_t>(std::count(target, target + room, untouched));
  const bool is_aligned = to % word == 0 && from % word == 0 && bytes % word == 0;
  return moved + kept == room && (is_aligned ? moved == bytes : moved + (2 * word) > bytes);
}

}  // namespace

int main() try {
  const lab::PinnedBuffer<char> memory(2 * room);
  for (std::size_t to = 0; to <= word; ++to) {
    for (std::size_t from = 0; from <= word; ++from) {
      for (const std::size_t bytes : {0, 1, 16, 31, 64, 79}) {
        if (moves_well(memory, to, from, bytes)) continue;
        std::printf("wrong: %zu bytes from offset %zu to offset %zu\n", bytes, from, to);
        return 1;
      }
    }
  }
} catch (const lab::Stop& stop) {
  std::puts(stop.what());
  return 1;
}
