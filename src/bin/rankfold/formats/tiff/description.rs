//! What ImageJ, OME and tifffile write about the pages, in a description that is no part of TIFF.

use super::page::Page;

/// The keys of ImageJ that hold for a result too.
const CALIBRATION: &[&str] = &[
    "unit",
    "yunit",
    "zunit",
    "tunit",
    "spacing",
    "finterval",
    "xorigin",
    "yorigin",
    "zorigin",
    "mode",
];
/// OME's names for the steps along X, Y, Z and T.
const OME_STEPS: [&str; 4] = ["PhysicalSizeX", "PhysicalSizeY", "PhysicalSizeZ", "TimeIncrement"];
/// ImageJ's for their units.
const UNITS: [&str; 4] = ["unit", "yunit", "zunit", "tunit"];
/// The axes of ImageJ, from the slowest.
const IMAGEJ_AXES: [(char, &str); 3] = [('T', "frames"), ('Z', "slices"), ('C', "channels")];
/// tifffile's letter for an axis with no name.
pub const UNNAMED: char = 'Q';

pub struct Description(pub String);

/// Keys of ImageJ and their values, which are printable ASCII.
pub type Calibration = Vec<(&'static str, String)>;

impl Description {
    fn imagej(&self, key: &str) -> Option<&str> {
        let mut lines = self.0.starts_with("ImageJ=").then(|| self.0.lines())?;
        lines.find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
    }

    fn between(&self, start: &str, end: char) -> Option<&str> {
        Some(self.0.split_once(start)?.1.split_once(end)?.0)
    }

    fn ome(&self, key: &str) -> Option<&str> {
        self.between(&format!(" {key}=\""), '"').filter(|_| self.0.contains("OME"))
    }

    pub fn is_imagej(&self) -> bool {
        self.imagej("ImageJ").is_some()
    }

    /// Whether ImageJ would show other values than the stored ones.
    pub fn has_function(&self) -> bool {
        self.imagej("cf").is_some()
    }

    /// Whether more pictures follow a page than it has itself, in a file of so many bytes.
    pub fn hides_pictures(&self, page: Page, pages: usize, file_len: u64) -> bool {
        let pictures: usize =
            self.imagej("images").and_then(|count| count.parse().ok()).unwrap_or(0);
        let bytes = pictures as u128 * (page.pixels() * page.channels * page.bits / 8) as u128;
        self.0.contains(r#""truncated": true"#) || pictures > pages && bytes <= file_len.into()
    }

    /// The letter and the length of each axis of the pages that is longer than 1. `None` if those
    /// that it describes are not the file's.
    pub fn axes(&self, page: Page, pages: usize) -> Option<Vec<(char, usize)>> {
        let mut axes = self.described_axes(page);
        let product = |axes: &[(char, usize)]| {
            axes.iter().fold(1, |all: usize, axis| all.saturating_mul(axis.1))
        };
        if product(&axes) != pages {
            // The channels of a colour page may be counted, though they are within it.
            axes.iter_mut().filter(|axis| axis.0 == 'C').for_each(|axis| axis.1 /= page.channels);
        }
        axes.retain(|axis| axis.1 > 1);
        match product(&axes) {
            described if described == pages => Some(axes),
            1 if self.ome("SizeX").is_none() => Some(unnamed(pages)),
            _ => None,
        }
    }

    fn described_axes(&self, page: Page) -> Vec<(char, usize)> {
        let count =
            |text: Option<&str>| text.and_then(|text| text.trim().parse().ok()).unwrap_or(1);
        if let Some(shape) = self.between(r#"{"shape": ["#, ']') {
            let letters = self.between(r#""axes": ""#, '"').unwrap_or_default().chars();
            let letters =
                letters.map(|letter| if letter.is_ascii_uppercase() { letter } else { UNNAMED });
            let lens = shape.split(',').map(|len| count(Some(len)));
            let mut axes = Vec::from_iter(letters.chain(std::iter::repeat(UNNAMED)).zip(lens));
            // The last ones are those of a page.
            let mut samples: usize = 1;
            while samples < page.pixels() * page.channels
                && let Some((_, len)) = axes.pop()
            {
                samples = samples.saturating_mul(len);
            }
            return axes;
        }
        if self.is_imagej() {
            return IMAGEJ_AXES.map(|(letter, key)| (letter, count(self.imagej(key)))).into();
        }
        let letters = self.ome("DimensionOrder").unwrap_or("XYCZT").chars().rev();
        let letters = letters.filter(|letter| "CZT".contains(*letter)).take(3);
        letters.map(|letter| (letter, count(self.ome(&format!("Size{letter}"))))).collect()
    }

    /// OME's is put in ImageJ's words.
    pub fn calibration(&self) -> Calibration {
        let of_ome = |key| match key {
            "spacing" => self.ome(OME_STEPS[2]),
            "finterval" => self.ome(OME_STEPS[3]),
            _ => self.ome_unit(UNITS.iter().position(|&unit| unit == key)?),
        };
        let value = |key| Some((key, printable(self.imagej(key).or_else(|| of_ome(key))?)));
        CALIBRATION.iter().copied().filter_map(value).collect()
    }

    /// Along X, Y, Z or T, where OME gives a step.
    pub fn ome_step(&self, axis: usize) -> Option<f64> {
        self.ome(OME_STEPS[axis])?.parse().ok().filter(|&step| step > 0.0)
    }

    fn ome_unit(&self, axis: usize) -> Option<&str> {
        let stated = self.ome(&format!("{}Unit", OME_STEPS[axis]));
        self.ome_step(axis).map(|_| stated.unwrap_or(["um", "um", "um", "s"][axis]))
    }

    /// The steps along X, Y, Z and T in words, given the width, the height and the unit in TIFF's tags.
    pub fn pixel_size(&self, sizes: [Option<f64>; 2], unit: &str) -> Option<String> {
        // These are what programs write where they know no size.
        let is_known =
            |size: &f64| self.imagej("unit").is_some() || ![1.0, 1.0 / 72.0].contains(size);
        let ([x, y], unit) =
            (sizes.map(|size| size.filter(is_known)), self.imagej("unit").unwrap_or(unit));
        let [z, t] = ["spacing", "finterval"].map(|key| self.imagej(key)?.parse().ok());
        let steps = [x, y, z, t].into_iter().enumerate().filter_map(|(axis, size)| {
            let own_unit = self.imagej(UNITS[axis]).unwrap_or([unit, unit, unit, "s"][axis]);
            let (size, unit) =
                self.ome_step(axis).zip(self.ome_unit(axis)).or(size.zip(Some(own_unit)))?;
            Some(format!("{} {}", size as f32, printable(unit)).trim_end().to_owned())
        });
        steps.reduce(|all, step| all + " x " + &step)
    }
}

fn printable(text: &str) -> String {
    let text = text.replace(['\u{b5}', '\u{3bc}'], "u").replace("&#181;", "u");
    text.chars().filter(|c| matches!(c, ' '..='~')).collect()
}

/// One axis for the pages, unless there is only one.
pub fn unnamed(pages: usize) -> Vec<(char, usize)> {
    Vec::from_iter((pages > 1).then_some((UNNAMED, pages)))
}

/// For an array of this shape, whose first `outer` axes are those of its pages and end in `letters`.
/// It is in ImageJ's words where that has them, or else in tifffile's.
pub fn describe(
    shape: &[usize],
    outer: usize,
    letters: &str,
    calibration: &Calibration,
) -> Option<String> {
    let letters = format!("{letters:Q>outer$}");
    let letters = &letters[letters.len() - outer..];
    let is_named = letters.chars().any(|letter| letter != UNNAMED);
    if outer <= 1 && !is_named && calibration.is_empty() {
        return None;
    }
    let mut keys = IMAGEJ_AXES.iter();
    let key = |letter| {
        keys.find(|axis| axis.0 == letter || letters == "Q" && axis.0 == 'Z').map(|axis| axis.1)
    };
    if let Some(keys) = letters.chars().map(key).collect::<Option<Vec<_>>>() {
        let pages: usize = shape[..outer].iter().product();
        let lens = keys.iter().zip(shape).map(|(key, len)| format!("{key}={len}\n"));
        let lines = String::from_iter(
            lens.chain(calibration.iter().map(|(key, value)| format!("{key}={value}\n"))),
        );
        return Some(format!("ImageJ=1.11a\nimages={pages}\nhyperstack=true\n{lines}"));
    }
    let inner = &"YXS"[..shape.len() - outer];
    let more =
        String::from_iter(calibration.iter().map(|(key, value)| format!(", {key:?}: {value:?}")));
    Some(format!(r#"{{"shape": {shape:?}, "axes": "{letters}{inner}"{more}}}"#))
}
