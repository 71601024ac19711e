//! What breaks each rule.

pub mod deletes;
pub mod hook_settings;
mod own;
pub mod repository;
pub mod secret_files;
pub mod system;
pub mod unchecked;

use config::guard::{Guard, Mode, Rule};

use crate::{
    built_in::{BUILT_IN, BuiltIn},
    case::{Case, Hit},
    matching,
};

#[derive(Clone, Copy)]
pub enum Check<'a> {
    BuiltIn(&'static BuiltIn),
    Own(&'a Rule),
}

impl<'a> Check<'a> {
    pub fn all(settings: &'a Guard) -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(Self::BuiltIn).chain(settings.rules.iter().map(|(rule, _)| Self::Own(rule)))
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::BuiltIn(rule) => rule.name,
            Self::Own(rule) => &rule.name,
        }
    }

    pub fn mode(self, settings: &Guard) -> Mode {
        let default = match self {
            Self::BuiltIn(rule) => rule.mode,
            Self::Own(rule) => rule.mode,
        };
        settings.mode_of(self.name(), default).0
    }

    /// Less those that are exempt.
    pub fn hits(self, case: &Case) -> Vec<Hit> {
        let mut hits = match self {
            Self::BuiltIn(rule) => (rule.hits)(case),
            Self::Own(rule) => own::hits(rule, case),
        };
        for (exemption, _) in case.cx.settings.exemptions.iter().filter(|(exemption, _)| exemption.rule == self.name())
        {
            hits.retain(|hit| !matching::is_exempt(exemption, hit, case));
        }
        hits
    }
}
