//! Every crate is a stack: each of its modules uses only those that are declared before it.

use std::fs;
use std::path::{Path, PathBuf};

fn source(folder: &str) -> PathBuf {
    let (name, rest) = folder.split_once('/').unwrap_or((folder, ""));
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/hashlife-{name}/src")).join(rest)
}

/// The first name of each path that follows `prefix`, as in `crate::a::b` and `crate::{a::b, C}`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let first_word =
        |path: &'a str| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => {
            // The items of an inner list follow a name of their own.
            let mut depth = 0;
            let is_outer_comma = |c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                c == ',' && depth == 0
            };
            list[..list.find(';').unwrap()].split(is_outer_comma).map(first_word).collect()
        }
        None => vec![first_word(rest)],
    };
    code.split(prefix).skip(1).flat_map(names).collect()
}

/// The code of a file, without its comments and its tests.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// Calls `visit` with each file of a module, and with how many modules deep that is below the module's parent.
fn for_each_file(module: &Path, depth: usize, visit: &mut impl FnMut(&Path, usize)) {
    let file = module.with_extension("rs");
    if file.is_file() && !module.ends_with("tests") {
        visit(&file, depth - usize::from(module.ends_with("mod")));
    }
    let entries = fs::read_dir(module).into_iter().flatten().filter(|_| !module.ends_with("tests"));
    entries.for_each(|entry| for_each_file(&entry.unwrap().path().with_extension(""), depth + 1, visit));
}

/// The modules of a folder in the order of their declarations, and the file, user and used one of each use among them.
fn uses(folder: &str) -> (Vec<String>, Vec<(PathBuf, usize, usize)>) {
    let root = ["lib.rs", "main.rs", "mod.rs"].map(|name| source(folder).join(name));
    let root = code_of(root.iter().find(|path| path.exists()).unwrap()).replace("pub(crate) ", "").replace("pub ", "");
    let root = format!("\n{root}");
    let modules = names_after("\nmod ", &root);
    let exports = Vec::from_iter(modules.iter().map(|module| names_after(&format!("\nuse {module}::"), &root)));
    let path = folder.split('/').skip(1).fold("crate::".to_owned(), |path, name| path + name + "::");
    let mut uses = Vec::new();
    for (user, module) in modules.iter().enumerate() {
        for_each_file(&source(folder).join(module), 1, &mut |file, depth| {
            let code = code_of(file);
            for name in names_after(&path, &code).into_iter().chain(names_after(&"super::".repeat(depth), &code)) {
                let used = (0..modules.len())
                    .find(|&at| modules[at] == name || !name.is_empty() && exports[at].contains(&name));
                uses.extend(used.filter(|&used| used != user).map(|used| (file.to_owned(), user, used)));
            }
        });
    }
    (modules.into_iter().map(str::to_owned).collect(), uses)
}

#[test]
fn each_module_uses_only_those_before_it() {
    let mut upward = Vec::new();
    for folder in [
        "core",
        "core/engine/hashlife",
        "core/kernel/circuit",
        "naive",
        "io",
        "analysis",
        "solve",
        "solve/method",
        "solve/problem",
        "solve/plan",
        "solve/search",
        "gpu",
        "view",
        "cli",
        "py",
    ]
    .into_iter()
    .map(str::to_owned)
    .chain(
        ["cells", "step", "law", "object", "decompose", "fate", "query", "search", "search/source", "search/run"]
            .map(|folder| format!("analysis/{folder}")),
    ) {
        let (modules, uses) = uses(&folder);
        assert!(!uses.is_empty(), "{folder}");
        let wrong = uses.into_iter().filter(|(_, user, used)| used > user);
        upward.extend(wrong.map(|(file, _, used)| format!("{} uses {}", file.display(), modules[used])));
    }
    upward.dedup();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_command_uses_another() {
    let (commands, uses) = uses("cli/commands");
    assert!(commands.len() > 10 && uses.is_empty(), "{uses:#?} among {commands:?}");
}

#[test]
fn the_plain_recursion_does_not_know_of_streamlife() {
    for_each_file(&source("core/engine/hashlife"), 1, &mut |path, _| {
        assert!(!code_of(path).to_lowercase().contains("streamlife"), "{}", path.display());
    });
}
