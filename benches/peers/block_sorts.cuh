// Argsorts of equal rows, each row in the registers of one block or of part of a warp.
#pragma once

#include <cstdint>
#include <numeric>

#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>

#include "peer.cuh"

namespace block_sorts {

struct Less {
    __device__ bool operator()(float a, float b) const { return a < b; }
};

// Each way to sort a row has THREADS threads with ITEMS keys each, and ROWS rows to a block.
template <int THREADS_, int ITEMS_, int ROWS_> struct Tile {
    static constexpr int THREADS = THREADS_, ITEMS = ITEMS_, ROWS = ROWS_;
};

template <class Sort, class Tile> struct Merge : Tile {
    using Storage = typename Sort::TempStorage;

    __device__ static void sort(Storage& storage, int thread, float (&keys)[Tile::ITEMS],
                                uint32_t (&positions)[Tile::ITEMS], uint32_t* row) {
        Sort(storage).StableSort(keys, positions, Less{});
        cub::StoreDirectBlockedVectorized(thread, row, positions);
    }
};

template <int THREADS, int ITEMS>
using WarpMerge = Merge<cub::WarpMergeSort<float, ITEMS, THREADS, uint32_t>,
                        Tile<THREADS, ITEMS, 256 / THREADS>>;

template <int THREADS, int ITEMS>
using BlockMerge = Merge<cub::BlockMergeSort<float, THREADS, ITEMS, uint32_t>,
                         Tile<THREADS, ITEMS, 1>>;

template <int THREADS, int ITEMS, int BITS> struct Radix : Tile<THREADS, ITEMS, 1> {
    using Sort = cub::BlockRadixSort<float, THREADS, ITEMS, uint32_t, BITS>;
    using Storage = typename Sort::TempStorage;

    __device__ static void sort(Storage& storage, int thread, float (&keys)[ITEMS],
                                uint32_t (&positions)[ITEMS], uint32_t* row) {
        Sort(storage).SortBlockedToStriped(keys, positions);
        cub::StoreDirectStriped<THREADS>(thread, row, positions);
    }
};

template <class Way>
__global__ void __launch_bounds__(Way::THREADS * Way::ROWS)
    argsort(float* all_keys, uint32_t* all_positions, int rows) {
    extern __shared__ __align__(16) char shared[];
    const int thread = threadIdx.x % Way::THREADS, slot = threadIdx.x / Way::THREADS;
    const int row = blockIdx.x * Way::ROWS + slot, start = row * Way::THREADS * Way::ITEMS;
    if (row >= rows) return;
    float keys[Way::ITEMS];
    uint32_t positions[Way::ITEMS];
    cub::LoadDirectBlockedVectorized(thread, all_keys + start, keys);
    for (int item = 0; item < Way::ITEMS; item++) positions[item] = thread * Way::ITEMS + item;
    auto& storage = reinterpret_cast<typename Way::Storage*>(shared)[slot];
    Way::sort(storage, thread, keys, positions, all_positions + start);
}

// These kernels are this file's own, so a time counts only if the last row is in order.
inline void check_order(const std::vector<float>& keys, const std::vector<uint32_t>& positions) {
    std::vector<uint32_t> expected(keys.size());
    std::iota(expected.begin(), expected.end(), 0);
    const auto by_key = [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; };
    std::stable_sort(expected.begin(), expected.end(), by_key);
    if (positions != expected) throw std::runtime_error("a block sort gave the wrong order");
}

template <class Way> float time(const peer::Array<float>& keys, int n) {
    constexpr int LEN = Way::THREADS * Way::ITEMS, BYTES = Way::ROWS * sizeof(typename Way::Storage);
    const int rows = n / LEN, blocks = (rows + Way::ROWS - 1) / Way::ROWS;
    peer::Array<uint32_t> positions(n);
    peer::check(cudaMemset(positions.data, 0, n * sizeof(uint32_t)));
    const auto kernel = argsort<Way>;
    peer::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    const float ms = peer::warm_ms([&] {
        kernel<<<blocks, Way::THREADS * Way::ROWS, BYTES>>>(keys.data, positions.data, rows);
        return cudaGetLastError();
    });
    check_order(keys.read((rows - 1) * LEN, LEN), positions.read((rows - 1) * LEN, LEN));
    return ms;
}

template <class... Ways> float fastest(const peer::Array<float>& keys, int n) {
    return std::min({time<Ways>(keys, n)...});
}

template <int THREADS, int ITEMS> float in_blocks(const peer::Array<float>& keys, int n) {
    return fastest<BlockMerge<THREADS, ITEMS>, Radix<THREADS, ITEMS, 4>, Radix<THREADS, ITEMS, 6>>(
        keys, n);
}

// The best time of a few ways to sort `n` keys in rows of `len`.
inline float best_ms(const peer::Array<float>& keys, int n, int len) {
    switch (len) {
        case 8: return fastest<WarpMerge<2, 4>>(keys, n);
        case 32: return fastest<WarpMerge<4, 8>, WarpMerge<8, 4>>(keys, n);
        case 128: return fastest<WarpMerge<16, 8>, WarpMerge<32, 4>>(keys, n);
        case 256: return fastest<WarpMerge<32, 8>, Radix<32, 8, 4>>(keys, n);
        case 1024: return in_blocks<128, 8>(keys, n);
        case 4096: return in_blocks<256, 16>(keys, n);
        case 8192: return in_blocks<512, 16>(keys, n);
        case 16384: return in_blocks<512, 32>(keys, n);
        default: throw std::runtime_error("no block sort was built for such rows");
    }
}

}  // namespace block_sorts
