//! A separate crate's `main`, which the `package` stage builds against the packaged library.

use rankfold::{Argsort, Context, IndexSum, Shape, Stack, Trim};

fn main() -> rankfold::Result<()> {
    let gpu = Context::new()?;
    assert_eq!(Argsort::<f32>::new(&gpu).run(&[0.5, -1.0, 0.5])?, [1, 0, 2]);

    let mut sums = [0.0; 2];
    IndexSum::<f32>::new(&gpu).run(&mut sums, &[1, 1, 1], &[1e30, 2.0, -1e30])?;
    assert_eq!(sums, [0.0, 2.0]);

    let stack = Stack::<u16>::new(&gpu, Trim::counts(1, 1));
    assert_eq!(stack.run(&[1, 900, 2, 3], Shape::frames(4, 1))?, [2.5]);
    println!("The library works from another crate.");
    Ok(())
}
