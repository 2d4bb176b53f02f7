//! A scene's model, checked as a whole and compiled.
//!
//! It holds what is the same for all archetypes. Each of those compiles its own formulas when it
//! first has agents, in [`super::archetype_formulas`], and can rely on the checks that are made here.

use super::archetype::Archetype;
use super::archetype_formulas::{ArchetypeFormulas, check_assigned_mind, context_of, prefix_of};
use super::archetypes::Archetypes;
use super::compiled_tree::{CompiledTree, compile_own_tree};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::name::Name;
use crate::json::pointer;
use crate::json::table::Table;
use crate::minds::model::declarations::{
    Declarations, Holder, MadePrefab, index_in, insert_name, name_taken,
};
use crate::minds::model::formulas::{Formulas, Usage};
use crate::minds::model::scope::{Context, Purpose};
use crate::minds::model::settings::{PatchLayer, Step};
use crate::minds::model::starting_values::{self, StartingValue};
use crate::minds::model::steps::{self, CompiledStep};
use crate::scene::format::Scene;
use crate::scene::library::{AssetKind, Library, ResolvedPrefab};
use crate::scene::prefab::Prefab;
use crate::space::patches::PatchGrid;
use flockwork_formula::{Defines, Type};
use std::rc::Rc;

#[derive(Default)]
pub struct Model {
    pub declarations: Declarations,
    /// The scene that it was compiled from. It is `None` for a world that has no model.
    pub scene: Option<Rc<Scene>>,
    /// For each of the declarations' `made_prefabs`.
    pub blueprints: Vec<Blueprint>,
    pub patch_grid: Option<PatchGrid>,
    pub patches: HolderModel,
    pub world: HolderModel,
    /// In the order of the scene's `measures`.
    pub measures: Vec<Formulas>,
    /// The value of each layer in the patches' `show`.
    pub patch_layers: Vec<Formulas>,
    pub usage: Usage,
}

/// The part of a model that belongs to the patches, or to the world.
#[derive(Default)]
pub struct HolderModel {
    pub starting_values: Vec<StartingValue>,
    pub steps: Vec<CompiledStep>,
}

/// All that it takes to make an agent of a prefab in mid-tick, where nothing may be refused.
pub struct Blueprint {
    pub archetype: Archetype,
    pub tree: Option<Rc<CompiledTree>>,
    pub starting_values: Vec<StartingValue>,
}

/// What a model is compiled from.
#[derive(Clone, Copy)]
pub struct ModelSources<'a> {
    pub scene: &'a Rc<Scene>,
    pub library: &'a Library,
    /// Living agents may carry on with settings that the library no longer has.
    pub archetypes: &'a Archetypes,
    /// Vars that agents are to have columns for, even if no prefab declares them. Only a restore
    /// has any: a snapshot may hold vars whose prefab has since gone.
    pub kept_vars: &'a [String],
}

impl Model {
    pub fn new(sources: ModelSources) -> Result<Self> {
        let ModelSources { scene, library, archetypes, kept_vars } = sources;
        let mut model = Self::default();
        model.declarations.has_z = scene.has_z();
        let mut own_prefabs = library.entries_of(AssetKind::Prefab);
        if scene.has_model()
            || !kept_vars.is_empty()
            || own_prefabs.any(|entry| Prefab::may_add_model(&entry.document))
            || archetypes.iter().any(|archetype| archetype.settings.has_model())
        {
            model.compile(sources)?;
        }
        for archetype in archetypes.iter() {
            if let Some(mind) = &archetype.assigned {
                check_assigned_mind(archetype, mind, &model.declarations).within("mind")?;
            }
        }
        Ok(model)
    }

    pub fn of_holder(&self, holder: Holder) -> &HolderModel {
        if holder == Holder::Patches { &self.patches } else { &self.world }
    }

