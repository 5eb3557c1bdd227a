//! Holds the board to the naive stepper, and its clusters to the general way of finding them.

use hashlife_core::InstructionSet;
use hashlife_naive::Stepper;

use super::*;
use crate::cells::{Cells, cells_of, clusters_of};

fn board(rule: &str, set: InstructionSet) -> Board {
    Board::new(Arc::new(TileStepper::new(&rule.parse().unwrap(), set).unwrap()))
}

fn scattered(random: &mut fastrand::Rng, count: usize, size: Point) -> Vec<Point> {
    let corner = Point::new(random.i64(-300..300), random.i64(-450..450));
    (0..count).map(|_| corner + Point::new(random.i64(0..size.x), random.i64(0..size.y))).collect()
}

/// Fields come and go, and are drawn on while they run, so that tiles are used again and bands wake in every way.
#[test]
fn fields_follow_the_naive_stepper_on_every_instruction_set() {
    for rule in ["B3/S23", "B2n3/S23-q", "B0123/S3"] {
        let (naive, mut random) = (Stepper::new(rule).unwrap(), fastrand::Rng::with_seed(5));
        let mut boards: Vec<_> = InstructionSet::available().into_iter().map(|set| board(rule, set)).collect();
        let mut fields = vec![hashlife_naive::Cells::default(); 6];
        for round in 0..24 {
            for (field, cells) in fields.iter_mut().enumerate() {
                if round == 0 || random.u8(..8) == 0 {
                    boards.iter_mut().for_each(|board| board.clear(field));
                    cells.clear();
                }
                let points = if cells.is_empty() || random.u8(..8) == 0 { 100 } else { 0 };
                let points = scattered(&mut random, points, Point::new(20, 12));
                boards.iter_mut().for_each(|board| board.draw(field, points.iter().copied(), true));
                cells.extend(points.iter().map(|at| ((at.x, at.y), 1)));
                *cells = naive.advance(cells, false, ROUND as _);
            }
            for board in &mut boards {
                board.round();
                for (field, cells) in fields.iter().enumerate() {
                    let (expected, mut runs) =
                        (Cells::from_iter(cells.keys().map(|&(x, y)| (Point::new(x, y), 1))), Vec::new());
                    board.cells(field, &mut runs);
                    assert!(cells_of(&runs) == expected, "{rule} in round {round} on {:?}", board.stepper);
                    assert_eq!(board.population(field), cells.len() as u64);
                    let Some(at) = expected.points().next() else { continue };
                    let area = Area::around(at + Point::new(random.i64(-20..20), random.i64(-20..20)), 15);
                    let inside = Cells::from_iter(expected.iter().filter(|cell| area.contains(cell.0)));
                    let (patch, inner) = (board.patch(field, area, false), area.grown(-4));
                    assert_eq!(board.is_clear(field, area), inside.is_empty());
                    assert_eq!(board.is_confined(field, area, inner), inside.points().all(|at| inner.contains(at)));
                    assert_eq!(patch.area, Area::of(inside.points()));
                    assert!(inside.is_empty() || cells_of(&Vec::from_iter(patch.runs())) == inside);
                }
            }
        }
    }
}

/// In this rule nothing changes, so any cells will do, from dust to one winding cluster.
#[test]
fn flooding_gives_the_clusters_that_joining_runs_does() {
    let mut random = fastrand::Rng::with_seed(9);
    for (rule, set) in ["B/S012345678", "B3/S23"]
        .into_iter()
        .flat_map(|rule| InstructionSet::available().into_iter().map(move |set| (rule, set)))
    {
        let (mut board, mut room) = (board(rule, set), Clusters::default());
        for count in (0..4000).step_by(100) {
            board.clear(0);
            board.draw(0, scattered(&mut random, count, Point::new(120, 130)), true);
            board.round();
            let (mut runs, sorted) = (Vec::new(), |clusters: Vec<&[_]>| {
                let mut clusters: Vec<_> = clusters.into_iter().map(cells_of).collect();
                clusters.sort();
                clusters
            });
            board.trace_back(0);
            board.take_trailed_cells(0, &mut runs);
            board.trace_back(0);
            assert!(
                sorted(board.take_clusters(0, &mut room)) == sorted(clusters_of(&mut runs)),
                "{count} cells in {rule}"
            );
        }
    }
}
