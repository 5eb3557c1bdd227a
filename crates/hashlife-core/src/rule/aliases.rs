//! The names that people give to rules.

/// Names that a file in a folder of rules never replaces.
const CLASSIC: [(&str, &str); 9] = [
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Day & Night", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Life without Death", "B3/S012345678"),
    ("Pedestrian Life", "B38/S23"),
];

/// Names that may also be those of rule files.
const NICKNAMES: &[(&str, &str)] = &[
    ("Game of Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Coagulations", "B378/S235678"),
    ("Coral", "B3/S45678"),
    ("Corrosion of Conformity", "B3/S124"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Electrified Maze", "B45/S12345"),
    ("Flakes", "B3/S012345678"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"),
    ("Geology", "B3578/S24678"),
    ("Gnarl", "B1/S1"),
    ("Grounded Life", "B35/S23"),
    ("H-trees", "B1/S012345678"),
    ("Holstein", "B35678/S4678"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("InverseLife", "B0123478/S34678"),
    ("IronLife", "B36/S238"),
    ("Live Free or Die", "B2/S0"),
    ("Long Life", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("LowLife", "B3/S13"),
    ("Maze", "B3/S12345"),
    ("Maze with Mice", "B37/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Mazectric with Mice", "B37/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"),
    ("Pseudo Life", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("Slow Blob", "B367/S125678"),
    ("SnowLife", "B3/S1237"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
    ("Conway--", "B3/S2-ei3"),
    ("Conway++", "B3/S234c"),
    ("Just Friends", "B2-a/S12"),
    ("LeapLife", "B2n3/S23-q"),
    ("Salad", "B2i34c/S2-i3"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("tlife", "B3/S2-i34q"),
    ("Banners", "2367/3457/5"),
    ("Bloomerang", "234/34678/24"),
    ("Brian's Brain", "/2/3"),
    ("Caterpillars", "124567/378/4"),
    ("Cooties", "23/2/8"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Lines", "012345/458/3"),
    ("Star Wars", "345/2/4"),
    ("Sticks", "3456/2/6"),
    ("Transers", "345/26/5"),
    ("Xtasy", "1456/2356/16"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// Rules whose only spelling is a name.
const PROPER: [&str; 7] =
    ["LifeHistory", "LifeSuper", "LifeInvestigator", "WireWorld", "JvN29", "Nobili32", "Hutton32"];

/// A name in lower case and without the punctuation inside it. That at its ends counts: `Conway--` is not `Conway`.
pub(super) fn letters(name: &str) -> impl Iterator<Item = char> {
    let (name, is_mark) = (name.trim(), |c: char| " '’&-_".contains(c));
    let inside = name.len() - name.trim_start_matches(is_mark).len()..name.trim_end_matches(is_mark).len();
    let kept = name.char_indices().filter(move |&(at, c)| !(is_mark(c) && inside.contains(&at)));
    kept.map(|(_, c)| if c == '×' { 'x' } else { c.to_ascii_lowercase() })
}

fn find(names: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    names.iter().find(|(name, _)| letters(name).eq(letters(text))).map(|&(_, rule)| rule)
}

/// The rule string that a name stands for. Any other text stands for itself.
pub(super) fn resolve(text: &str) -> &str {
    find(&CLASSIC, text).or_else(|| find(NICKNAMES, text)).unwrap_or(text)
}

pub(super) fn is_nickname(text: &str) -> bool {
    find(NICKNAMES, text).is_some()
}

/// Up to three names that the text may be a slip for, nearest first.
pub(super) fn similar(text: &str) -> Vec<&'static str> {
    let typed: String = letters(text).take(64).collect();
    let names = CLASSIC.iter().chain(NICKNAMES).map(|&(name, _)| name).chain(PROPER);
    let distance = |name| strsim::osa_distance(&letters(name).collect::<String>(), &typed);
    let mut near: Vec<_> = names.map(|name| (distance(name), name)).collect();
    near.retain(|&(distance, _)| distance <= typed.len().div_ceil(3));
    near.sort_by_key(|&(distance, name)| (distance, letters(name).next() != typed.chars().next()));
    near.into_iter().take(3).map(|(_, name)| name).collect()
}

#[test]
fn every_name_stands_for_a_rule_string_as_it_prints() {
    for (name, text) in CLASSIC.iter().chain(NICKNAMES) {
        assert_eq!(name.parse::<super::Rule>().unwrap().to_string(), *text);
    }
}
