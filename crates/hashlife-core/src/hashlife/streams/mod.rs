//! StreamLife: Hashlife on two trees whose union is the pattern.
//!
//! Plain Hashlife sees every relative position of two opposite glider streams as new. Here, spaceships that fly
//! forward along their axis are filed in a second tree. Where both trees hold nothing but spaceships of one axis, on
//! lanes that cannot touch, each is advanced alone by plain Hashlife. Elsewhere the recursion goes on in pairs of
//! nodes, with memos keyed by the pair, down to a base case that merges the two, steps them and files the cells anew.
//!
//! Only the test for lanes bears on the cells. Any filing is right, because the union stays the same.

mod lanes;
mod pairs;
mod ships;
mod survey;
mod traffic;

pub(super) use pairs::Pairs;
pub(super) use survey::Survey;
pub(crate) use traffic::has_two_way_traffic;
