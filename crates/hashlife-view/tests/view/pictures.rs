use std::collections::BTreeSet;

use hashlife_core::{BigInt, BigUint, Budget, Rect, Rule, Stop, Universe};
use hashlife_view::{Picture, to_text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{GLIDER, decode_png, pattern};

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// The picture with `O` for each pixel that is not white.
fn sketch(png: Vec<u8>) -> Vec<String> {
    let mark = |pixel: &[u8; 3]| if *pixel == WHITE { '.' } else { 'O' };
    decode_png(&png).iter().map(|row| row.iter().map(mark).collect()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    /// The expected counts come from dividing each cell's coordinates by the scale.
    #[test]
    fn a_fuller_pixel_is_darker_and_only_an_empty_one_is_white(
        cells in prop::collection::btree_set((-70i64..70, -70i64..70), 0..600),
        (x, y, width, height) in (-80i64..40, -80i64..40, 1i64..150, 1i64..150),
        scale in 1i64..=16,
        offset in prop::sample::select(vec![BigInt::ZERO, BigInt::from(-12345), BigInt::from(3).pow(200)]),
    ) {
        let along = |cells: i64| ((cells + scale - 1) / scale) as usize;
        let mut counts = vec![vec![0; along(width)]; along(height)];
        for (dx, dy) in cells.iter().map(|cell| (cell.0 - x, cell.1 - y)) {
            if (0..width).contains(&dx) && (0..height).contains(&dy) {
                counts[(dy / scale) as usize][(dx / scale) as usize] += 1;
            }
        }
        let moved = pattern("B3/S23", &Vec::from_iter(cells)).translate(offset.clone(), -&offset).unwrap();
        let region = Rect::new(x + &offset, y - &offset, width as u64, height as u64);
        let pixels = decode_png(&Picture::new().region(region).cells_per_pixel(scale as u64).to_png(&moved).unwrap());

        prop_assert_eq!((pixels.len(), pixels[0].len()), (along(height), along(width)));
        let shades: BTreeSet<_> = counts.concat().into_iter().zip(pixels.concat()).collect();
        prop_assert!(shades.iter().all(|&(count, color)| (count == 0) == (color == WHITE)));
        prop_assert!(shades.iter().zip(shades.iter().skip(1)).all(|(a, b)| a.0 == b.0 || a.1 >= b.1));
        prop_assert!(shades.last().is_some_and(|&(count, color)| count == 0 || color == BLACK));
    }
}

#[test]
fn cells_are_magnified_in_place() {
    let png = Picture::new().pixels_per_cell(2).to_png(&pattern("B3/S23", &GLIDER)).unwrap();
    assert_eq!(sketch(png), ["..OO..", "..OO..", "....OO", "....OO", "OOOOOO", "OOOOOO"]);
}

#[test]
fn fitting_takes_the_largest_whole_scale() {
    let ends = pattern("B3/S23", &[(0, 0), (99, 9)]);
    for (fit, size) in
        [((350, 999), (300, 30)), ((9999, 25), (200, 20)), ((30, 30), (25, 3)), ((9999, 999), (1600, 160))]
    {
        let pixels = decode_png(&Picture::new().fit(fit.0, fit.1).to_png(&ends).unwrap());
        assert_eq!((pixels[0].len(), pixels.len()), size);
    }
}

#[test]
fn lone_cells_show_across_a_thousand_digits() {
    let far = BigInt::from(10).pow(1000);
    let cell = pattern("B3/S23", &[(0, 0)]);
    let region = Rect::new(-&far, -&far, far.magnitude() * 5u32, far.magnitude() * 3u32);
    let picture = Picture::new().region(region).cells_per_pixel(far.magnitude().clone());
    let moved = cell.translate(&far * 5 / 2, -&far / 2).unwrap();
    assert_eq!(sketch(picture.to_png(&moved).unwrap()), ["...O.", ".....", "....."]);
    assert_eq!(sketch(picture.to_png(&cell).unwrap()).concat().matches('O').count(), 1);
}

#[test]
fn an_empty_pattern_is_one_dead_cell() {
    let png = Picture::new().pixels_per_cell(1).margin(1u32).to_png(&pattern("B3/S23", &[])).unwrap();
    assert_eq!(sketch(png), ["..."; 3]);
    assert_eq!(to_text(&pattern("B3/S23", &[]), 0, 0).unwrap(), "");
}

#[test]
fn an_svg_has_a_rectangle_for_each_run() {
    let picture = Picture::new().pixels_per_cell(4).foreground([255, 0, 16]);
    let svg = picture.to_svg(&pattern("B3/S23", &GLIDER)).unwrap();
    assert!(svg.contains(r#"width="12" height="12" viewBox="0 0 3 3""#), "{svg}");
    assert!(svg.contains(r##"<path fill="#ff0010" d="M1 0h1v1h-1zM2 1h1v1h-1zM0 2h3v1h-3z"/>"##), "{svg}");
}

#[test]
fn impossible_pictures_are_refused() {
    let glider = pattern("B3/S23", &GLIDER);
    let refusal = |picture: Picture| picture.to_png(&glider).unwrap_err().to_string();
    let vast = Rect::new(0, 0, BigUint::from(10u32).pow(30), 5u32);
    assert!(refusal(Picture::new().region(vast).pixels_per_cell(1)).contains("1.000e30 by 5 pixels"));
    assert!(refusal(Picture::new().pixels_per_cell(10_000)).contains("30,000 by 30,000 pixels"));
    assert!(refusal(Picture::new().region(Rect::new(0, 0, 0u32, 5u32))).contains("no cells"));
    for picture in [Picture::new().fit(0, 9), Picture::new().pixels_per_cell(0), Picture::new().cells_per_pixel(0u32)] {
        assert!(refusal(picture).contains("cannot be 0"));
    }
}

#[cfg(feature = "animation")]
#[test]
fn a_gif_holds_every_frame_in_one_region() {
    let blinker = pattern("B3/S23", &[(0, 0), (1, 0), (2, 0)]);
    let frames = [blinker.clone(), blinker.advance(1).unwrap()];
    let file = Picture::new().pixels_per_cell(1).to_gif(&frames, 4.0).unwrap();
    let frames: Vec<_> = gif::Decoder::new(&file[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [25, 25]);
    assert_eq!(*frames[0].buffer, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
    assert_eq!(*frames[1].buffer, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
}

#[test]
fn a_bounded_grid_is_shown_whole() {
    let png = Picture::new().pixels_per_cell(1).to_png(&pattern("B3/S23:T5,2", &[(0, 0)])).unwrap();
    assert_eq!(sketch(png), [".....", "..O.."]);
}

#[test]
fn states_have_their_colours_and_letters() {
    let rule: Rule = "B2/S/C256".parse().unwrap();
    let universe = Universe::new(rule.clone()).unwrap();
    let row = |states: &[u8]| universe.pattern_with_states((0i64..).zip(states).map(|(x, &s)| (x, 0, s))).unwrap();
    let pixels = decode_png(&Picture::new().pixels_per_cell(8).to_png(&row(&[1, 100, 255])).unwrap());
    assert_eq!([4, 12, 20].map(|x| Some(pixels[4][x])), [1, 100, 255].map(|state| rule.color(state)));
    let zoomed_out = decode_png(&Picture::new().cells_per_pixel(2u32).to_png(&row(&[255, 255])).unwrap());
    assert_eq!(Some(zoomed_out[0][0]), rule.color(255));

    assert_eq!(to_text(&row(&[1, 0, 24]), 3, 1).unwrap(), "A.X\n");
    assert_eq!(to_text(&row(&[25, 0, 2, 255]), 8, 1).unwrap(), "pA . ByO\n");
    assert_eq!(to_text(&row(&[25, 0, 2, 255]), 7, 1), None);
}

/// The middle of the black pixels in a picture of one cell, which must have some.
fn place_of(rule: &str, cell: (i64, i64), pitch: u32) -> (f64, f64) {
    let picture = Picture::new().region(Rect::new(-7, -6, 15u32, 15u32)).pixels_per_cell(pitch).grid_lines(false);
    let rows = sketch(picture.foreground(BLACK).background(WHITE).to_png(&pattern(rule, &[cell])).unwrap());
    let pixels = rows.iter().enumerate().flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (x, y)));
    let (x, y, count) = pixels.fold((0, 0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y, sum.2 + 1));
    assert!(count > 0, "{cell:?} at {pitch}");
    (x as f64 / f64::from(count), y as f64 / f64::from(count))
}

#[test]
fn a_hexagons_six_neighbours_are_equally_far_from_it() {
    let middle = place_of("B2/S34H", (0, 0), 30);
    let distance = |cell| {
        let (x, y) = place_of("B2/S34H", cell, 30);
        (x - middle.0).hypot(y - middle.1).round()
    };
    assert_eq!([(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)].map(distance), [30.0; 6]);
    assert_eq!([(1, -1), (-1, 1)].map(distance), [52.0; 2]);
}

#[test]
fn no_hexagon_falls_between_the_pixels() {
    for (pitch, y) in (1..=4).flat_map(|pitch| (-6..9).map(move |y| (pitch, y))) {
        for x in [-7, 0, 7] {
            place_of("B2/S34H", (x, y), pitch);
        }
    }
}

#[test]
fn other_grids_fit_their_size_or_stay_square() {
    let ends = pattern("B2/S34H", &[(0, 0), (99, 99)]);
    for side in [30, 100, 400] {
        let layout = Picture::new().fit(side, side).layout(std::slice::from_ref(&ends)).unwrap();
        assert!(layout.width <= side && layout.height <= side && layout.width > side / 2, "{layout:?}");
    }
    let squares = Picture::new().square_cells(true).pixels_per_cell(1).to_png(&pattern("B2/S34H", &GLIDER)).unwrap();
    assert_eq!(sketch(squares), [".O.", "..O", "OOO"]);
}

#[test]
fn bands_leave_no_seam_in_a_large_picture() {
    let cells: Vec<_> = (0..40).map(|i| (7 * i * i, 277 * i)).collect();
    let (region, spread) = (Rect::new(-3, -5, 11_000u32, 11_000u32), pattern("B3/S23", &cells));
    let rows = sketch(Picture::new().region(region).cells_per_pixel(11u32).to_png(&spread).unwrap());
    assert_eq!(rows.concat().matches('O').count(), cells.len());
    assert!(cells.iter().all(|(x, y)| rows[(y + 5) as usize / 11].as_bytes()[(x + 3) as usize / 11] == b'O'));
}

#[test]
fn drawing_obeys_its_budget_and_the_universes_memory() {
    let universe = Universe::builder(Rule::default()).memory_limit(8 << 20).build().unwrap();
    let glider = universe.pattern(GLIDER).unwrap();
    let stop = |picture: Picture| match picture.pixels_per_cell(1).to_png(&glider) {
        Err(hashlife_view::Error::Engine(error)) => error.stop(),
        _ => None,
    };
    assert_eq!(stop(Picture::new().margin(2000u32)), Some(Stop::MemoryLimit));
    assert_eq!(stop(Picture::new().budget(Budget::new().time_limit(std::time::Duration::ZERO))), Some(Stop::TimeLimit));
    assert_eq!(stop(Picture::new().margin(200u32)), None);
}
