//! What is left of an output when it is replaced, and when a run ends abruptly.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

use super::folder::Folder;

fn folder(mode: u32) -> Folder {
    let folder = Folder::new();
    folder.save("in.npy", &[2], &[2u8, 1]);
    folder.write("out.npy", "earlier");
    fs::set_permissions(folder.path("out.npy"), Permissions::from_mode(mode)).unwrap();
    folder
}

/// A run that has written its temporary file, and waits for its printed result to be read.
fn paused(folder: &Folder, signal: i32, action: libc::sighandler_t) -> Child {
    folder.save("in.npy", &[100_000, 1], &[100u8; 100_000]);
    let mut command = folder.command("top-k in.npy -k 1 --indices out.npy");
    // SAFETY: a forked child may call it. Whatever started the tests may be ignoring the signal.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    };
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

fn send(signal: i32, child: &Child) {
    // SAFETY: the child has not been waited for, so the number is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

#[test]
fn a_partial_file_is_private_and_a_signal_removes_it() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let folder = folder(0o600);
        let mut child = paused(&folder, signal, libc::SIG_DFL);
        let partial = folder.names().remove(0);
        assert!(partial.starts_with(".rankfold-"), "{partial}");
        assert_eq!(fs::metadata(folder.path(&partial)).unwrap().mode() & 0o777, 0o600);
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(folder.names(), ["in.npy", "out.npy"]);
        assert_eq!(folder.read("out.npy"), b"earlier");
    }
}

#[test]
fn a_signal_that_is_ignored_stays_so() {
    let folder = folder(0o600);
    let child = paused(&folder, libc::SIGHUP, libc::SIG_IGN);
    send(libc::SIGHUP, &child);
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(folder.load::<u32>("out.npy").0, [100_000, 1]);
}

#[test]
fn the_owner_and_the_permissions_stay_but_not_set_uid() {
    let (folder, path) = (folder(0o600), "out.npy");
    // Only root may, and for others the owner to keep is their own.
    let _ = chown(folder.path(path), Some(1234), Some(5678));
    fs::set_permissions(folder.path(path), Permissions::from_mode(0o6750)).unwrap();
    let old = fs::metadata(folder.path(path)).unwrap();
    folder.succeeds("sort in.npy -o out.npy");
    let new = fs::metadata(folder.path(path)).unwrap();
    assert_eq!((new.uid(), new.gid(), new.mode() & 0o7777), (old.uid(), old.gid(), 0o750));
}

#[test]
fn links_are_followed_even_to_no_file() {
    let folder = folder(0o640);
    fs::create_dir(folder.path("links")).unwrap();
    for (target, link) in [("../out.npy", "old"), ("far.npy", "near"), ("../new.npy", "far")] {
        symlink(target, folder.path(&format!("links/{link}.npy"))).unwrap();
    }
    for (link, file) in [("links/old.npy", "out.npy"), ("links/near.npy", "new.npy")] {
        folder.succeeds(&format!("sort in.npy -o {link}"));
        assert_eq!(folder.load::<u8>(file).1, [1, 2]);
        assert!(folder.path(link).is_symlink());
    }
    symlink("loop.npy", folder.path("loop.npy")).unwrap();
    folder.fails("sort in.npy -o loop.npy", 1, "cannot write loop.npy");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error() {
    let folder = folder(0o600);
    // It is all holes, so it takes no room on the disk.
    fs::File::create(folder.path("huge.csv")).unwrap().set_len(1 << 40).unwrap();
    for arguments in ["sort huge.csv", "index-sum in.npy in.npy --bins 4000000000 --dtype i64"] {
        let mut capped =
            folder.command_after("ulimit -d 8000000", &format!("{arguments} -o out.npy"));
        let said = super::folder::expect_status(&mut capped, 1).stderr;
        assert!(said.contains("fit in memory"), "{said}");
        assert_eq!(folder.names(), ["huge.csv", "in.npy", "out.npy"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_access_list_is_the_old_files_and_never_the_folders() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const ACCESS: &str = "system.posix_acl_access";
    // The version, and then the owner, one user who may read, the group, the mask and the others.
    let list = |user: u32| {
        let entries = [[0x6_0001, !0], [0x4_0002, user], [0x4, !0], [0x4_0010, !0], [0x20, !0]];
        Vec::from_iter([2].iter().chain(entries.as_flattened()).flat_map(|word| word.to_le_bytes()))
    };
    let folder = folder(0o640);
    let (path, flags) = (folder.path("out.npy"), XattrFlags::empty());
    let user = fs::metadata(&path).unwrap().uid();
    let replaced = || {
        folder.succeeds("sort in.npy -o out.npy");
        let mut own = [0; 64];
        getxattr(&path, ACCESS, &mut own[..]).ok().map(|len| own[..len].to_vec())
    };
    setxattr(folder.path(""), "system.posix_acl_default", &list(user), flags).unwrap();
    assert_eq!(replaced(), None);
    setxattr(&path, ACCESS, &list(user), flags).unwrap();
    assert_eq!(replaced(), Some(list(user)));
}
