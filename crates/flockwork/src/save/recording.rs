//! Writes and reads the JSON of a recording: a starting point, and the edits with their ticks.

use super::journal::Journal;
use super::{envelope, restore_parts, v1, write_snapshot};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::decode::{self, to_json};
use crate::json::key_order;
use crate::json::name::Name;
use crate::query::hash::hash;
use crate::scene::library::LibraryEntry;
use crate::state::State;
use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
use flockwork_reader::{Data, MAX_DEPTH, Value};
use serde::Deserialize;
use std::mem;

const FORMAT: &str = "flockwork-recording";
const VERSION: u32 = 1;

/// A setting may have the full depth by itself. It then lies within the `values` of its edit, the
/// edit, its pair with a tick, the list of edits and the recording.
const MAX_RECORDING_DEPTH: usize = MAX_DEPTH + 5;
/// An edit takes at most this many bytes besides its own JSON: a tick's digits and the punctuation.
const EDIT_FRAME_BYTES: usize = 20;

/// Standard base64. It is written with padding, and read with or without.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The names of the functions that a world was made with.
#[derive(Clone, Default)]
pub struct FunctionNames {
    pub brains: Vec<Name>,
    pub actions: Vec<Name>,
}

/// Where a run began, as its world keeps it.
pub enum Origin {
    Scene {
        seed: u32,
        json: String,
        functions: FunctionNames,
        asset_order: Vec<String>,
    },
    Snapshot {
        bytes: Vec<u8>,
        tick: u64,
    },
    /// The world keeps no journal, so a recording starts from the state that it is written for.
    Forgotten,
}

