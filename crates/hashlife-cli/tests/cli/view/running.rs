use super::*;
use crate::support::ENDLESS;

/// The gun's population at 2^40 is the published one.
#[test]
fn it_goes_far_ahead_and_back_and_a_second_page_finds_all_as_it_was() {
    let server = Server::start(&Shell::new(), "gun");
    let mut page = server.page();
    page.go_to("1099511627776").select([1, 2, 3, 4]).must("view", "fit", Value::Null);
    let second = server.page();
    assert_eq!(second.status("population"), "183251938004");
    assert_eq!(second.status("selection"), &json!(["1", "2", "3", "4"]));
    assert_eq!(second.parts["frame"], page.parts["frame"]);
    assert!((200..5000).contains(&second.picture.len()), "a diagonal line takes {} bytes", second.picture.len());
    page.must("run", "reset", Value::Null).until(|status| status["generation"] == "0");
    assert_eq!(page.status("population"), "36");
}

/// A glider moves one cell down and right in four generations.
#[test]
fn the_view_follows_a_glider_to_where_coordinates_are_large() {
    let server = Server::start(&Shell::new(), "glider");
    let mut page = server.page();
    let far = 1i64 << 60;
    let moved = Vec::from_iter(page.live().into_iter().map(|(x, y)| (x + far, y + far)));
    page.must("view", "follow", true.into()).go_to(&(4 * far).to_string());
    assert_eq!(page.live(), moved);
}

#[test]
fn a_stroke_lands_on_the_generation_that_is_shown_during_a_run_that_would_never_end() {
    let shell = Shell::new().with_file("endless.rle", ENDLESS);
    let server = Server::start(&shell, "endless.rle");
    let mut page = server.page();
    page.must("run", "goTo", "2^60".into()).until(|status| status["job"]["reached"].is_string());
    let shown = page.status("generation").clone();
    page.draw(&[[-5, -5]], 0).draw(&[[-5, -5]], 1);
    assert!(page.live().contains(&(-5, -5)) && *page.status("generation") == shown);
    page.until(|status| status["job"]["reached"].is_string() && status["job"]["reached"] != shown);
    page.must("run", "stop", Value::Null);
    assert!(page.status("job").is_null() && *page.status("generation") != shown);
}

/// The R-pentomino settles at generation 1103 into 25 objects, six of them gliders.
#[test]
fn objects_are_labelled_in_the_generation_in_which_they_are_there() {
    let server = Server::start(&Shell::new(), "r-pentomino");
    let mut page = server.page();
    let findings = page.go_to("100").task("identify", ()).parts["findings"].clone();
    assert_eq!(findings["headline"], "Stabilizes at generation 1,103");
    assert_eq!([&findings["labels"][0][0], &findings["labels"][1][0]], ["100", "1103"]);
    let labels = findings["labels"][1][1].as_array().unwrap();
    assert_eq!([labels.len(), labels.iter().filter(|label| label["name"] == "glider").count()], [25, 6]);
    assert_eq!(page.go_to("1103").parts["findings"], findings);

    assert!(page.draw(&[[900, 0], [901, 0], [902, 0]], 1).parts["findings"].is_null());
    let findings = &page.select([890, -9, 20, 20]).task("identify", ()).parts["findings"];
    assert_eq!(findings["labels"], json!([["1103", [{ "name": "blinker, p2", "bounds": ["900", "0", "3", "1"] }]]]));
}

#[test]
fn a_run_that_outgrows_the_memory_stops_and_says_so() {
    let shell = Shell::new().with_file("endless.rle", ENDLESS);
    let server = Server::start(&shell, "endless.rle --memory 16M");
    let mut page = server.page();
    page.must("run", "goTo", "2^60".into());
    let cause = std::iter::repeat_with(|| page.receive().0).find(|json| json["reply"]["error"].is_string()).unwrap();
    assert!(cause.to_string().contains("memory limit"), "{cause}");
    assert_eq!(page.task("builtin", "glider").status("population"), "5");
}

mod on_a_device {
    use super::*;

    /// The acorn's final population is the published one.
    #[test]
    #[ignore = "needs a device"]
    fn it_goes_ahead_on_the_card() {
        let server = Server::start(&Shell::new(), "acorn --device gpu");
        assert_eq!(server.page().go_to("5206").status("population"), "633");
    }
}
