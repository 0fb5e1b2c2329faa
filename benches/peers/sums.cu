// Sums over segments by CUB, given offsets and given a key for every value.
#include <cmath>
#include <random>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "peer.cuh"

using peer::Array;
using peer::Request;

// Segments of `length` values, or with Pareto lengths of shape 1.05 where `length` is 0.
static std::vector<int> offsets_for(const Request& request) {
    const int n = request.number("n"), length = request.number("length");
    std::mt19937 random(1);
    std::uniform_real_distribution<double> share(1e-7, 1);
    std::vector<int> offsets{0};
    while (offsets.back() < n) {
        double wanted = length ? length : std::pow(share(random), -1 / 1.05);
        offsets.push_back(int(std::min<double>(offsets.back() + wanted, n)));
    }
    return offsets;
}

static std::vector<float> values_for(const Request& request) {
    std::vector<float> values(request.number("n"));
    std::minstd_rand random(2);
    for (float& value : values) value = random() * 0x1p-31f;
    return values;
}

static float segmented(const Request& request) {
    const std::vector<int> bounds = offsets_for(request);
    const int segments = bounds.size() - 1;
    Array<int> offsets(bounds);
    Array<float> values(values_for(request)), sums(segments);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values.data, sums.data, segments,
                                               offsets.data, offsets.data + 1);
    });
}

static float reduce_by_key(const Request& request) {
    const std::vector<int> bounds = offsets_for(request);
    const int n = bounds.back(), segments = bounds.size() - 1;
    std::vector<int> owners(n);
    for (int segment = 0; segment < segments; segment++) {
        std::fill(owners.begin() + bounds[segment], owners.begin() + bounds[segment + 1], segment);
    }
    Array<int> keys(owners), distinct(segments), runs(1);
    Array<float> values(values_for(request)), sums(segments);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.data, distinct.data, values.data,
                                              sums.data, runs.data, cuda::std::plus<>{}, n);
    });
}

int main() { peer::serve({{"segmented", segmented}, {"reduce_by_key", reduce_by_key}}); }
