// A prefix sum and a compaction by CUB.
#include <random>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "peer.cuh"

using peer::Array;
using peer::Request;

// Each is 0 or 1.
static std::vector<unsigned> flags_for(const Request& request) {
    std::vector<unsigned> flags(request.number("n"));
    std::minstd_rand random(1);
    for (unsigned& flag : flags) flag = random() >> 30;
    return flags;
}

static float prefix_sum(const Request& request) {
    const int n = request.number("n");
    Array<unsigned> values(flags_for(request)), sums(n);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data, sums.data, n);
    });
}

// The positions come from a counter, so that only the flags are read.
static float compact(const Request& request) {
    const int n = request.number("n");
    Array<unsigned> flags(flags_for(request)), positions(n), found(1);
    return peer::gpu_ms([&](void* scratch, size_t& bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<unsigned>(0),
                                          flags.data, positions.data, found.data, n);
    });
}

int main() { peer::serve({{"prefix_sum", prefix_sum}, {"compact", compact}}); }
