//! A log that never grows past two parts: `NAME` and the older `NAME.1`.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

pub struct CappedLog {
    path: PathBuf,
    file: File,
    size: u64,
    part_bytes: u64,
}

impl CappedLog {
    pub fn open(path: &Path, part_bytes: u64) -> io::Result<Self> {
        let file = crate::files::append_private(path)?;
        Ok(Self { path: path.to_owned(), size: file.metadata()?.len(), file, part_bytes })
    }

    /// Everything that is still kept, oldest first.
    pub fn read(path: &Path) -> Vec<u8> {
        [older(path), path.to_owned()].iter().flat_map(fs::read).collect::<Vec<_>>().concat()
    }
}

impl Write for CappedLog {
    /// One write is never split between the parts.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.size > 0 && self.size + bytes.len() as u64 > self.part_bytes {
            fs::rename(&self.path, older(&self.path))?;
            *self = Self::open(&self.path, self.part_bytes)?;
        }
        self.file.write_all(bytes)?;
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn older(path: &Path) -> PathBuf {
    path.with_added_extension("1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_two_parts_are_kept_across_reopening() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a.log");
        for line in 1..=7 {
            CappedLog::open(&path, 4).unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        assert_eq!(CappedLog::read(&path), b"5\n6\n7\n");
    }
}
