//! A file is replaced only by a whole new one, which nobody can read who could not read the old.

use std::fs::{self, File};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::abrupt;

/// Through a link, the file that it points to is replaced, or made.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    match fs::metadata(path) {
        Ok(_) => return fs::canonicalize(path),
        // Such as a loop of links, or one that the system forbids to follow.
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) => {}
    }
    let path = std::path::absolute(path)?;
    let folder = fs::canonicalize(folder_of(&path))?;
    match fs::read_link(&path) {
        Ok(target) => resolved(&folder.join(target)),
        Err(_) => Ok(folder.join(path.file_name().unwrap_or_default())),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

/// In the same folder, so that renaming is atomic. It is private, unless it is for a new file.
pub fn begin(path: &Path) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if path.exists() {
        options.mode(0o600);
    }
    tempfile::Builder::new().prefix(".rankfold-").make_in(folder_of(path), |temporary| {
        abrupt::remove_at_the_end(temporary)?;
        options.open(temporary)
    })
}

/// Readies a whole `file` to be renamed to `path`.
pub fn finish(file: &File, path: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    #[cfg(unix)]
    let permissions = {
        let keeps_group = fchown(file, None, Some(old.gid())).is_ok();
        // Only root may give a file away.
        let _ = fchown(file, Some(old.uid()), None);
        let (mode, is_shared_alike) = (old.mode(), keeps_group && copy_access_list(file, path));
        // Another group gets no more than everyone had. New contents are never set-uid.
        PermissionsExt::from_mode(
            mode & if is_shared_alike { 0o777 } else { 0o707 | mode << 3 & 0o70 },
        )
    };
    #[cfg(not(unix))]
    let permissions = old.permissions();
    file.set_permissions(permissions)?;
    // Or a crash could lose the old contents and the new.
    file.sync_all()
}

/// Whether `file` now has the list of the file at `path`, or like that has none.
#[cfg(target_os = "linux")]
fn copy_access_list(file: &File, path: &Path) -> bool {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    const NAME: &str = "system.posix_acl_access";
    // Any that it has is the folder's default.
    let _ = fremovexattr(file, NAME);
    let mut list = vec![0; 1 << 16];
    let Ok(len) = getxattr(path, NAME, &mut list[..]) else { return true };
    fsetxattr(file, NAME, &list[..len], XattrFlags::empty()).is_ok()
}

#[cfg(all(unix, not(target_os = "linux")))]
fn copy_access_list(_: &File, _: &Path) -> bool {
    true
}
