//! Checksums of the files that Shotlist has written, by which it tells its own output from a person's work.
//!
//! Most formats have no room for such a mark, and a hidden file would litter the user's folders, so the journal is kept
//! in the user's cache folder. Losing it is safe: more files then need `--force`. That is why no error here is reported.
//!
//! The entries are spread by folder over 256 pages. A page drops the files that have gone whenever it is written, so
//! the journal stays small.

use etcetera::BaseStrategy;
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Maps a file's real path to its length and its CRC-32.
type Page = BTreeMap<PathBuf, (u64, u32)>;

/// The pages that have been read so far.
#[derive(Default)]
pub struct Journal(HashMap<u8, Page>);

impl Journal {
    /// Whether Shotlist wrote the file at this real path, and nothing has changed it since.
    pub fn has_unchanged(&mut self, file: &Path) -> bool {
        let open = |&number: &u8| {
            let mut page = File::open(page_path(number)?).ok()?;
            _ = page.lock_shared();
            Some(read(&mut page))
        };
        let page = self.0.entry(page_number(file)).or_insert_with_key(|number| open(number).unwrap_or_default());
        page.get(file).is_some_and(|&written| checksum(file).is_ok_and(|now| now == written))
    }
}

/// Records what is now in the files at these real paths.
pub fn record(files: impl Iterator<Item = PathBuf>) {
    let mut pages = HashMap::<u8, Page>::new();
    // JSON cannot hold a path that is not Unicode.
    for file in files.filter(|file| file.to_str().is_some()) {
        if let Ok(checksum) = checksum(&file) {
            pages.entry(page_number(&file)).or_default().insert(file, checksum);
        }
    }
    for (number, entries) in pages {
        _ = page_path(number).map(|path| add_to_page(&path, entries));
    }
}

fn add_to_page(path: &Path, entries: Page) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Several renders may be filling one folder at once.
    _ = file.lock();
    let mut page = read(&mut file);
    page.retain(|file, _| file.exists());
    page.extend(entries);
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(&serde_json::to_vec(&page)?)
}

/// A damaged page is read as an empty one.
fn read(page: &mut File) -> Page {
    let mut bytes = Vec::new();
    _ = page.read_to_end(&mut bytes);
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn page_number(file: &Path) -> u8 {
    crc32fast::hash(file.parent().unwrap_or(file).as_os_str().as_encoded_bytes()) as u8
}

fn page_path(number: u8) -> Option<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("shotlist"));
    let chosen = std::env::var_os("SHOTLIST_CACHE_DIR").filter(|folder| !folder.is_empty());
    Some(chosen.map(PathBuf::from).or_else(usual)?.join("written").join(format!("{number:02x}.json")))
}

fn checksum(file: &Path) -> io::Result<(u64, u32)> {
    let (mut reader, mut hasher, mut length) = (BufReader::new(File::open(file)?), crc32fast::Hasher::new(), 0);
    loop {
        let block = reader.fill_buf()?;
        let count = block.len();
        if count == 0 {
            return Ok((length, hasher.finalize()));
        }
        hasher.update(block);
        length += count as u64;
        reader.consume(count);
    }
}
