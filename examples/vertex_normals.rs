//! A moving mesh's vertex normals, with its indices sorted once: `cargo run --example vertex_normals`.

use std::array::from_fn;
use std::f32::consts::TAU;

use rankfold::{Context, IndexSumOf};

type Vector = [f32; 3];

/// The mesh is a torus of this many vertices each way round.
const SIDE: u32 = 96;

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;
    let triangles = triangles();
    let vertices = (SIDE * SIDE) as usize;

    // Each corner of a triangle adds a row of 3 to its vertex.
    let sum = IndexSumOf::<f32>::new(&gpu).width(3);
    let plan = sum.plan(triangles.as_flattened(), vertices)?;
    let corner_normals = gpu.zeros(3 * plan.updates())?;
    let vertex_normals = gpu.zeros(3 * vertices)?;

    for thickness in [0.2, 0.4, 0.6] {
        let (positions, true_normals): (Vec<_>, Vec<_>) =
            (0..SIDE * SIDE).map(|vertex| on_torus(vertex, thickness)).unzip();
        // In a renderer, a compute shader would fill this array.
        let of_corners: Vec<Vector> = triangles
            .iter()
            .flat_map(|corners| [area_normal(corners.map(|vertex| positions[vertex as usize])); 3])
            .collect();
        gpu.write(&corner_normals, of_corners.as_flattened())?;

        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.clear_buffer(vertex_normals.buffer(), 0, None);
        sum.record_planned(&mut encoder, &vertex_normals, &plan, &corner_normals)?;
        gpu.queue().submit([encoder.finish()]);

        let normals = gpu.read(&vertex_normals)?;
        let errors = normals
            .as_chunks()
            .0
            .iter()
            .zip(&true_normals)
            .map(|(&found, &wanted)| degrees_between(found, wanted));
        let worst = errors.max_by(f32::total_cmp).unwrap_or(f32::NAN);
        println!(
            "thickness {thickness}: {vertices} normals, at most {worst:.3} degrees from the true surface's"
        );
        assert!((0.0..1.0).contains(&worst));
    }
    Ok(())
}

fn triangles() -> Vec<[u32; 3]> {
    let vertex = |ring: u32, step: u32| ring % SIDE * SIDE + step % SIDE;
    let of_quad = |quad: u32| {
        let (ring, step) = (quad / SIDE, quad % SIDE);
        let (near, far) = (vertex(ring, step), vertex(ring + 1, step + 1));
        [[near, vertex(ring + 1, step), far], [near, far, vertex(ring, step + 1)]]
    };
    (0..SIDE * SIDE).flat_map(of_quad).collect()
}

/// A vertex's position, and the smooth surface's normal there.
fn on_torus(vertex: u32, thickness: f32) -> (Vector, Vector) {
    let [(y, x), (up, out)] =
        [vertex / SIDE, vertex % SIDE].map(|step| (TAU * step as f32 / SIDE as f32).sin_cos());
    let (centre, normal) = ([x, y, 0.0], [x * out, y * out, up]);
    (from_fn(|axis| centre[axis] + thickness * normal[axis]), normal)
}

/// As long as twice the triangle's area, so that larger triangles weigh more.
fn area_normal([a, b, c]: [Vector; 3]) -> Vector {
    cross(from_fn(|axis| b[axis] - a[axis]), from_fn(|axis| c[axis] - a[axis]))
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn degrees_between(a: Vector, b: Vector) -> f32 {
    let dot = |a: Vector, b: Vector| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let across = cross(a, b);
    // The ratio is NaN for a normal that was left at zero.
    (dot(across, across) / dot(a, a)).sqrt().atan2(dot(a, b) / dot(a, a).sqrt()).to_degrees()
}
