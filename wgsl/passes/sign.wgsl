// Adds one to a receipt, to show that the submission came this far.

var<storage, read_write> receipt: array<u32>;

fn kernel(group: u32, thread: u32) {
    if thread == 0u { receipt[params.receipt_at] += 1u; }
}
