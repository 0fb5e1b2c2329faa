//! A temporary folder of files, in which the binary runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use npyz::{AutoSerialize, Deserialize, NpyFile, WriteOptions, WriterBuilder};

pub const SOFTWARE: &str = "computing on a software adapter";

pub struct Folder(tempfile::TempDir);

/// What a run printed.
pub struct Printed {
    pub stdout: String,
    /// Without the notice of a software adapter, which depends on the machine.
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn save<T: AutoSerialize + Copy>(&self, name: &str, shape: &[u64], values: &[T]) {
        let mut bytes = Vec::new();
        let mut writer =
            WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd().unwrap();
        writer.extend(values.iter().copied()).unwrap();
        writer.finish().unwrap();
        self.write(name, bytes);
    }

    /// The shape and the values. It fails unless the file's type is `T`.
    pub fn load<T: Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let bytes = self.read(name);
        let file = NpyFile::new(&bytes[..]).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }

    /// `RANKFOLD_TEST_BINARY` names the binary when the tests run away from where they were built.
    pub fn command(&self, arguments: &str) -> Command {
        let binary = std::env::var_os("RANKFOLD_TEST_BINARY")
            .unwrap_or(env!("CARGO_BIN_EXE_rankfold").into());
        let mut command = Command::new(binary);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        // Without this, some drivers complain on standard error.
        command.env("XDG_RUNTIME_DIR", std::env::temp_dir());
        command
    }

    /// The command, in a shell that has first run `setup`.
    #[cfg(unix)]
    pub fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{setup} && exec "$0" {arguments}"#)]);
        shell.arg(self.command("").get_program()).current_dir(&self.0);
        shell.env("XDG_RUNTIME_DIR", std::env::temp_dir());
        shell
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> Printed {
        expect_status(&mut self.command(arguments), 0)
    }

    /// The run prints these numbers, whatever lies between them, and has a notice with `message`.
    #[track_caller]
    pub fn notices(&self, arguments: &str, numbers: &str, message: &str) {
        let Printed { stdout, stderr } = self.succeeds(arguments);
        assert_eq!(Vec::from_iter(stdout.split_whitespace()).join(" "), numbers, "{arguments}");
        assert!(stderr.contains(message), "`{arguments}` said {stderr:?}, not {message:?}");
    }

    /// The run ends with `status` and says `message`.
    #[track_caller]
    pub fn fails(&self, arguments: &str, status: i32, message: &str) {
        let Printed { stdout, stderr } = expect_status(&mut self.command(arguments), status);
        assert!(stderr.contains(message), "`{arguments}` said {stderr:?}, not {message:?}");
        assert_eq!(stdout, "");
    }
}

#[track_caller]
pub fn expect_status(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?} said {stderr:?}");
    let stderr = stderr.split_inclusive('\n').filter(|line| !line.contains(SOFTWARE)).collect();
    Printed { stdout, stderr }
}

/// Each run prints these numbers, whatever lies between them, and says nothing but
/// perhaps why some are NaN.
#[track_caller]
pub fn assert_prints(folder: &Folder, runs: &[(&str, &str)]) {
    for (arguments, expected) in runs {
        let printed = folder.succeeds(arguments);
        let numbers: Vec<_> = printed.stdout.split_whitespace().collect();
        let said = printed.stderr.lines().find(|line| !line.contains("results are NaN"));
        assert_eq!((&*numbers.join(" "), said), (*expected, None), "{arguments}");
    }
}
