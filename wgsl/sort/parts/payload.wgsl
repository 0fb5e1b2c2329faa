// What moves with each key: nothing, a word that is carried, or its position in its line from `origin`.

//#import codes/PayloadKind

struct Params {
    payload: u32,
    origin: u32,
}
