//! Refuses a library that could not work where it is going, or is too big for a phone.

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::{ElfFile, FileHeader};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, ImportFlags, Object, ObjectKind, ObjectSegment};

use super::apple;
use super::platform::{Platform, System};
use super::zig::NEWEST_GLIBC;

pub const SIZE_LIMIT: usize = 8_000_000;
const ENTRY_SYMBOL: &[u8] = b"gridwalk_init";
const ANDROID_PAGE: u64 = 16384;
/// ELF's `DT_FLAGS_1`, and its bit that keeps a library mapped.
pub const FLAGS_TAG: u64 = 0x6fff_fffb;
pub const NODELETE: u64 = 8;

/// A universal library is held to these rules once for each processor.
pub fn library(platform: &Platform, bytes: &[u8]) -> Result<()> {
    let slices = match MachOFatFile32::parse(bytes) {
        Ok(fat) => fat
            .arches()
            .iter()
            .map(|arch| arch.data(bytes))
            .collect::<Result<_, _>>()?,
        Err(_) => vec![bytes],
    };
    for target in platform.targets {
        let wanted = architecture(target);
        let mut parsed = slices
            .iter()
            .filter_map(|&slice| Some((File::parse(slice).ok()?, slice)));
        let found = parsed.find(|(file, _)| file.architecture() == wanted);
        let (_, slice) = found.with_context(|| format!("it is not a library for {wanted:?}"))?;
        one_processor(platform, slice)?;
        let size = slice.len();
        ensure!(
            size <= SIZE_LIMIT,
            "it has {size} bytes, over the limit of {SIZE_LIMIT}"
        );
    }
    Ok(())
}

fn architecture(target: &str) -> Architecture {
    match target.split('-').next() {
        Some("aarch64") => Architecture::Aarch64,
        Some("armv7") => Architecture::Arm,
        _ => Architecture::X86_64,
    }
}

/// The value of [`FLAGS_TAG`], or zero.
pub fn loader_flags(file: &File) -> u64 {
    fn of<Elf: FileHeader>(elf: &ElfFile<Elf>) -> Option<u64> {
        let table = elf
            .elf_section_table()
            .dynamic_table(elf.endian(), elf.data())
            .ok()?;
        Some(
            table
                .iter()
                .find(|entry| entry.tag == object::elf::DT_FLAGS_1)?
                .val,
        )
    }
    match file {
        File::Elf32(elf) => of(elf),
        File::Elf64(elf) => of(elf),
        _ => None,
    }
    .unwrap_or(0)
}

fn imports(file: &File) -> Result<()> {
    for import in file.imports()?.flatten() {
        let name = String::from_utf8_lossy(import.name().into_name().unwrap_or_default());
        let is_declared =
            !apple::UNDECLARED_CALLS.contains(&name.split('$').next().unwrap_or_default());
        ensure!(
            is_declared,
            "it calls {name}, which its privacy manifest does not declare"
        );
        if let ImportFlags::Elf {
            version: Some(version),
            ..
        } = import.flags()
            && let Some(version) = str::from_utf8(version)?.strip_prefix("GLIBC_")
        {
            let numbers = version
                .split('.')
                .map(str::parse)
                .collect::<Result<Vec<u32>, _>>();
            let [major, minor] = NEWEST_GLIBC;
            let is_old = numbers.is_ok_and(|numbers| numbers[..] <= NEWEST_GLIBC[..]);
            ensure!(
                is_old,
                "its {name} needs glibc {version}, which is newer than {major}.{minor}"
            );
        }
    }
    Ok(())
}

/// All but the size, which an unoptimised library is far over.
pub fn one_processor(platform: &Platform, bytes: &[u8]) -> Result<()> {
    let file = &File::parse(bytes)?;
    let format = match platform.system {
        System::Linux | System::Android => BinaryFormat::Elf,
        System::Windows => BinaryFormat::Pe,
        System::MacOs | System::Ios => BinaryFormat::MachO,
    };
    ensure!(
        file.format() == format && file.kind() == ObjectKind::Dynamic,
        "it is not a dynamic {format:?} library"
    );
    let mut names = file
        .exports()?
        .flatten()
        .filter_map(|export| export.into_name().into_name());
    let has_entry = names.any(|name| name.ends_with(ENTRY_SYMBOL));
    ensure!(has_entry, "it does not export gridwalk_init");
    let mentions = |text: &str| {
        bytes
            .windows(text.len())
            .any(|window| window == text.as_bytes())
    };
    match platform.system {
        System::Android if mentions("libc.so.6") => bail!("it was linked for desktop Linux"),
        System::Android
            if file
                .segments()
                .any(|segment| segment.align() < ANDROID_PAGE) =>
        {
            bail!("it is not aligned to 16 KB pages")
        }
        System::MacOs | System::Ios if !mentions(apple::INSTALL_NAME) => {
            bail!("its install name is not {}", apple::INSTALL_NAME)
        }
        System::Android | System::Linux if loader_flags(file) & NODELETE == 0 => {
            bail!("it lacks NODELETE, and would crash a game that closes it on a thread")
        }
        _ => imports(file),
    }
}
