// Stable sorts by CUB. None changes its input, so every run sorts unsorted keys.
#include <cstdint>
#include <random>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "block_sorts.cuh"
#include "peer.cuh"

using peer::Array;
using peer::Request;

template <class Key> using Uniform = std::uniform_int_distribution<Key>;
template <class Key> using Normal = std::normal_distribution<Key>;
using Unit = std::uniform_real_distribution<float>;
struct BelowAMillion : Uniform<int64_t> {
    BelowAMillion() : Uniform<int64_t>(0, 999'999) {}
};

template <class Draw> static std::vector<typename Draw::result_type> random_keys(int n) {
    std::vector<typename Draw::result_type> keys(n);
    std::mt19937_64 random(1);
    Draw draw;
    for (auto& key : keys) key = draw(random);
    return keys;
}

template <class Draw> static float keys(const Request& request) {
    const int n = request.number("n");
    Array<typename Draw::result_type> input(random_keys<Draw>(n)), output(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, input.data, output.data, n);
    });
}

template <class Draw> static float pairs(const Request& request) {
    const int n = request.number("n");
    Array<typename Draw::result_type> input(random_keys<Draw>(n)), output(n);
    Array<uint32_t> payloads(n), moved(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, input.data, output.data,
                                               payloads.data, moved.data, n);
    });
}

static float segmented(const Request& request) {
    const int n = request.number("n"), row = request.number("row");
    std::vector<int> bounds;
    for (int start = 0; start <= n; start += row) bounds.push_back(start);
    Array<int> offsets(bounds);
    Array<float> input(random_keys<Unit>(n)), output(n);
    Array<uint32_t> payloads(n), moved(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, input.data, output.data,
                                                         payloads.data, moved.data, n, n / row,
                                                         offsets.data, offsets.data + 1);
    });
}

static float blocks(const Request& request) {
    const int n = request.number("n");
    return block_sorts::best_ms(Array<float>(random_keys<Unit>(n)), n, request.number("row"));
}

int main() {
    peer::serve({
        {"keys u32", keys<Uniform<uint32_t>>},
        {"keys u64", keys<Uniform<uint64_t>>},
        {"pairs u32", pairs<Uniform<uint32_t>>},
        {"pairs f32", pairs<Unit>},
        {"pairs normal-f32", pairs<Normal<float>>},
        {"pairs normal-f64", pairs<Normal<double>>},
        {"pairs small-i64", pairs<BelowAMillion>},
        {"segmented f32", segmented},
        {"blocks f32", blocks},
    });
}
