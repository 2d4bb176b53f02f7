//! Makes a world from a scene or from a snapshot.

use super::{World, long_texts};
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::base::message_log::MessageLog;
use crate::edits::create::Setup;
use crate::edits::trial::Trial;
use crate::json::name::Name;
use crate::json::{decode, key_order, pointer};
use crate::minds::functions::Functions;
use crate::query::warnings::{
    capped_radii, missing_group_trees, stale_slider, unknown_staged_params, unstated_floor,
    unused_labels,
};
use crate::save::journal::Journal;
use crate::save::read_snapshot::read_snapshot;
use crate::save::recording::{FunctionNames, Origin};
use crate::scene::format::{Scene, parse_scene};
use crate::scene::library::{Library, LibraryEntry};
use crate::state::State;
use crate::step::pipeline::Pipeline;
use flockwork_reader::{Data, Value};
use std::borrow::Cow;

/// What a world knows before it reads its scene. A replay takes this from its recording.
pub(super) struct Prelude {
    pub functions: FunctionNames,
    /// Stand in for this release's built-ins of the same names.
    pub builtins: Vec<LibraryEntry>,
    /// What its recording is to say of the order of the scene's assets.
    pub asset_order: Vec<String>,
}

/// A world that is being made from a scene. It goes a step at a time, so that a page can stay
/// responsive.
pub struct Creation {
    world: World,
    setup: Setup,
    /// The scene as it was written, in which an error finds its line and column.
    written: Option<Value>,
}

impl Creation {
    /// Starts on a built-in scene's name or a scene's text.
    pub fn from_text(scene: &str, seed: Option<u32>, functions: Functions) -> Result<Self> {
        let document = parse_scene(scene)?;
        let creation = Self::from_document(&document, seed, functions)
            .map_err(|error| pointer::locate(error, &document))?;
        Ok(Self { written: Some(document), ..creation })
    }

    /// Starts on JSON that a program wrote. Its errors have no line and column, which would mean
    /// nothing to the user.
    pub fn from_object(json: &str, seed: Option<u32>, functions: Functions) -> Result<Self> {
        Self::from_document(&decode::parse(json)?, seed, functions)
    }

    fn from_document(document: &Value, seed: Option<u32>, functions: Functions) -> Result<Self> {
        long_texts::check_scene(document)?;
        let brains = functions.brains.names().map(Name::new).collect::<Result<_>>();
        let actions = functions.actions.names().map(Name::new).collect::<Result<_>>();
        let names =
            FunctionNames { brains: brains.within("brains")?, actions: actions.within("actions")? };
        let asset_order = document.get("assets").map(key_order::of).unwrap_or_default();
        let prelude = Prelude { functions: names, builtins: Vec::new(), asset_order };
        let (world, setup) = World::begin(prelude, document, seed, functions)?;
        Ok(Self { world, setup, written: None })
    }

    /// Takes one step, such as a spawn or a command. True when the world is made.
    pub fn advance(&mut self) -> Result<bool> {
        let result = self.setup.advance(&mut self.world.state, &mut self.world.messages);
        match (result, &self.written) {
            (Ok(()), _) => Ok(self.setup.is_done()),
            (Err(error), Some(document)) => Err(pointer::locate(error, document)),
            (Err(error), None) => Err(error),
        }
    }

    /// The world, after any steps that are left.
    pub fn finish(mut self) -> Result<World> {
        while !self.advance()? {}
        Ok(self.world)
    }
}

impl World {
    /// Makes a world from a built-in scene's name or a scene's JSON text. With no seed here or
    /// in the scene, one is picked at random.
    pub fn new(scene: &str, seed: Option<u32>) -> Result<Self> {
        Self::with_functions(scene, seed, Functions::new())
    }

    /// Like [`World::new`], for a scene that names brains or actions of the program's own.
    pub fn with_functions(scene: &str, seed: Option<u32>, functions: Functions) -> Result<Self> {
        Creation::from_text(scene, seed, functions)?.finish()
    }

    /// Opens a [`World::snapshot`]. The functions that it names must be given again.
    pub fn restore(snapshot: &[u8], functions: Functions) -> Result<Self> {
        Self::from_snapshot(snapshot.into(), functions)
    }

    /// The world keeps the bytes for its recording. They are copied only if they are borrowed.
    pub(super) fn from_snapshot(snapshot: Cow<[u8]>, functions: Functions) -> Result<Self> {
        let state = read_snapshot(&snapshot)?;
        for brain in state.library.brains.iter().filter(|brain| brain.source.is_none()) {
            functions.brains.require(&brain.name)?;
        }
        for action in &state.library.actions {
            functions.actions.require(action)?;
        }
        let tick = state.environment.tick;
        let origin = Origin::Snapshot { bytes: snapshot.into_owned(), tick };
        Ok(Self::from_state(state, functions, origin))
    }

    /// An empty world, and the steps that fill it from a scene.
    pub(super) fn begin(
        prelude: Prelude,
        document: &Value,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<(Self, Setup)> {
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
        let (state, mut setup) = Setup::create(scene, seed, library);
        push_warnings(&mut setup, &state.scene);

        let origin = Origin::Scene {
            seed,
            json: document.to_string(),
            functions: names,
            asset_order: prelude.asset_order,
        };
        Ok((Self::from_state(state, functions, origin), setup))
    }

    /// The text of this world's own scene. It is made lenient if it would not open without, since
    /// edits may have taken the room that a spawn needs, or the tree that a command names.
    pub(super) fn scene_that_opens(&self, mut document: Value) -> String {
        if !self.trial(&document).is_ok_and(Trial::opens) {
            document.put("lenient", Data::Bool(true).into());
        }
        document.to_string()
    }

    /// Prepares to try a scene out with this world's seed and functions.
    pub(super) fn trial(&self, document: &Value) -> Result<Trial> {
        let own = &self.state.library;
        let library = Library {
            actions: own.actions.clone(),
            brains: own.brains.iter().filter(|brain| brain.source.is_none()).cloned().collect(),
            ..Library::default()
        };
        Ok(Trial { scene: Scene::read(document)?, seed: self.seed(), library })
    }

    fn from_state(state: State, functions: Functions, origin: Origin) -> Self {
        let mut messages = MessageLog::default();
        messages.tick = state.environment.tick;
        Self {
            state,
            pipeline: Pipeline::default(),
            functions,
            messages,
            measure_faults: Default::default(),
            origin,
            journal: Journal::default(),
            matches_recording: None,
        }
    }
}

/// Adds the steps that warn of what is odd in a scene. Each pointer of each slider takes one.
fn push_warnings(setup: &mut Setup, scene: &Scene) {
    setup.push(|state, log| {
        for warning in [
            capped_radii(state),
            missing_group_trees(state),
            unstated_floor(state),
            unused_labels(state),
            unknown_staged_params(state),
        ]
        .concat()
        {
            log.warn_once(&warning);
        }
        Ok(())
    });
    for (index, slider) in scene.sliders.iter().enumerate() {
        for path in std::iter::once(&slider.pointer).chain(&slider.also) {
            let path = path.clone();
            setup.push(move |state, log| {
                if let Some(warning) = stale_slider(state, index, &path) {
                    log.warn(&warning);
                }
                Ok(())
            });
        }
    }
}

fn random_seed() -> Result<u32> {
    let cause = "This system has no source of randomness. Give a seed.";
    getrandom::u32().map_err(|_| Error::new(ErrorCode::WrongState, cause))
}
