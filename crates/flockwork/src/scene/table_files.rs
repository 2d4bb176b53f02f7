//! The `.csv` and `.tsv` files that a world has been given, which spawns name in `table`.

use super::library::SourceFile;
use crate::base::error::{Error, Result};
use crate::base::limits;
use flockwork_reader::Value;

const EXTENSIONS: [&str; 2] = [".csv", ".tsv"];
/// Notepad and some browsers add this to a file's own extension.
const ADDED_EXTENSION: &str = ".txt";

/// The name of a table's file without its folder and its extension. It is `None` for any other file.
pub fn table_name(path: &str) -> Option<&str> {
    let file_name = without_folder(path);
    let file_name = without_ending(file_name, ADDED_EXTENSION).unwrap_or(file_name);
    EXTENSIONS.iter().find_map(|extension| without_ending(file_name, extension))
}

fn without_folder(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim()
}

fn without_ending<'a>(text: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// The files in the order that they came, each under the path that it was given with.
#[derive(Clone, Default)]
pub struct TableFiles(Vec<SourceFile>);

impl TableFiles {
    /// Adds a file, in place of any other at its path.
    pub fn put(&mut self, path: &str, text: &str) -> Result<()> {
        limits::NAME_BYTES.check_len(path.len())?;
        let file = SourceFile { name: path.to_owned(), text: text.into() };
        match self.0.iter_mut().find(|old| old.name.eq_ignore_ascii_case(path)) {
            Some(old) => *old = file,
            None => {
                limits::TABLE_FILES.check_len(self.0.len() + 1)?;
                self.0.push(file);
            }
        }
        Ok(())
    }

    /// The file at a path. Its folder and its extension may be left out, if only one file then fits.
    pub fn find(&self, name: &str) -> Result<&SourceFile> {
        let is_name = |text: &str| text.eq_ignore_ascii_case(name);
        if let Some(file) = self.0.iter().find(|file| is_name(&file.name)) {
            return Ok(file);
        }
        let mut fitting = self.0.iter().filter(|file| {
            is_name(without_folder(&file.name)) || table_name(&file.name).is_some_and(is_name)
        });
        match (fitting.next(), fitting.next()) {
            (Some(file), None) => Ok(file),
            (Some(one), Some(other)) => {
                let cause = format!("This could be {} or {}. Write it out.", one.name, other.name);
                Err(Error::invalid(cause))
            }
            (None, _) => {
                let mut known = self.0.iter().map(|file| file.name.as_str());
                Err(Error::unknown("table among the assets called", name, &mut known))
            }
        }
    }

    /// Adds the files to a scene's `assets`.
    pub fn write_into(&self, assets: &mut Value) {
        for file in &self.0 {
            assets.put(&file.name, Value::from(&*file.text));
        }
    }
}
