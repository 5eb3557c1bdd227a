//! No command writes over a file that it reads or has just written, or leaves one torn.

use std::fs;

use crate::support::{GLIDER, Shell};

const TABLE: &str = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n";

#[test]
fn an_output_that_is_another_file_of_the_command_is_refused() {
    let shell = Shell::new()
        .with_file("a.rle", GLIDER)
        .with_file("mine.rle", "x = 1, y = 1, rule = Mine\no!\n")
        .with_file("Mine.rule", TABLE);
    fs::hard_link(shell.path("a.rle"), shell.path("twin.csv")).unwrap();
    let before = shell.files();
    for line in [
        "search --input a.rle --csv a.rle",
        "search --collide glider,a.rle --csv ./a.rle",
        "search --seed a_ --soups 1 --db new.db --csv new.db",
        "search --seed a_ --soups 1 --db new.db --csv new.db-wal",
        "render a.rle -o a.rle --format png",
        "diff a.rle glider -o a.rle",
        "growth a.rle --to 9 --csv x.svg --plot ./x.svg",
        "growth a.rle --to 9 --csv twin.csv",
        "growth mine.rle --to 9 --csv Mine.rule",
        "convert a.rle Mine.rule --format rle --rule Mine.rule",
        "run a.rle --gens 9 --checkpoint ck.mc --out ck.mc",
        "run a.rle --gens 9 --checkpoint ck.mc --out ck.mc.in-use --format rle",
    ] {
        assert_ne!(shell.run(line).says("would overwrite").status, Some(0), "{line}");
        assert_eq!(
            (shell.files(), shell.read("a.rle"), shell.read("Mine.rule")),
            (before.clone(), GLIDER.into(), TABLE.into())
        );
    }
    shell.run("convert a.rle a.rle --shift 1,1").exits(0);
    shell.run("run a.rle --gens 4 --out a.rle").exits(0);
    assert_eq!(shell.json("info a.rle")["bounds"]["x"], "2");
}

#[cfg(unix)]
mod unix {
    use super::*;
    use crate::support::{ENDLESS, finish, signal, wait_until};

    #[test]
    fn links_and_redirections_are_seen_through() {
        let shell = Shell::new().with_file("a.rle", GLIDER);
        std::os::unix::fs::symlink("ck.mc", shell.path("link.mc")).unwrap();
        shell.run("run a.rle --gens 9 --checkpoint ck.mc --out link.mc").exits(2);
        shell.script("$HASHLIFE render - --format png -o a.rle < a.rle").exits(2);
        shell.script("$HASHLIFE growth a.rle --to 9 --csv b.csv > b.csv").exits(2);
        assert_eq!(shell.read("a.rle"), GLIDER);
    }

    #[test]
    fn a_hangup_saves_the_checkpoint_unless_it_is_ignored() {
        let shell = Shell::new().with_file("endless.rle", ENDLESS);
        let mut child = shell.spawn("run endless.rle --gens 2^40 --checkpoint ck.mc --checkpoint-every 50ms --json");
        wait_until(&mut child, || shell.path("ck.mc").exists());
        signal(&child, "HUP");
        assert_eq!(finish(child).exits(130).json()["generation"], shell.json("info ck.mc")["generation"]);
        let ignoring = "trap '' HUP; $HASHLIFE run endless.rle --gens 2^40 --checkpoint other.mc --checkpoint-every 50ms \
            --time-limit 1s & while [ ! -e other.mc ]; do sleep 0.01; done; kill -HUP $!; wait $!";
        shell.script(ignoring).exits(3);
    }

    #[test]
    fn an_interrupted_save_leaves_no_partial_file() {
        let shell = Shell::new();
        shell.run("run gun --gens 2^30 --out far.mc").exits(0);
        let is_partial = |name: &String| {
            name.ends_with(".partial") && fs::metadata(shell.path(name)).is_ok_and(|file| file.len() > 0)
        };
        for name in ["INT", "KILL"] {
            let mut child = shell.spawn("convert far.mc far.life.gz");
            wait_until(&mut child, || shell.files().iter().any(is_partial));
            signal(&child, name);
            finish(child);
            assert_eq!(shell.files().iter().any(is_partial), name == "KILL");
        }
        shell.run("convert gun far.life.gz").exits(0);
        assert_eq!(shell.files(), ["far.life.gz", "far.mc"]);
    }

    #[test]
    fn a_file_that_cannot_grow_is_reported_and_keeps_whole_rows() {
        let shell = Shell::new().with_file("endless.rle", ENDLESS);
        shell.script("ulimit -f 8; $HASHLIFE growth gun --to 9999 --step 1 --csv gun.csv").exits(1).says("gun.csv");
        let rows = shell.read("gun.csv");
        assert!(rows.len() > 4000 && rows.ends_with('\n') && rows.lines().all(|row| row.split(',').count() == 6));
        let line =
            "ulimit -f 8; $HASHLIFE run endless.rle --gens 2^40 --checkpoint ck.mc --checkpoint-every 50ms --json";
        assert_eq!(shell.script(line).exits(1).json()["stop"], "checkpoint-failed");
    }

    #[test]
    fn a_database_is_whole_by_itself_after_a_kill_and_alone_at_the_end() {
        let shell = Shell::new();
        let mut child = shell.spawn("search --seed a_ --soups 1e9 --db life.db --threads 1");
        // A copy that is taken in the middle of a commit may be torn, as that of any database is.
        wait_until(&mut child, || {
            fs::copy(shell.path("life.db"), shell.path("copy.db")).is_ok()
                && shell.run("search --db copy.db --csv -").stdout.contains("xs4_33")
        });
        signal(&child, "KILL");
        finish(child);
        shell.run("search --db life.db").exits(0);
        assert!(!shell.files().iter().any(|name| name.starts_with("life.db-")));
        // These two bytes are 2 in a file that needs a log, which a read-only folder could not have.
        assert_eq!(fs::read(shell.path("life.db")).unwrap()[18..20], [1, 1]);
    }
}