    /// The context of a measure.
    pub fn measure_context(&self) -> Context<'_> {
        Context { purpose: Purpose::Measure, ..Context::new(&self.declarations, Holder::World) }
    }

    /// Compiles the values that an agent of a prefab is born with.
    pub fn starting_values_of(
        &self,
        name: &str,
        prefab: &Prefab,
        usage: &mut Usage,
    ) -> Result<Vec<StartingValue>> {
        let prefix = prefix_of(name);
        starting_values::compile(
            &prefab.vars,
            "/vars",
            context_of(prefab, &self.declarations, &prefix),
            usage,
        )
    }

    fn compile(&mut self, sources: ModelSources) -> Result<()> {
        let ModelSources { scene, library, .. } = sources;
        let prefabs = prefabs_with_models(sources);
        let made = made_prefabs(scene, &prefabs, library)?;
        self.declarations = declare(sources, &prefabs, &made)?;
        self.scene = Some(scene.clone());
        let mut usage = Usage::default();

        self.world = self.compile_holder(Holder::World, &scene.vars, &scene.update, &mut usage)?;
        if let Some(patches) = &scene.patches {
            let grid = PatchGrid::new(
                patches.size,
                [patches.min, patches.max],
                patches.vars.len(),
                &scene.bounds,
            );
            self.patch_grid = Some(grid.within("patches")?);
            self.patches =
                self.compile_holder(Holder::Patches, &patches.vars, &patches.update, &mut usage)?;
            self.patch_layers = self.compile_layers(&patches.show, &mut usage)?;
        }
        for ResolvedPrefab { name, settings } in &prefabs {
            let prefix = prefix_of(name);
            let context = context_of(settings, &self.declarations, &prefix);
            let blame = |error| library.blame(name, error);
            ArchetypeFormulas::of_prefab(settings, settings.steering.as_ref(), context, &mut usage)
                .map_err(blame)?;
            self.starting_values_of(name, settings, &mut usage).map_err(blame)?;
        }
        for ResolvedPrefab { name, settings } in made {
            if settings.solid_radius().is_some() {
                let ground = scene.bounds.compile(scene.has_z()).check_ground();
                ground.within("type").within("body").within(&name).within("prefabs")?;
            }
            let tree = compile_own_tree(&settings, library).within(&name).within("prefabs")?;
            let starting_values =
                self.starting_values_of(&name, &settings, &mut Usage::default())?;
            self.blueprints.push(Blueprint {
                archetype: Archetype::new(name, settings),
                tree: tree.map(Rc::new),
                starting_values,
            });
        }
        for (name, formula) in scene.measures.iter() {
            let pointer = format!("/measures/{}", pointer::escape(name));
            let measure = Formulas::single(
                formula,
                &pointer,
                Type::Either,
                self.measure_context(),
                &mut usage,
            )?;
            self.measures.push(measure);
        }
        self.usage = usage;
        Ok(())
    }

    fn compile_layers(&self, layers: &[PatchLayer], usage: &mut Usage) -> Result<Vec<Formulas>> {
        let context = Context::new(&self.declarations, Holder::Patches);
        let context = Context { purpose: Purpose::Color, ..context };
        let mut compiled = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            let pointer = format!("/patches/show/{index}/value");
            compiled.push(Formulas::single(&layer.value, &pointer, Type::Number, context, usage)?);
        }
        Ok(compiled)
    }

    fn compile_holder(
        &self,
        holder: Holder,
        vars: &Table<Formula>,
        update: &[Step],
        usage: &mut Usage,
    ) -> Result<HolderModel> {
        let context = Context::new(&self.declarations, holder);
        let root = if holder == Holder::Patches { "/patches" } else { "" };
        Ok(HolderModel {
            starting_values: starting_values::compile(
                vars,
                &format!("{root}/vars"),
                context,
                usage,
            )?,
            steps: steps::compile_all(update, &format!("{root}/update"), context, usage)?,
        })
    }
}

