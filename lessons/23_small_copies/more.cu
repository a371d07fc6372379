/// @file
/// Lesson 23, further: pieces that are evenly spaced, and pieces that are large.
/// Build: nvcc -O2 -arch=native -Icommon/lab/include lessons/23_small_copies/more.cu -o lesson23_more

#include "main.cu"

// A pitch is the distance in bytes from the start of one row to the start of the next.
void as_rows(const Pieces& rows, std::size_t host_pitch, cudaStream_t stream) {
  const std::size_t device_pitch = rows.bytes;  // There the rows have no gaps between them.
  CUDA_CHECK(cudaMemcpy2DAsync(rows.to[0], device_pitch, rows.from[0], host_pitch, rows.bytes,
                               rows.from.size(), cudaMemcpyHostToDevice, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

void evenly_spaced(lab::Lesson& lesson, cudaStream_t stream) {
  const std::size_t bytes = 1024;
  const std::size_t pitch = 2 * bytes;
  const auto data = lab::make_input<char>(lesson.size() * bytes, 2);
  const lab::PinnedBuffer<char> image(lesson.size() * pitch);
  const lab::DeviceBuffer<char> device(data.size());
  Pieces rows{{}, {}, bytes};
  for (std::size_t row = 0; row < lesson.size(); ++row) {
    rows.from.push_back(image.data() + (row * pitch));
    rows.to.push_back(device.data() + (row * bytes));
    std::memcpy(rows.from.back(), &data[row * bytes], bytes);
  }
  lesson.section("The left half of an image, " + lab::count_of(lesson.size(), "row") + " of 1 KiB");
  lesson.check_after_each_run(lab::expect_on_device(device.data(), data));
  const auto each = lesson.variant("row by row", one_by_one, rows, stream).without_timeline();
  const auto one = lesson.variant("one 2D copy", as_rows, rows, pitch, stream).without_timeline();
  lesson.claim("a 2D copy beats a copy for each row", lab::faster(one, each, 2.5));
}

// The control.
void large(lab::Lesson& lesson, cudaStream_t stream) {
  const std::size_t bytes = 2U << 20U;
  const auto data = lab::make_input<char>(4 * bytes, 3);
  const lab::PinnedBuffer<char> host(2 * data.size());
  const lab::PinnedBuffer<char> parcel(data.size());
  const lab::DeviceBuffer<char> device(data.size());
  const Pieces pieces = scatter(data, bytes, host.data(), device.data());
  lesson.section("Four pieces of 2 MiB");
  lesson.check_after_each_run(lab::expect_on_device(device.data(), data));
  const auto each = lesson.variant("large, one by one", one_by_one, pieces, stream);
  const auto one = lesson.variant("large, packed", packed, pieces, parcel.data(), stream);
  lesson.claim("packing large pieces gains nothing", lab::no_faster(one, each));
}

void experiments(lab::Lesson& lesson) {
  const lab::Stream stream(cudaStreamNonBlocking);
  evenly_spaced(lesson, stream.get());
  large(lesson, stream.get());
}

const lab::More more(experiments);
