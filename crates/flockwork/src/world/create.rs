//! Makes a world from a scene or from a snapshot.

use super::World;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::base::message_log::MessageLog;
use crate::edits::create::create_state;
use crate::json::name::Name;
use crate::json::pointer;
use crate::minds::functions::Functions;
use crate::query::warnings::stale_sliders;
use crate::save::journal::Journal;
use crate::save::read_snapshot::read_snapshot;
use crate::save::recording::{FunctionNames, Origin};
use crate::scene::format::{Scene, parse_scene};
use crate::scene::library::{Library, LibraryEntry};
use crate::state::State;
use crate::step::pipeline::Pipeline;
use flockwork_reader::Value;

/// What a world knows before it reads its scene. A replay takes this from its recording.
pub(super) struct Prelude {
    pub functions: FunctionNames,
    /// Stand in for this release's built-ins of the same names.
    pub builtins: Vec<LibraryEntry>,
}

impl World {
    /// Makes a world from a built-in scene's name or a scene's JSON text. With no seed here or
    /// in the scene, one is picked at random.
    pub fn new(scene: &str, seed: Option<u32>) -> Result<Self> {
        Self::with_functions(scene, seed, Functions::new())
    }

    /// Like [`World::new`], for a scene that names brains or actions of the program's own.
    pub fn with_functions(scene: &str, seed: Option<u32>, functions: Functions) -> Result<Self> {
        let document = parse_scene(scene)?;
        Self::from_document(&document, seed, functions)
            .map_err(|error| pointer::locate(error, &document))
    }

    /// Opens a [`World::snapshot`]. The functions that it names must be given again.
    pub fn restore(snapshot: &[u8], functions: Functions) -> Result<Self> {
        let state = read_snapshot(snapshot)?;
        for brain in state.library.brains.iter().filter(|brain| brain.source.is_none()) {
            functions.brains.require(&brain.name)?;
        }
        for action in &state.library.actions {
            functions.actions.require(action)?;
        }
        let origin = Origin::Snapshot { bytes: snapshot.to_vec(), tick: state.environment.tick };
        Ok(Self::from_state(state, functions, origin))
    }

    pub(super) fn from_document(
        document: &Value,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self> {
        let names = FunctionNames {
            brains: functions
                .brains
                .names()
                .map(Name::new)
                .collect::<Result<_>>()
                .within("brains")?,
            actions: functions
                .actions
                .names()
                .map(Name::new)
                .collect::<Result<_>>()
                .within("actions")?,
        };
        Self::from_prelude(
            Prelude { functions: names, builtins: Vec::new() },
            document,
            seed,
            functions,
        )
    }

    pub(super) fn from_prelude(
        prelude: Prelude,
        document: &Value,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self> {
        let scene = Scene::read(document)?;
        let seed = match seed.or(scene.seed) {
            Some(seed) => seed,
            None => random_seed()?,
        };
        let names = prelude.functions;
        limits::NAMED_THINGS.check_len(names.actions.len()).within("actions")?;
        let mut library = Library {
            actions: names.actions.clone(),
            used_builtins: prelude.builtins.into(),
            ..Library::default()
        };
        for name in &names.brains {
            library.put_brain(name.clone(), None)?;
        }
        let mut warnings = Vec::new();
        let state = create_state(scene, seed, library, &mut warnings)?;
        warnings.extend(stale_sliders(&state));

        let origin = Origin::Scene { seed, json: document.to_string(), functions: names };
        let mut world = Self::from_state(state, functions, origin);
        for warning in &warnings {
            world.messages.log(warning);
        }
        world.warn_of_capped_radii();
        Ok(world)
    }

    fn from_state(state: State, functions: Functions, origin: Origin) -> Self {
        Self {
            state,
            pipeline: Pipeline::default(),
            functions,
            messages: MessageLog::default(),
            origin,
            journal: Journal::default(),
            matches_recording: None,
        }
    }
}

fn random_seed() -> Result<u32> {
    let cause = "This system has no source of randomness. Give a seed.";
    getrandom::u32().map_err(|_| Error::new(ErrorCode::WrongState, cause))
}
