// A workgroup turns the counts of one part's buckets into where each starts, and packs them into
// batches of whole buckets. It leaves the sort to the radix sort if a bucket is longer than a batch, or
// if they pack too loosely for the list.

//#import lib/scan
//#import lib/search
//#import sort/distribution/parts/cursors

struct Params {
    batch_len: u32,
    parts: u32,
    most_batches: u32,
}

// Of the first split, whose cursors have reached the ends of the parts.
var<storage, read> part_cursors: array<u32>;
var<storage, read_write> survey: array<vec2u>;
var<storage, read_write> cursors: array<u32>;
// Their number and an unused word; then the start and length of each.
var<storage, read_write> batches: array<atomic<u32>>;

var<workgroup> starts: array<u32, DIGITS + 1u>;
// For each bucket, the first that a batch from there has no room for.
var<workgroup> followers: array<u32, DIGITS>;
var<workgroup> firsts: array<u32, DIGITS>;
// Where this part's batches are listed, and how many it has.
var<workgroup> listed: vec2u;

fn decline() {
    survey[0] = vec2u(part_cursors[spaced(params.parts - 1u) + TO_CURSOR], 0u);
}

// There is a thread for each bucket.
fn kernel(part: u32, thread: u32) {
    let end = part_cursors[spaced(part) + TO_CURSOR];
    let part_len = part_cursors[spaced(part)];
    if end == 0u || part_len == 0u { return; }
    let first = end - part_len;
    let count = cursors[part * DIGITS + thread];
    let start = first + workgroup_scan(thread, count).before;
    cursors[part * DIGITS + thread] = start;
    starts[thread + 1u] = start + count;
    if thread == 0u { starts[0] = first; }
    if count > params.batch_len { decline(); }
    workgroupBarrier();

    var span = vec2u(thread + 1u, DIGITS);
    while span.x < span.y {
        span = halved(span, starts[middle_of(span) + 1u] - start > params.batch_len);
    }
    followers[thread] = span.x;
    workgroupBarrier();

    if thread == 0u {
        var found = 0u;
        for (var bucket = 0u; bucket < DIGITS; bucket = followers[bucket]) {
            firsts[found] = bucket;
            found++;
        }
        listed = vec2u(atomicAdd(&batches[0], found), found);
    }
    workgroupBarrier();
    if listed.x + listed.y > params.most_batches {
        decline();
    } else if thread < listed.y {
        let bucket = firsts[thread];
        let at = 2u * (1u + listed.x + thread);
        atomicStore(&batches[at], starts[bucket]);
        atomicStore(&batches[at + 1u], starts[followers[bucket]] - starts[bucket]);
    }
}
