// Median filters by NPP, whose results have the type of the samples.
#include <random>
#include <type_traits>

#include <nppi_filtering_functions.h>

#include "peer.cuh"

using peer::Array;
using peer::Request;

// NPP reads past the image's edges, so it gets this many more samples on each side.
constexpr int MARGIN = 32;

static NppStreamContext default_stream() {
    cudaDeviceProp card;
    peer::check(cudaGetDeviceProperties(&card, 0));
    NppStreamContext stream{};
    stream.nCudaDevAttrComputeCapabilityMajor = card.major;
    stream.nCudaDevAttrComputeCapabilityMinor = card.minor;
    stream.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    stream.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    stream.nMultiProcessorCount = card.multiProcessorCount;
    stream.nSharedMemPerBlock = card.sharedMemPerBlock;
    return stream;
}

static void check_npp(NppStatus status) {
    if (status != NPP_SUCCESS) throw std::runtime_error("NPP's status " + std::to_string(status));
}

template <class Sample> static std::vector<Sample> random_samples(int n) {
    std::vector<Sample> samples(n);
    std::mt19937 random(1);
    for (Sample& sample : samples) {
        sample = std::is_integral_v<Sample> ? Sample(random()) : Sample(random() * 0x1p-32f);
    }
    return samples;
}

template <class Sample, auto scratch_size, auto filter> static float median(const Request& request) {
    const int side = request.number("side"), width = request.number("window");
    const int padded = side + 2 * MARGIN;
    const NppiSize image{side, side}, window{width, width};
    const NppiPoint centre{width / 2, width / 2};
    const NppStreamContext stream = default_stream();
    Npp32u bytes = 0;
    check_npp(scratch_size(image, window, &bytes, stream));
    Array<Npp8u> scratch(bytes);
    Array<Sample> samples(random_samples<Sample>(padded * padded)), results(side * side);
    return peer::warm_ms([&] {
        check_npp(filter(samples.data + MARGIN * padded + MARGIN, padded * sizeof(Sample),
                         results.data, side * sizeof(Sample), image, window, centre, scratch.data,
                         stream));
        return cudaGetLastError();
    });
}

int main() {
    peer::serve({
        {"f32", median<Npp32f, nppiFilterMedianGetBufferSize_32f_C1R_Ctx, nppiFilterMedian_32f_C1R_Ctx>},
        {"u16", median<Npp16u, nppiFilterMedianGetBufferSize_16u_C1R_Ctx, nppiFilterMedian_16u_C1R_Ctx>},
        {"u8", median<Npp8u, nppiFilterMedianGetBufferSize_8u_C1R_Ctx, nppiFilterMedian_8u_C1R_Ctx>},
    });
}
