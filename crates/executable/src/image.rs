//! An ELF file as it would lie in memory, which is what its pointers refer to.

use object::LittleEndian as LE;
use object::elf::{FileHeader64, PT_LOAD, SHT_SYMTAB};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};

/// Go's linker makes three or four. Each is searched, and they may overlap.
const MOST_SEGMENTS: usize = 16;
const LONGEST_SYMBOL: usize = 200;

pub struct Image<'a> {
    pub file: &'a [u8],
    /// Each with the address of its first byte.
    pub segments: Vec<(u64, &'a [u8])>,
    sections: SectionTable<'a, FileHeader64<LE>>,
}

impl<'a> Image<'a> {
    /// None unless all that the headers name is there.
    pub fn parse(file: &'a [u8]) -> Option<Image<'a>> {
        let header = FileHeader64::<LE>::parse(file).ok()?;
        let segments = header.program_headers(LE, file).ok()?.iter();
        let segments = segments
            .filter(|segment| segment.p_type(LE) == PT_LOAD)
            .map(|segment| Some((segment.p_vaddr(LE), segment.data(LE, file).ok()?)))
            .collect::<Option<Vec<_>>>()?;
        let sections = header.sections(LE, file).ok()?;
        // The first is a placeholder, which conda-forge's builds have overwritten.
        let is_whole = sections.iter().skip(1).all(|it| it.data(LE, file).is_ok());
        (is_whole && segments.len() <= MOST_SEGMENTS).then_some(Image {
            file,
            segments,
            sections,
        })
    }

    pub fn bytes(&self, address: u64, length: u64) -> Option<&'a [u8]> {
        self.segments.iter().find_map(|(start, bytes)| {
            let offset = usize::try_from(address.checked_sub(*start)?).ok()?;
            bytes.get(offset..)?.get(..usize::try_from(length).ok()?)
        })
    }

    /// The bytes of a Go string, from the pointer and the length that `header` starts with.
    pub fn string(&self, header: &[u8]) -> Option<&'a [u8]> {
        match word(header, 1)? {
            0 => Some(&[]),
            length => self.bytes(word(header, 0)?, length),
        }
    }

    /// The address of the first symbol whose name passes a test.
    pub fn symbol(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Option<u64> {
        let symbols = self.sections.symbols(LE, self.file, SHT_SYMTAB).ok()?;
        let names = self.sections.section(symbols.string_section()).ok()?;
        let names = names.data(LE, self.file).ok()?;
        symbols.iter().find_map(|symbol| {
            let rest = names.get(symbol.st_name(LE) as usize..)?;
            let length = memchr::memchr(0, &rest[..rest.len().min(LONGEST_SYMBOL)])?;
            is_wanted(&rest[..length]).then(|| symbol.st_value(LE))
        })
    }
}

/// Counts in words of eight bytes.
pub fn word(bytes: &[u8], index: usize) -> Option<u64> {
    let word = bytes.as_chunks().0.get(index)?;
    Some(u64::from_le_bytes(*word))
}
