//! What pages are told. `web/messages.d.ts` is generated from these types by the test at the end.

use std::sync::Arc;

use hashlife_core::Rect;
use serde::Serialize;

/// Counts and coordinates are decimal strings.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PageMessage {
    /// What never changes. `upload` is the most bytes in a file, and `tooLarge` what to say of one with more.
    Hello {
        upload: usize,
        too_large: String,
        builtins: Vec<Classic>,
    },
    Update(Update),
    Reply {
        id: Option<u64>,
        notes: Vec<String>,
        error: Option<String>,
    },
}

/// A built-in pattern.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct Classic {
    pub key: &'static str,
    pub name: Option<String>,
    pub about: Option<String>,
    /// Rows of `.` and `O`.
    pub cells: Option<String>,
}

/// The parts that have changed since the last update.
#[derive(Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE, optional_fields))]
pub struct Update {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<Arc<About>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Arc<PageStatus>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Arc<PopulationChart>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Option<Arc<Findings>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offers: Option<Arc<Vec<Offer>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<FrameHead>,
}

/// Edits that an earlier session has left in the journal.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    pub key: u32,
    pub title: String,
    /// In seconds since 1970.
    pub written: u64,
    pub is_downloaded: bool,
}

/// What has become of a pattern's edits.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub enum Keeping {
    Edited,
    Downloaded,
}

/// What changes with the file or the rule.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: String,
    pub rule: String,
    /// By state. None leaves the choice to the page.
    pub colors: Vec<Option<[u8; 3]>>,
    /// Their names, where they have any.
    pub states: Vec<Option<String>>,
    #[cfg_attr(test, ts(type = r#""squares" | "hexagons" | "triangles""#))]
    pub tiling: &'static str,
    /// For each axis that ends: its first coordinate, and the one after its last.
    pub grid: [Option<[i64; 2]>; 2],
}

#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
#[serde(rename_all = "camelCase")]
pub struct PageStatus {
    pub generation: String,
    pub population: String,
    pub bounds: Option<DecimalRect>,
    pub fate: Option<String>,
    pub selection: Option<DecimalRect>,
    pub at_start: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub keeping: Option<Keeping>,
    pub is_playing: bool,
    pub step: String,
    pub rate: u32,
    pub job: Option<JobProgress>,
}

#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct JobProgress {
    pub activity: &'static str,
    pub seconds: u64,
    pub goal: Option<String>,
    pub reached: Option<String>,
    pub percent: Option<u32>,
}

#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct PopulationChart {
    /// The title and the ticks of each, which are at equal distances from one end to the other.
    pub axes: [(String, Vec<String>); 2],
    /// The generation and the population of the highest sample.
    pub peak: [String; 2],
    /// From 0 to 1000 along each axis.
    pub points: Vec<[u32; 2]>,
}

#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub subject: String,
    pub headline: String,
    pub facts: Vec<(String, String)>,
    pub census: Vec<(String, String)>,
    /// Each generation that is labelled, with its labels. The first is the one that was analysed.
    pub labels: Vec<(String, Vec<ObjectLabel>)>,
}

/// One without a name is unresolved.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct ObjectLabel {
    pub name: Option<String>,
    pub bounds: DecimalRect,
}

/// Where the samples that follow it lie. Each is 2^`level` cells wide.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct FrameHead {
    pub x: String,
    pub y: String,
    pub level: u32,
    pub columns: usize,
    pub rows: usize,
    pub camera: CameraState,
}

#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct CameraState {
    pub x: String,
    pub y: String,
    pub zoom: i32,
    /// The last of this page's moves that the session had heard of.
    pub turn: u64,
    pub follows: bool,
}

/// x, y, width and height.
#[derive(PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = FILE))]
pub struct DecimalRect([String; 4]);

impl From<&Rect> for DecimalRect {
    fn from(rect: &Rect) -> Self {
        Self([rect.x().to_string(), rect.y().to_string(), rect.width().to_string(), rect.height().to_string()])
    }
}

#[cfg(test)]
const FILE: &str = "messages.d.ts";

#[test]
fn the_pages_types_are_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let config = ts_rs::Config::new().with_large_int("number").with_out_dir(folder.path());
    <PageMessage as ts_rs::TS>::export_all(&config).unwrap();
    let text = std::fs::read_to_string(folder.path().join(FILE)).unwrap().replace(" \n", "\n");
    let path = format!("{}/web/{FILE}", env!("CARGO_MANIFEST_DIR"));
    if std::fs::read_to_string(&path).unwrap().replace('\r', "") != text {
        std::fs::write(&path, text).unwrap();
        panic!("{path} was stale and has been written anew; commit it");
    }
}
