// A dispatch of more than 65,535 workgroups is folded into two dimensions, so a few at the end are
// spare: a kernel returns when this index reaches `params.groups`.
fn group_index(id: vec3u, grid: vec3u) -> u32 {
    return id.y * grid.x + id.x;
}
