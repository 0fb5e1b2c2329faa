// Gives each sample of a tile its rank, from the places of the sorted ones.

//#import trim/parts/tiles

var<storage, read> places: array<u32>;
var<storage, read_write> ranks: array<u32>;

fn kernel(group: u32, thread: u32) {
    let at = group * THREADS + thread;
    if at >= params.blocks * params.row_len {
        return;
    }
    let rank = at % params.row_len;
    let place = places[at];
    if place != NO_PLACE { ranks[at - rank + index_in_tile(cell_of(place))] = select(rank, NO_RANK, place >= ABSENT_PLACE); }
}
