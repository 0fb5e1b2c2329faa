// The tiled rank sort. A key's place is the number of keys in its row that go before it, ties
// broken by position in the row. A thread counts for four keys, against tiles in workgroup memory.
//
// Short rows share a workgroup; a long row is spread over several, each of which reads all of it.

//#import lib/keys
//#import sort/parts/payload

struct Params {
    first_row: u32,
    rows: u32,
    len: u32,
    // One of these two is 1.
    group_rows: u32,
    row_groups: u32,
    order: u32,
    write_keys: u32,
}

var<storage, read> keys: array<Key>;
var<storage, read> payloads: array<u32>;
var<storage, read_write> sorted_keys: array<Key>;
var<storage, read_write> sorted_payloads: array<u32>;

//#if WIDE
alias Quad = array<Key, 4>;
//#else
alias Quad = vec4u;
//#endif

var<workgroup> tile: array<Quad, THREADS>;

// Padding is the last key at the last positions, so it goes before nothing.
fn load_quad(row_start: u32, quad: u32) -> Quad {
    var loaded: Quad;
    //#unroll
    for (var i = 0u; i < 4u; i++) {
        let at = 4u * quad + i;
        let raw = keys[params.keys_at + row_start + min(at, params.len - 1u)];
        loaded[i] = select(LAST_KEY, ordered(raw, params.order), at < params.len);
    }
    return loaded;
}

fn kernel(group: u32, thread: u32) {
    let quads = (params.len + 3u) / 4u;
    let width = min(quads, THREADS);
    let row_in_group = min(thread / width, params.group_rows - 1u);
    let member = thread - row_in_group * width;
    let row = params.first_row + group / params.row_groups * params.group_rows + row_in_group;
    let row_start = min(row, params.rows - 1u) * params.len;
    let own_tile = group % params.row_groups;
    let own_quad = own_tile * THREADS + member;
    let own = load_quad(row_start, own_quad);

    var ranks = vec4u();
    for (var part = 0u; part < params.row_groups; part++) {
        if part == own_tile {
            tile[thread] = own;
        } else {
            tile[thread] = load_quad(row_start, part * THREADS + member);
        }
        workgroupBarrier();
        for (var at = 0u; at < min(width, quads - part * THREADS); at++) {
            let others = tile[row_in_group * width + at];
            let earlier = part * THREADS + at < own_quad;
            //#unroll
            for (var i = 0u; i < 4u; i++) {
                // An earlier key also goes first when it ties.
                let bound = select(own[i], successor(own[i]), earlier);
                //#unroll
                for (var j = 0u; j < 4u; j++) {
                    ranks[i] += u32(less(others[j], bound));
                }
            }
        }
        workgroupBarrier();
    }

    //#unroll
    for (var i = 0u; i < 4u; i++) {
        // The last key has no successor, so none of the earlier quads has been counted for it.
        var rank = ranks[i] + select(0u, 4u * own_quad, same(own[i], LAST_KEY));
        //#unroll
        for (var j = 0u; j < i; j++) {
            rank += u32(same(own[j], own[i]));
        }
        let at = 4u * own_quad + i;
        if row < params.rows && at < params.len {
            if params.write_keys != 0u {
                sorted_keys[params.sorted_keys_at + row_start + rank] = keys[params.keys_at + row_start + at];
            }
            let destination = params.sorted_payloads_at + row_start + rank;
            if params.payload == PAYLOAD_NUMBERED {
                sorted_payloads[destination] = at + params.origin;
            } else if params.payload == PAYLOAD_CARRIED {
                sorted_payloads[destination] = payloads[params.payloads_at + row_start + at];
            }
        }
    }
}
