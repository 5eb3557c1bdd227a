//! What the caller has said about a file that is to be read. [`Reader`](crate::Reader) explains each option.

use std::path::PathBuf;

use hashlife_core::{InstructionSet, Result, Rule, Universe, UniverseBuilder};

#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub rule: Option<String>,
    pub rule_dirs: Vec<PathBuf>,
    pub known_rules: Vec<Rule>,
    pub outputs: Vec<PathBuf>,
    pub universe: Option<Universe>,
    pub memory_limit: Option<u64>,
    pub threads: Option<usize>,
    pub instruction_set: Option<InstructionSet>,
}

impl ReadOptions {
    pub(super) fn new_universe(&self, rule: Rule) -> Result<Universe> {
        let mut builder = Universe::builder(rule);
        builder = self.memory_limit.into_iter().fold(builder, UniverseBuilder::memory_limit);
        builder = self.threads.into_iter().fold(builder, UniverseBuilder::threads);
        self.instruction_set.into_iter().fold(builder, UniverseBuilder::instruction_set).build()
    }
}
