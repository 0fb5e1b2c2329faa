//! Files of any format, packed by gzip.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

use super::raw::Source;

const MOST_BYTES: u64 = 1 << 30;

/// To a temporary file that has no name.
pub fn unpack(path: &Path) -> Result<Source> {
    Ok(Source::Shared(Arc::new(Mutex::new(unpack_up_to(File::open(path)?, MOST_BYTES)?))))
}

fn unpack_up_to(mut packed: impl Read + Seek, most: u64) -> Result<File> {
    let too_long = format!(
        "it is cut short, or unpacks to over {most} bytes; gunzip tells which, and has no limit"
    );
    // The last word is the length, so most such files need no unpacking to be refused.
    let mut last_word = [0; 4];
    packed
        .seek(SeekFrom::End(-4))
        .and_then(|_| packed.read_exact(&mut last_word))
        .context("it is cut short")?;
    ensure!(u64::from(u32::from_le_bytes(last_word)) <= most, too_long);
    packed.rewind()?;
    let mut unpacked =
        tempfile::tempfile().context("there is no temporary file to unpack it to")?;
    let len = io::copy(&mut MultiGzDecoder::new(packed).take(most + 1), &mut unpacked);
    ensure!(len.context("it cannot be unpacked")? <= most, too_long);
    Ok(unpacked)
}

#[test]
fn members_that_together_pass_the_limit_are_refused() {
    let mut member = Vec::new();
    flate2::read::GzEncoder::new(&[7; 500][..], Default::default())
        .read_to_end(&mut member)
        .unwrap();
    let unpack = |members| unpack_up_to(io::Cursor::new(member.repeat(members)), 1000);
    assert_eq!(unpack(2).unwrap().metadata().unwrap().len(), 1000);
    assert!(unpack(3).unwrap_err().to_string().contains("over 1000 bytes"));
}
