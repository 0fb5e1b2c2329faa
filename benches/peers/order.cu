// Stable sorts by CUB. None changes its input, so every run sorts unsorted keys.
#include <cstdint>
#include <random>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "peer.cuh"

using peer::Array;
using peer::Request;

template <class Key> static std::vector<Key> random_keys(int n) {
    std::vector<Key> keys(n);
    std::mt19937_64 random(1);
    for (Key& key : keys) key = Key(random());
    return keys;
}

template <class Key> static float keys(const Request& request) {
    const int n = request.number("n");
    Array<Key> input(random_keys<Key>(n)), output(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, input.data, output.data, n);
    });
}

static float pairs(const Request& request) {
    const int n = request.number("n");
    Array<uint32_t> input(random_keys<uint32_t>(n)), output(n), payloads(n), moved(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, input.data, output.data,
                                               payloads.data, moved.data, n);
    });
}

static float rows(const Request& request) {
    const int n = request.number("n"), row = request.number("row");
    std::vector<int> bounds;
    for (int start = 0; start <= n; start += row) bounds.push_back(start);
    Array<int> offsets(bounds);
    Array<uint32_t> input(random_keys<uint32_t>(n)), output(n), payloads(n), moved(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, input.data, output.data,
                                                         payloads.data, moved.data, n, n / row,
                                                         offsets.data, offsets.data + 1);
    });
}

int main() {
    peer::serve({{"keys", keys<uint32_t>}, {"wide_keys", keys<uint64_t>}, {"pairs", pairs}, {"rows", rows}});
}
