//! Loads `.behavior`, `.group` and `.prefab` files.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::scene::library::{AssetKind, LibraryEntry};
use crate::state::State;
use crate::step::trees::TreeVocabulary;
use flockwork_reader::names::quoted;
use flockwork_reader::{Params, Value, Warning};
use std::rc::Rc;

/// What loading a file gave.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Asset {
    /// `behavior`, `group` or `prefab`.
    pub kind: String,
    /// The file's name without its folder and extension.
    pub name: String,
    /// What was odd in it, each starting with its line and column.
    pub warnings: Vec<String>,
}

const SORTS: [(&str, AssetKind); 3] =
    [("behavior", AssetKind::Behavior), ("group", AssetKind::Group), ("prefab", AssetKind::Prefab)];

/// The kind, sort and name of an asset file.
fn identify(file: &str) -> Result<(&'static str, AssetKind, Name)> {
    let mut base = file.rsplit(['/', '\\']).next().unwrap_or(file).trim();
    // Notepad and some browsers add an extension of their own.
    if let Some((stem, _)) =
        base.rsplit_once('.').filter(|it| ["txt", "json"].contains(&&*it.1.to_ascii_lowercase()))
    {
        base = stem;
    }
    let (name, extension) = base.rsplit_once('.').unwrap_or((base, ""));
    let unknown = || {
        Error::invalid(format!("{} does not end in .behavior, .group or .prefab.", quoted(file)))
    };
    let (kind, sort) = SORTS
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .ok_or_else(unknown)?;
    Ok((kind, sort, Name::new(name)?))
}

impl State {
    /// Puts a file in the library. Living agents see it after [`State::refresh`].
    pub fn load_asset(&mut self, file: &str, text: &str) -> Result<Asset> {
        let (kind, sort, name) = identify(file)?;
        let file = format!("{}.{kind}", &*name);
        let mut warnings = Vec::new();
        let document = self
            .read_asset(sort, &name, text, &mut warnings)
            .map_err(|error| error.in_file(&file))?;
        let file = Some(crate::scene::library::SourceFile { name: file, text: text.into() });
        self.library.put(LibraryEntry {
            kind: sort,
            name: name.clone(),
            document: Rc::new(document),
            file,
        })?;
        let line =
            |Warning { message, at }| format!("line {}, column {}: {message}", at.line, at.column);
        Ok(Asset {
            kind: kind.into(),
            name: (*name).into(),
            warnings: warnings.into_iter().map(line).collect(),
        })
    }

    fn read_asset(
        &mut self,
        sort: AssetKind,
        name: &Name,
        text: &str,
        warnings: &mut Vec<Warning>,
    ) -> Result<Value> {
        limits::TEXT_BYTES.check_len(text.len())?;
        let mut document = decode::parse(text)?;
        match sort {
            AssetKind::Behavior => {
                *warnings = flockwork_behavior::lint(
                    &document,
                    &TreeVocabulary(self.library.actions.clone()),
                )
                .map_err(Error::from_problem)?;
            }
            AssetKind::Prefab => {
                document = crate::scene::prefab_file::translate(&document, warnings)
            }
            AssetKind::Group => {
                if !document.members().iter().any(|(key, _)| key.eq_ignore_ascii_case("groupLabel"))
                {
                    warnings.push(Warning {
                        message: "There is no \"groupLabel\", so the file's name is used.".into(),
                        at: document.at,
                    });
                    document.put("groupLabel", (**name).into());
                }
                self.register_group(&document, warnings)?;
            }
        }
        Ok(document)
    }

    pub(super) fn register_group(
        &mut self,
        document: &Value,
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        let mut params = Params::new("group", document, warnings);
        let mut name = |key| params.text(key).and_then(|text| Name::new(text).ok());
        let (label, behavior) = (name("groupLabel"), name("behavior"));
        let behavior =
            behavior.and_then(|name| Name::new(flockwork_reader::names::bare(&name)).ok());
        let needs_hive = params.flag("needsHive");
        params.finish();
        label.map_or(Ok(()), |label| self.groups.register(&label, needs_hive, behavior))
    }
}
