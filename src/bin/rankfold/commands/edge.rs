//! The flag that says what a window finds past the edges.

use rankfold::Edge;

use crate::array::Exact;

#[derive(Clone, Copy)]
pub struct EdgeFlag {
    pub edge: Edge,
    /// That of [`Edge::Constant`], with all its digits.
    pub constant: Option<Exact>,
}

impl EdgeFlag {
    /// A constant that means missing is the edge `missing`, whatever the samples' type.
    pub fn where_missing_is(self, missing: [Option<Exact>; 2]) -> Self {
        match self.constant {
            Some(constant) if constant.is_nan() || missing.contains(&self.constant) => {
                Self { edge: Edge::Missing, constant: None }
            }
            _ => self,
        }
    }

    /// Whether windows of this many samples lack some at the edges.
    pub fn reaches_past(self, window: usize) -> bool {
        matches!(self.edge, Edge::Missing) && window > 1
    }
}

pub const EDGE_HELP: &str =
    "What lies past the edges: missing, symmetric, mirror, nearest, wrap or constant=V";

pub fn parse(text: &str) -> Result<EdgeFlag, String> {
    let mut constant = None;
    let edge = match text {
        "missing" => Edge::Missing,
        "symmetric" => Edge::Symmetric,
        "mirror" => Edge::Mirror,
        "nearest" => Edge::Nearest,
        "wrap" => Edge::Wrap,
        "reflect" => {
            return Err("it means `symmetric` in scipy.ndimage but `mirror` in numpy.pad; name one of those".into());
        }
        _ => {
            let choices = "expected missing, symmetric, mirror, nearest, wrap or constant=V";
            let number = text.strip_prefix("constant=").ok_or(choices)?;
            let exact: Exact = number.parse()?;
            // As a float, a zero keeps its sign.
            let value = number.parse().unwrap_or(f64::NAN);
            constant = Some(if exact.is_long() { exact } else { Exact::Float(value) });
            Edge::Constant(value as f32)
        }
    };
    Ok(EdgeFlag { edge, constant })
}