/// The run so far. The scene and the edits are JSON already, so they are joined as text.
///
/// A snapshot or the edits may take hundreds of megabytes. So the text gets its full size at once,
/// and they are written straight into it.
pub fn write_recording(origin: &Origin, journal: &Journal, state: &State) -> String {
    let tick = state.environment.tick;
    let hash = hash(state);
    let head =
        format!(r#"{{"format":"{FORMAT}","version":{VERSION},"tick":{tick},"hash":"{hash}""#);
    let mut start_text;
    let mut snapshot = None;
    let present;
    match origin {
        Origin::Scene { seed, json, functions, asset_order } => {
            let brains = to_json(&functions.brains);
            let actions = to_json(&functions.actions);
            start_text = format!(
                r#","firstTick":0,"seed":{seed},"scene":{json},"brains":{brains},"actions":{actions}"#
            );
            if !asset_order.is_empty() {
                start_text += &format!(r#","assetOrder":{}"#, to_json(asset_order));
            }
        }
        Origin::Snapshot { bytes, tick } => {
            start_text = format!(r#","firstTick":{tick},"snapshot":"#);
            snapshot = Some(bytes);
        }
        Origin::Forgotten => {
            start_text = format!(r#","firstTick":{tick},"snapshot":"#);
            present = write_snapshot::write_snapshot(state);
            snapshot = Some(&present);
        }
    }
    let builtins_text = format!(r#","builtins":{},"edits":["#, write_builtins(state));
    let tail = "]}";

    let entries = journal.entries();
    let edit_bytes: usize = entries.iter().map(|entry| entry.json.len() + EDIT_FRAME_BYTES).sum();
    // Base64 has four characters for three bytes, and stands in two quotes.
    let snapshot_bytes = snapshot.map_or(0, |bytes| 4 * bytes.len().div_ceil(3) + 2);
    let other_bytes = head.len() + start_text.len() + builtins_text.len() + tail.len();
    let mut text = String::with_capacity(other_bytes + snapshot_bytes + edit_bytes);

    text.push_str(&head);
    text.push_str(&start_text);
    if let Some(bytes) = snapshot {
        text.push('"');
        BASE64.encode_string(bytes, &mut text);
        text.push('"');
    }
    text.push_str(&builtins_text);
    for (index, entry) in entries.iter().enumerate() {
        let separator = if index == 0 { "" } else { "," };
        text.extend([separator, "[", &entry.tick.to_string(), ",", &entry.json, "]"]);
    }
    text.push_str(tail);
    text
}

fn write_builtins(state: &State) -> String {
    let used_builtins = state.library.used_builtins.borrow();
    let builtins: Vec<_> = used_builtins
        .iter()
        .map(|entry| (write_snapshot::asset_kind(entry.kind), &entry.name, &*entry.document))
        .collect();
    to_json(&builtins)
}

/// Version 1 of the format, without its `format` and `version`. It is released, so it may only
/// gain keys that can be left out.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecordingV1 {
    first_tick: u64,
    tick: u64,
    hash: String,
    seed: Option<u32>,
    scene: Option<Value>,
    #[serde(default)]
    brains: Vec<Name>,
    #[serde(default)]
    actions: Vec<Name>,
    /// The keys of the scene's `assets`, in the order in which they are loaded.
    #[serde(default)]
    asset_order: Vec<String>,
    snapshot: Option<String>,
    /// Each is `[kind, name, document]`.
    builtins: Vec<(v1::AssetKind, Name, Value)>,
    /// Each is `[tick, edit]`.
    edits: Vec<(u64, Value)>,
}

/// A recording that has been read.
pub struct Recording {
    pub(crate) start: RecordedStart,
    pub(crate) first_tick: u64,
    pub(crate) last_tick: u64,
    /// The world's hash at `last_tick`.
    pub(crate) hash: String,
    /// The built-ins that the run used, as they were then.
    pub(crate) builtins: Vec<LibraryEntry>,
    pub(crate) edits: Vec<RecordedEdit>,
}

pub enum RecordedStart {
    Scene { seed: u32, document: Value, functions: FunctionNames, asset_order: Vec<String> },
    Snapshot(Vec<u8>),
}

pub struct RecordedEdit {
    pub tick: u64,
    pub json: Value,
}

/// Reads a recording's text, and checks its form.
pub fn read_recording(text: &str) -> Result<Recording> {
    let mut document =
        flockwork_reader::read_to_depth(text, MAX_RECORDING_DEPTH).map_err(Error::from_problem)?;
    if document.take("format").as_ref().and_then(Value::text) != Some(FORMAT) {
        return Err(Error::corrupt("This is not a Flockwork recording."));
    }
    check_version(&document.take("version").unwrap_or_default()).within("version")?;
    // Decoding copies whatever it is given, and a snapshot is too large for that.
    let snapshot = match document.get_mut("snapshot").map(|snapshot| &mut snapshot.data) {
        Some(Data::Text(base64)) => mem::take(base64),
        _ => String::new(),
    };
    let saved: RecordingV1 = decode::strict(&document)?;
    drop(document);
    limits::NAMED_THINGS.check_len(saved.builtins.len()).within("builtins")?;

    let start = match (saved.snapshot, saved.scene, saved.seed) {
        (Some(_), None, _) => match BASE64.decode(snapshot) {
            Ok(bytes) => RecordedStart::Snapshot(bytes),
            Err(_) => return Err(Error::corrupt("This is not base64.").within("snapshot")),
        },
        (None, Some(mut document), Some(seed)) => {
            if let Some(assets) = document.get_mut("assets") {
                key_order::restore(assets, &saved.asset_order);
            }
            let functions = FunctionNames { brains: saved.brains, actions: saved.actions };
            RecordedStart::Scene { seed, document, functions, asset_order: saved.asset_order }
        }
        _ => {
            let cause = "A recording starts from a snapshot, or from a scene and a seed.";
            return Err(Error::corrupt(cause));
        }
    };
    Ok(Recording {
        start,
        first_tick: saved.first_tick,
        last_tick: saved.tick,
        hash: saved.hash,
        builtins: saved.builtins.into_iter().map(read_builtin).collect(),
        edits: saved.edits.into_iter().map(|(tick, json)| RecordedEdit { tick, json }).collect(),
    })
}

/// A tree starts afresh when its text changes, and the order of its keys is part of that text. So a
/// built-in whose keys a formatter has sorted gets their order back.
fn read_builtin((kind, name, document): (v1::AssetKind, Name, Value)) -> LibraryEntry {
    let mut entry = LibraryEntry::new(restore_parts::asset_kind(kind), name, document);
    if let Some(own) = LibraryEntry::builtin(entry.kind, &entry.name)
        && key_order::is_same_but_for_order(&own.document, &entry.document)
    {
        entry.document = own.document;
    }
    entry
}

fn check_version(version: &Value) -> Result<()> {
    match decode::strict::<u32>(version)? {
        0 => Err(Error::invalid("The first version is 1.")),
        VERSION => Ok(()),
        newer => Err(envelope::newer_version("recording", newer, VERSION)),
    }
}