/// The library's prefabs that have any part of a model, and any older settings that agents still have.
fn prefabs_with_models(
    ModelSources { library, archetypes, .. }: ModelSources,
) -> Vec<ResolvedPrefab> {
    // One that does not resolve is refused elsewhere, or is waiting for a file that is still to come.
    let resolved = library
        .entries_of(AssetKind::Prefab)
        .filter_map(|entry| library.peek(|| library.prefab(&entry.name)).ok());
    let mut prefabs: Vec<ResolvedPrefab> =
        resolved.filter(|prefab| prefab.settings.has_model()).collect();
    for archetype in archetypes.iter().filter(|archetype| archetype.settings.has_model()) {
        let is_listed = |prefab: &ResolvedPrefab| {
            prefab.name == archetype.prefab && prefab.settings == *archetype.settings
        };
        if !prefabs.iter().any(is_listed) {
            prefabs.push(ResolvedPrefab {
                name: archetype.prefab.clone(),
                settings: Prefab::clone(&archetype.settings),
            });
        }
    }
    prefabs
}

/// The prefabs that any step makes agents of, in the order of their names. A name that no prefab has
/// is left out here, and refused where the step is compiled.
fn made_prefabs(
    scene: &Scene,
    prefabs: &[ResolvedPrefab],
    library: &Library,
) -> Result<Vec<ResolvedPrefab>> {
    let of_patches = scene.patches.iter().flat_map(|patches| &patches.update);
    let of_prefabs = prefabs.iter().flat_map(|prefab| &prefab.settings.update);
    let mut names = Vec::new();
    for name in scene.update.iter().chain(of_patches).chain(of_prefabs).flat_map(Step::prefabs) {
        if let Some(entry) = library.peek(|| library.find(AssetKind::Prefab, name)) {
            insert_name(&mut names, &entry.name);
        }
    }
    names.iter().map(|name| library.prefab(name)).collect()
}

fn declare(
    sources: ModelSources,
    prefabs: &[ResolvedPrefab],
    made: &[ResolvedPrefab],
) -> Result<Declarations> {
    let ModelSources { scene, library, kept_vars, .. } = sources;
    let params = sorted_names(&scene.params);
    let define_names = sorted_names(&scene.define);
    if let Some(name) = define_names.iter().find(|name| index_in(&params, name).is_some()) {
        return Err(name_taken(name, "param").within(name).within("define"));
    }
    let mut texts = define_names
        .iter()
        .filter_map(|name| Some((name.as_str(), scene.define.get(name)?.text())));
    let defines =
        Defines::new(&mut texts).map_err(|refusal| Error::from_formula(refusal, "/define"))?;

    let mut agent_vars = kept_vars.to_vec();
    for ResolvedPrefab { name, settings } in prefabs {
        for var in settings.vars.names() {
            insert_name(&mut agent_vars, var);
        }
        limits::VARS.check_len(agent_vars.len()).within("vars").within(name).within("prefabs")?;
    }
    limits::VARS.check_len(scene.vars.len()).within("vars")?;
    let patch_vars = scene.patches.as_ref().map(|patches| sorted_names(&patches.vars));
    limits::VARS
        .check_len(patch_vars.as_ref().map_or(0, Vec::len))
        .within("vars")
        .within("patches")?;

    let describe = |prefab: &ResolvedPrefab| MadePrefab {
        name: Name::clone(&prefab.name),
        vars: sorted_names(&prefab.settings.vars),
    };
    Ok(Declarations {
        has_z: scene.has_z(),
        params,
        defines,
        world_vars: sorted_names(&scene.vars),
        patch_vars,
        agent_vars,
        made_prefabs: made.iter().map(describe).collect(),
        prefab_names: library.names(AssetKind::Prefab).map(str::to_owned).collect(),
    })
}

fn sorted_names(table: &Table<Formula>) -> Vec<String> {
    let mut names = Vec::new();
    for name in table.names() {
        insert_name(&mut names, name);
    }
    names
}
