// A length that the GPU may hold. Workgroups are launched for the capacity, and those past the count leave at once.

struct Params {
    counted: u32,
}

var<storage, read> gpu_count: array<u32>;

fn counted(capacity: u32) -> u32 {
    var len = capacity;
    if params.counted != 0u { len = min(len, gpu_count[params.gpu_count_at]); }
    return len;
}
