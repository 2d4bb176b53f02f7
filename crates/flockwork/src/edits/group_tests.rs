//! The five group tests, each a few general operations.

use super::console::counted;
use crate::base::error::{Error, ErrorCode, Result};
use crate::json::name::Name;
use crate::json::quantity::Amount;
use crate::scene::library::AssetKind;
use crate::scene::skin::Skin;
use crate::state::State;

impl State {
    pub(super) fn load_test_data(&mut self) -> Result<String> {
        if self.groups.has_test_data {
            return Ok("The test data is loaded already.".into());
        }
        for (label, needs_hive, tree) in
            [("yellow", false, "critter"), ("cyan", true, "critter"), ("black", false, "flock")]
        {
            self.groups.register(&label.into(), needs_hive, Some(tree.into()))?;
        }
        if let Some(asset) = self.library.find(AssetKind::Group, "magenta") {
            self.register_group(&asset.document, &mut Vec::new())?;
        }
        self.groups.has_test_data = true;
        let hives = self.groups.list.iter().filter(|group| group.hive.is_some()).count();
        Ok(format!(
            "Registered 4 groups: yellow, cyan, black and magenta. There are now {}.",
            counted(hives, "hive")
        ))
    }

    fn check_test_data(&self) -> Result<()> {
        let missing = || {
            Error::new(
                ErrorCode::WrongState,
                "The test groups are not registered. Run loadTestData first.",
            )
        };
        if self.groups.has_test_data { Ok(()) } else { Err(missing()) }
    }

    /// Assigns the tree that a group was registered with.
    fn assign_registered(
        &mut self,
        label: &'static str,
        skin: Option<&'static str>,
        unison: bool,
    ) -> Result<usize> {
        let tree =
            self.groups.index_of(label).and_then(|index| self.groups.list[index].behavior.clone());
        let tree = tree.unwrap_or_else(|| "critter".into());
        self.assign(&label.into(), &(*tree).into(), skin.map(Skin::from).as_ref(), unison)
    }

    pub(super) fn group_test_one(&mut self) -> Result<String> {
        self.check_test_data()?;
        let count = self.assign_registered("yellow", Some("magenta"), false)?;
        Ok(reply(
            count,
            "yellowDeer",
            "tagged yellow got the magenta skin, and each its own run of the same tree.",
        ))
    }

    pub(super) fn group_test_two(&mut self) -> Result<String> {
        self.check_test_data()?;
        let cyan = Name::from("cyan");
        let members = self.slots(&|archetype| {
            archetype.carries("cyan") || archetype.carries("yellow") && archetype.has_mind()
        });
        self.join(&cyan, &members)?;
        self.assign_registered("cyan", Some("yellow"), false)?;
        let count = self.set_speed(&cyan, Amount::from(2.5))?;
        Ok(reply(
            count,
            "cyanDeer",
            "in the cyan hive got the yellow skin and 2.5 times the speed, still on separate rolls.",
        ))
    }

    pub(super) fn group_test_three(&mut self) -> Result<String> {
        self.check_test_data()?;
        let magenta = Name::from("magenta");
        self.groups.register(&magenta, true, None)?;
        self.join(
            &magenta,
            &self.slots(&|archetype| archetype.carries("magenta") || archetype.carries("yellow")),
        )?;
        let count = self.assign_registered("magenta", None, true)?;
        Ok(reply(count, "magentaDeer", "in the magenta hive started one tree in unison."))
    }

    pub(super) fn group_test_four(&mut self) -> Result<String> {
        self.check_test_data()?;
        Ok(match self.restore(&"yellow".into())? {
            0 if !self.audience("yellow").is_empty() => {
                "0 agents were restored: none tagged yellow has been given another mind. Run groupTestOne first.".into()
            }
            count => reply(count, "yellowDeer", "tagged yellow got the old mind back. The skin stays."),
        })
    }

    pub(super) fn group_test_five(&mut self) -> Result<String> {
        self.check_test_data()?;
        let count = self.assign_registered("black", Some("cyan"), false)?;
        Ok(reply(
            count,
            "blackDeer",
            "tagged black got the cyan skin and set off for the flock's centre.",
        ))
    }
}

fn reply(count: usize, prefab: &str, outcome: &str) -> String {
    match count {
        0 => format!("0 agents matched. Spawn some first: spawnPrefab {prefab} 5"),
        _ => format!("{} {outcome}", counted(count, "agent")),
    }
}
