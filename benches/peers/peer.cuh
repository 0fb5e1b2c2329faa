// What the CUDA peers share: the benchmark's protocol, device arrays and a timer.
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

// A flat JSON object as the benchmark writes it: no padding, nesting or escapes.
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

    std::vector<T> read(size_t start, size_t len) const {
        std::vector<T> host(len);
        check(cudaMemcpy(host.data(), data + start, len * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// Median GPU time of `runs` calls of `launch`, queued one behind another.
template <class Launch> float median_ms(Launch launch, int runs) {
    std::vector<cudaEvent_t> marks(runs + 1);
    for (cudaEvent_t& mark : marks) check(cudaEventCreate(&mark));
    for (int run = 0; run <= runs; run++) {
        check(cudaEventRecord(marks[run]));
        if (run < runs) check(launch());
    }
    check(cudaDeviceSynchronize());
    std::vector<float> times(runs);
    for (int run = 0; run < runs; run++) {
        check(cudaEventElapsedTime(&times[run], marks[run], marks[run + 1]));
    }
    for (cudaEvent_t mark : marks) cudaEventDestroy(mark);
    std::sort(times.begin(), times.end());
    return times[runs / 2];
}

// Median GPU time of a warm `launch`, over as many runs as fit in about a tenth of a second.
template <class Launch> float warm_ms(Launch launch) {
    constexpr float SPAN_MS = 100, LEAST_RUNS = 3, MOST_RUNS = 201;
    median_ms(launch, 1);
    const float estimate = median_ms(launch, 1);
    return median_ms(launch, int(std::clamp(SPAN_MS / estimate, LEAST_RUNS, MOST_RUNS)));
}

// The same for `call(scratch, scratch_bytes)`, which follows CUB's convention for scratch.
template <class Call> float gpu_ms(Call call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    Array<char> scratch(bytes);
    return warm_ms([&] { return call(scratch.data, bytes); });
}

// Answers each request with the time from the task that it names.
inline void serve(const std::map<std::string, std::function<float(const Request&)>>& tasks) {
    for (Request request; std::getline(std::cin, request.line);) {
        try {
            std::printf("{\"ms\":%.6f}\n", tasks.at(request.text("task"))(request));
        } catch (const std::exception& error) {
            std::printf("{\"error\":\"%s\"}\n", error.what());
            // CUB would report it again, as the next task's.
            cudaGetLastError();
        }
        std::fflush(stdout);
    }
}

}  // namespace peer
