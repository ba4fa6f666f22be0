//! Links for Android with no NDK: against empty libraries that hold only names of Android 5, so
//! that a call which a phone lacks fails here.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::zig::Zig;
use crate::cache::{cache, fill_once};
use crate::{files, process};

/// Android 5, which is Godot 4.4's minimum.
pub const API: u32 = 21;
const SYMBOLS: &str = include_str!("android_api_21.txt");
const UNWINDER: [&str; 6] = [
    "libunwind.cpp",
    "Unwind-EHABI.cpp",
    "UnwindLevel1.c",
    "UnwindLevel1-gcc-ext.c",
    "UnwindRegistersSave.S",
    "UnwindRegistersRestore.S",
];
const UNWINDER_FLAGS: &str = "-c -O2 -w -nostdlibinc -fPIC -funwind-tables -fno-stack-protector \
    -fvisibility=hidden -DNDEBUG -D_GNU_SOURCE -D_LIBUNWIND_HIDE_SYMBOLS -D_LIBUNWIND_IS_NATIVE_ONLY \
    -D_LIBUNWIND_HAS_NO_THREADS -D_LIBUNWIND_USE_DLADDR=0 -D__errno_location=__errno";
/// Android 5 has no symbol `stderr`.
const NO_PRINTING: &str = "#ifndef __ASSEMBLER__\n#include <stdio.h>\n#define fprintf(...) 0\n#define fflush(...) 0\n#endif\n";

/// The target as a C compiler names it.
pub fn clang_target(target: &str) -> String {
    format!("--target={}{API}", target.replace("armv7", "armv7a"))
}

/// For Rust's own linker.
pub fn stub_flags(target: &str) -> Result<Vec<String>> {
    let digest = Sha256::digest([SYMBOLS, UNWINDER_FLAGS].concat());
    let dir = cache().join(format!(
        "{target}-{:02x}{:02x}{:02x}",
        digest[0], digest[1], digest[2]
    ));
    fill_once(&dir, || {
        let zig = Zig::get()?;
        for library in ["libc", "libm", "libdl", "liblog"] {
            make_stub(&zig, target, library, &dir)?;
        }
        make_unwinder(&zig, target, &dir)
    })?;
    let flags = [
        "-Clinker=rust-lld",
        "-Clinker-flavor=ld.lld",
        "-Clink-arg=--hash-style=both",
    ];
    Ok(flags
        .map(String::from)
        .into_iter()
        .chain([format!("-Lnative={}", dir.display())])
        .collect())
}

fn make_stub(zig: &Zig, target: &str, library: &str, dir: &Path) -> Result<()> {
    let lines = SYMBOLS
        .lines()
        .filter_map(|line| line.strip_prefix(library)?.strip_prefix(':'));
    let mut source = String::new();
    for name in lines.flat_map(str::split_whitespace) {
        writeln!(source, "void {name}(void) {{}}")?;
    }
    files::write(&dir.join("stub.c"), source)?;
    files::write(&dir.join("stub.map"), "LIBC { global: *; };")?;
    let mut clang = zig.command("clang");
    clang.args([
        &clang_target(target),
        "-c",
        "-w",
        "-fPIC",
        "-fno-builtin",
        "-fno-unwind-tables",
        "stub.c",
    ]);
    process::run(clang.current_dir(dir))?;
    let (mut linker, file) = (zig.command("ld.lld"), format!("{library}.so"));
    linker.args([
        "-shared",
        "--version-script=stub.map",
        "-soname",
        &file,
        "-o",
        &file,
        "stub.o",
    ]);
    process::run(linker.current_dir(dir))
}

/// Panics need it. It is compiled with musl's headers, which agree with Android's on all it uses.
fn make_unwinder(zig: &Zig, target: &str, dir: &Path) -> Result<()> {
    let (musl, kernel) = match target.split('-').next() {
        Some("aarch64") => ("aarch64", "aarch64"),
        Some("armv7") => ("arm", "arm"),
        _ => ("x86_64", "x86"),
    };
    let headers = [
        "libunwind/include".into(),
        format!("libc/include/{musl}-linux-musl"),
        "libc/include/generic-musl".into(),
        format!("libc/include/{kernel}-linux-any"),
        "libc/include/any-linux-any".into(),
        "include".into(),
    ];
    files::write(&dir.join("no_printing.h"), NO_PRINTING)?;
    for file in UNWINDER {
        let mut clang = zig.command("clang");
        clang
            .arg(clang_target(target))
            .args(UNWINDER_FLAGS.split_whitespace());
        for folder in &headers {
            clang.arg("-isystem").arg(zig.source(folder));
        }
        if file.ends_with(".cpp") {
            clang.args(["-std=c++17", "-fno-exceptions", "-fno-rtti", "-nostdinc++"]);
        } else {
            clang.arg("-fexceptions");
        }
        clang.args(["-include", "no_printing.h", "-o", &format!("{file}.o")]);
        process::run(
            clang
                .arg(zig.source("libunwind/src").join(file))
                .current_dir(dir),
        )?;
    }
    let objects = UNWINDER.map(|file| format!("{file}.o"));
    process::run(
        zig.command("ar")
            .args(["rcs", "libunwind.a"])
            .args(objects)
            .current_dir(dir),
    )
}
