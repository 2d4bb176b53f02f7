//! The scene format, prefabs, and the library of everything that a world knows by name.
//!
//! The doc comments of settings become the descriptions in the JSON Schema, and from there the
//! labels of the playground's editors. So they speak to a scene's author.

pub mod agent_rows;
pub mod builtins;
pub mod color_by;
pub mod figure;
pub mod format;
pub mod group_settings;
pub mod library;
pub mod prefab;
pub mod prefab_delta;
pub mod prefab_file;
pub mod presentation;
pub mod table_file;
pub mod table_files;
