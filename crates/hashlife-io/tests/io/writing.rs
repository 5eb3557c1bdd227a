//! What writers refuse and warn of, and how they treat existing files.

use std::{fs, io};

use hashlife_io::{Error, Format, Reader, Warning, Writer, write_atomically, write_file};

use crate::support::{read, written};

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Writer::for_path("a.b/Gun.v2.MC.GZ").unwrap(), Writer::new(Format::Macrocell).gzip(true));
    assert_eq!(Writer::for_path("a.grid.csv").unwrap().format(), Format::CsvGrid);
    assert_eq!(Writer::for_path("grid.csv").unwrap().format(), Format::CsvList);
    for name in ["a", "a.gz", "a.png", "a.mcl", "rle"] {
        assert!(Writer::for_path(name).unwrap_err().to_string().contains("must end in .rle"), "{name}");
    }
    for format in Format::all() {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
}

#[test]
fn what_is_too_large_to_list_is_refused_and_fits_a_macrocell() {
    let mut file = Reader::new().open("gun").unwrap();
    file.pattern = file.pattern.advance(1u64 << 40).unwrap();
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::CsvList] {
        let mut bytes = Vec::new();
        let error = Writer::new(format).write(&file, &mut bytes).unwrap_err();
        assert!(matches!(error, Error::Unwritable { .. }) && error.to_string().contains(".mc") && bytes.is_empty());
    }
    assert_eq!(read(written(&file, Format::Macrocell)).pattern.population(), 183_251_938_004u64.into());
    assert!(Writer::new(Format::Plaintext).write(&read("o9999999999$o!"), io::sink()).is_err());
}

#[test]
fn each_loss_has_its_warning() {
    let file = read("#CXRLE Pos=5000000000,0 Gen=4\n#N Dot\nx = 1, y = 1, rule = B36/S23\no!");
    let losses = |format| Writer::new(format).write(&file, io::sink()).unwrap();
    assert_eq!(losses(Format::Macrocell), []);
    assert_eq!(losses(Format::Rle), [Warning::BeyondGolly(Format::Rle)]);
    let all = [Warning::PositionLost, Warning::GenerationLost, Warning::RuleLost, Warning::MetadataLost];
    assert_eq!(losses(Format::CsvGrid), all.map(|warning| warning(Format::CsvGrid)));
    assert_eq!(Writer::new(Format::CsvGrid).write(&read("3o!"), io::sink()).unwrap(), []);
}

#[test]
fn rle_lines_fit_seventy_columns() {
    let mut file = Reader::new().open("acorn").unwrap();
    file.pattern = file.pattern.advance(5000).unwrap();
    let text = written(&file, Format::Rle);
    assert!(text.lines().count() > 20 && text.lines().all(|line| line.len() <= 70 || line.starts_with('#')));
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle.gz");
    write_file(&path, &read("3o!")).unwrap();
    let error =
        write_atomically(&path, |file| io::Write::write_all(file, b"half").and(Err(io::ErrorKind::StorageFull.into())));
    assert!(error.unwrap_err().to_string().contains("a.rle.gz"));
    assert!(write_file(&path, &read("999999999999o!")).is_err());
    assert_eq!(Reader::new().read_file(&path).unwrap().pattern.population(), 3u32.into());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.rle"), folder.path().join("link.rle"));
    fs::write(&real, "o!").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.rle", &link).unwrap();
    write_file(&link, &read("3o!")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(Reader::new().read_file(&real).unwrap().pattern.population(), 3u32.into());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}
