// What the CUB peers share: the benchmark's protocol, device arrays and a timer.
#pragma once

#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <cuda_runtime.h>

namespace peer {

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// A flat JSON object as the benchmark writes it: no spaces, nesting or escapes.
struct Request {
    std::string line;

    std::string text(const std::string& key) const {
        size_t at = line.find('"' + key + "\":");
        if (at == std::string::npos) throw std::runtime_error("the request lacks " + key);
        at = line.find_first_not_of('"', at + key.size() + 3);
        return line.substr(at, line.find_first_of("\",}", at) - at);
    }

    int number(const std::string& key) const { return std::stoi(text(key)); }
};

template <class T> struct Array {
    T* data = nullptr;

    explicit Array(size_t len) { check(cudaMalloc(&data, (len + 1) * sizeof(T))); }
    explicit Array(const std::vector<T>& host) : Array(host.size()) {
        check(cudaMemcpy(data, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    Array(const Array&) = delete;
    ~Array() { cudaFree(data); }
};

// Median GPU time of `call(scratch, scratch_bytes)`, which follows CUB's convention for scratch.
template <class Call> float gpu_ms(Call call) {
    constexpr int WARM_UPS = 5, RUNS = 11;
    size_t bytes = 0;
    check(call(nullptr, bytes));
    Array<char> scratch(bytes);
    cudaEvent_t marks[RUNS + 1];
    for (int run = 0; run < WARM_UPS; run++) check(call(scratch.data, bytes));
    for (int run = 0; run <= RUNS; run++) {
        check(cudaEventCreate(&marks[run]));
        check(cudaEventRecord(marks[run]));
        if (run < RUNS) check(call(scratch.data, bytes));
    }
    check(cudaDeviceSynchronize());
    std::vector<float> times(RUNS);
    for (int run = 0; run < RUNS; run++) {
        check(cudaEventElapsedTime(&times[run], marks[run], marks[run + 1]));
    }
    for (cudaEvent_t mark : marks) cudaEventDestroy(mark);
    std::sort(times.begin(), times.end());
    return times[RUNS / 2];
}

// Answers each request with the time from the task that it names.
inline void serve(const std::map<std::string, std::function<float(const Request&)>>& tasks) {
    for (Request request; std::getline(std::cin, request.line);) {
        try {
            std::printf("{\"ms\":%.6f}\n", tasks.at(request.text("task"))(request));
        } catch (const std::exception& error) {
            std::printf("{\"error\":\"%s\"}\n", error.what());
        }
        std::fflush(stdout);
    }
}

}  // namespace peer
