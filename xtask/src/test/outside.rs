//! Uses the crates as a user does: packaged, outside the checkout, and in a release build.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, command, executable, root, target, workshop};
use crate::tools::wasm_rustc;

/// What a kernel on numbers may add to a stripped library, in bytes.
const KERNEL_SIZE: u64 = 100_000;
const HELLO_SIZE: u64 = 100_000;

/// A folder with the unpacked crates, in which cargo takes them for the registry's.
struct Outside {
    folder: PathBuf,
    /// It outlasts the run, so that other people's crates are built once.
    target: PathBuf,
}

pub fn check() -> Result<()> {
    let outside = Outside::new()?;
    outside.both_routes_work()?;
    outside.a_library_is_small_and_exports_only_its_own()?;
    outside.only_a_change_rebuilds()?;
    outside.the_command_installs()?;
    outside.docs_need_no_c_compiler()?;
    if env::var_os("PORF_STANDALONE").is_some_and(|which| which == "all") {
        outside.the_standalone_routes_work()?;
    }
    Ok(())
}

impl Outside {
    fn new() -> Result<Self> {
        // One folder for each checkout. The space and the accent are part of the test.
        let checkout = BuildHasherDefault::<DefaultHasher>::new().hash_one(root());
        let folder = env::temp_dir().join(format!("porf dehors é {checkout:x}"));
        let _ = fs::remove_dir_all(&folder);
        let outside = Self { folder, target: workshop("outside")? };
        copy_folder(&root().join("tests/outside"), &outside.path("newcomer"))?;
        fs::copy(root().join("Cargo.lock"), outside.path("newcomer/Cargo.lock"))?;

        let names = fs::read_dir(root())?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let names: Vec<_> = names.filter(|name| name.starts_with("porf")).collect();
        let packages = names.iter().map(|name| format!("--package={name}"));
        cargo("package --quiet --no-verify --allow-dirty").args(packages).run()?;

        let mut config = String::from("[patch.crates-io]\n");
        for name in names {
            let archive = target().join(format!("package/{name}-{}.crate", env!("CARGO_PKG_VERSION")));
            let folder = outside.path("crates").join(&name);
            fs::create_dir_all(&folder)?;
            command("tar", "--strip-components=1 -xmzf").arg(archive).current_dir(&folder).run()?;
            config += &format!("{name}.path = '{}'\n", folder.display());
        }
        fs::write(outside.path("patches.toml"), config)?;
        Ok(outside)
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.join(relative)
    }

    fn cargo(&self, words: &str) -> Command {
        let mut cargo = cargo(words);
        cargo.arg("--config").arg(self.path("patches.toml")).current_dir(self.path("newcomer"));
        cargo.env("CARGO_TARGET_DIR", &self.target).env_remove("PORF_RUNTIME_BUILD_DIR");
        cargo
    }

    fn run_newcomer(&self) -> Result<String> {
        self.cargo("build --release").run()?;
        Command::new(executable(&self.target.join("release"), "newcomer")).read()
    }

    fn both_routes_work(&self) -> Result<()> {
        let printed = self.run_newcomer()?;
        ensure!(printed == "832040 3\n", "the new crate printed {printed}");
        Ok(())
    }

    fn library(&self, name: &str) -> PathBuf {
        self.target.join(format!("release/{DLL_PREFIX}{name}{DLL_SUFFIX}"))
    }

    fn a_library_is_small_and_exports_only_its_own(&self) -> Result<()> {
        let mut baseline = command("rustc", "-O -Cstrip=symbols --crate-type=cdylib tests/outside/src/baseline.rs -o");
        baseline.arg(self.library("baseline")).run()?;
        let added = fs::metadata(self.library("plugin"))?.len() - fs::metadata(self.library("baseline"))?.len();
        eprintln!("a kernel adds {added} bytes to a library");
        ensure!(added <= KERNEL_SIZE, "a kernel adds {added} bytes to a library, which is more than {KERNEL_SIZE}");

        let flags = if cfg!(target_vendor = "apple") { "-gU" } else { "--dynamic --defined-only" };
        let symbols = command("nm", flags).arg(self.library("plugin")).read()?;
        ensure!(symbols.lines().count() == 1 && symbols.contains("plugin_fib"), "the library exports:\n{symbols}");
        Ok(())
    }

