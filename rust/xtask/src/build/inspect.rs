//! Refuses a library that could not work where it is going, or is too big for a phone.

use anyhow::{Context, Result, bail, ensure};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, Object, ObjectKind, ObjectSegment};

use super::apple;
use super::platform::{Platform, System};

pub const SIZE_LIMIT: usize = 8_000_000;
const ENTRY_SYMBOL: &[u8] = b"gridwalk_init";
const ANDROID_PAGE: u64 = 16384;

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
        let (file, slice) = found.with_context(|| format!("it is not a library for {wanted:?}"))?;
        one_processor(platform, &file, slice)?;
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

fn one_processor(platform: &Platform, file: &File, bytes: &[u8]) -> Result<()> {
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
    ensure!(
        bytes.len() <= SIZE_LIMIT,
        "it has {} bytes, over the limit of {SIZE_LIMIT}",
        bytes.len()
    );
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
        _ => Ok(()),
    }
}