    /// Also shows that building again from the same JS gives the same bytes.
    fn only_a_change_rebuilds(&self) -> Result<()> {
        let (library, constants) = (self.library("plugin"), self.path("newcomer/js/constants.js"));
        let (bytes, built, original) = (fs::read(&library)?, library.metadata()?.modified()?, fs::read(&constants)?);
        self.run_newcomer()?;
        ensure!(library.metadata()?.modified()? == built, "the crate was rebuilt though nothing had changed");

        fs::write(&constants, "export const SECOND = 2;")?;
        let printed = self.run_newcomer()?;
        ensure!(printed == "1664080 5\n", "after an edit to an imported file, the new crate printed {printed}");

        // Going back would find everything in the caches.
        let damaged = damage_caches(&self.target.join("release/build"))?;
        fs::write(&constants, original)?;
        let printed = self.run_newcomer()?;
        ensure!(damaged > 0 && printed == "832040 3\n", "with {damaged} damaged files, the crate printed {printed}");

        self.cargo("clean --release --package newcomer").run()?;
        self.run_newcomer()?;
        ensure!(fs::read(&library)? == bytes, "the same sources gave a different library");
        Ok(())
    }

    fn the_command_installs(&self) -> Result<()> {
        // These are the settings of build dependencies, so the compiler is not built twice. The runtime has its own.
        let mut install =
            self.cargo("install --config profile.release.opt-level=0 --config profile.release.strip=true");
        install.arg("--path").arg(self.path("crates/porf-cli")).arg("--root").arg(self.path("installed")).run()?;

        fs::write(self.path("hello.js"), "console.log('hello');")?;
        self.porf("native hello.js hello").run()?;
        let hello = executable(&self.folder, "hello");
        ensure!(Command::new(&hello).read()? == "hello\n", "the installed porf made a wrong program");
        let size = hello.metadata()?.len();
        eprintln!("hello world has {size} bytes");
        ensure!(size <= HELLO_SIZE, "hello world has {size} bytes, which is more than {HELLO_SIZE}");
        Ok(())
    }

    fn porf(&self, words: &str) -> Command {
        let mut porf = command(executable(&self.path("installed/bin"), "porf"), words);
        porf.current_dir(&self.folder).env("PORF_CACHE_DIR", &self.folder);
        porf
    }

    /// The installed command has to build the runtime again, from the sources that it carries.
    fn the_standalone_routes_work(&self) -> Result<()> {
        fs::remove_dir_all(self.path("crates"))?;
        for words in ["wasm hello.js hello.wasm", "c hello.js hello.c"] {
            self.porf(words).env("PORF_WASM_RUSTC", wasm_rustc()?).run()?;
        }
        command("cc", "-g -O0 hello.c -o from-c").current_dir(&self.folder).run()?;
        let mut node = command("node", "--no-warnings porf-cli/tests/run-wasi.mjs");
        let printed = node.arg(self.path("hello.wasm")).read()? + &Command::new(self.path("from-c")).read()?;
        ensure!(printed == "hello\nhello\n", "the standalone programs printed {printed}");
        Ok(())
    }

    fn docs_need_no_c_compiler(&self) -> Result<()> {
        let mut doc = self.cargo("doc --release --no-deps --package porf --package newcomer");
        doc.env("DOCS_RS", "1").env("CC", "no-such-compiler").env("RUSTDOCFLAGS", "-Dwarnings").run()?;
        // Cargo panics if it is asked for the docs of what is only a build dependency.
        cargo("doc --locked --no-deps --package porf-build").env("RUSTDOCFLAGS", "-Dwarnings").run()
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Cuts short each object and library that porf keeps below a folder, and counts them.
fn damage_caches(folder: &Path) -> Result<usize> {
    let mut count = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            count += damage_caches(&path)?;
        } else if (folder.ends_with("porf/kernels") || folder.ends_with("libraries")) && path.metadata()?.len() > 0 {
            fs::File::options().write(true).open(&path)?.set_len(path.metadata()?.len() / 2)?;
            count += 1;
        }
    }
    Ok(count)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
