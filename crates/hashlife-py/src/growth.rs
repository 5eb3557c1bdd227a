//! Growth and its chart. What is found crosses as the command's JSON, and `hashlife._growth` gives it types.

use std::num::NonZeroU16;

use hashlife_analysis::{Growth, Sample, Schedule};
use hashlife_core::{BigUint, Stop};
use hashlife_view::{Axes, Chart, Quantity};
use pyo3::prelude::*;

use crate::analysis::ControlArgs;
use crate::blocking::blocking;
use crate::device::gpu;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::values::{Int, Region, named};

#[derive(FromPyObject)]
pub enum When {
    /// The first and last generation, and the step unless the schedule is logarithmic.
    Range {
        start: Int,
        to: Int,
        step: Option<Int>,
    },
    At(Vec<Int>),
}

impl When {
    fn schedule(self) -> Result<Schedule> {
        let generation = |number: Int| number.count("a generation");
        Ok(match self {
            Self::Range { start, to, step: None } => Schedule::logarithmic(generation(start)?, generation(to)?)?,
            Self::Range { start, to, step: Some(step) } => {
                Schedule::linear(generation(start)?, generation(to)?, step.count("a step")?)?
            }
            Self::At(list) => Schedule::at(list.into_iter().map(generation).collect::<Result<Vec<_>>>()?),
        })
    }
}

type Row = (Int, Int, Option<Region>, Vec<BigUint>);

/// A formula with its values.
type Curve = (String, Vec<(BigUint, BigUint)>);

/// The samples, the JSON of what they follow, and its curve.
#[pyfunction]
pub fn growth(
    py: Python<'_>,
    pattern: &Pattern,
    generation: Int,
    when: When,
    rect: Option<Region>,
    search: (bool, NonZeroU16, String),
    limits: ControlArgs,
) -> Result<(Vec<Row>, String, Option<Curve>)> {
    let (law, effort, device) = search;
    let device = gpu(py, &device)?.device();
    blocking(py, |signals| {
        let growth = Growth::new(&pattern.value).generation(generation.count("a generation")?);
        let growth = rect.into_iter().fold(growth, |growth, rect| growth.region(rect.0));
        let growth = growth.device(device).effort(effort.get().into()).control(limits.control(signals)?);
        let mut series = growth.samples(when.schedule()?);
        let samples = series.by_ref().collect::<hashlife_analysis::Result<Vec<_>>>()?;
        let finding = if law && series.stop() == Stop::Done { growth.law(&samples) } else { growth.estimate(&samples) };
        let finding = finding?.after(series.stop());
        let curve = finding.curve(&samples);
        let mut report = serde_json::to_value(&finding)?;
        report["summary"] = serde_json::to_value(finding.summary(""))?;
        let row = |Sample { generation, population, bounds, states, .. }| {
            (generation.into(), population.into(), bounds.map(Region), states)
        };
        Ok((samples.into_iter().map(row).collect(), report.to_string(), curve))
    })
}

/// A generation, its population and its bounds.
type Measure = (Int, BigUint, Option<Region>);

/// How a chart looks.
#[derive(FromPyObject)]
pub struct Look {
    quantity: String,
    axes: Option<String>,
    is_evenly_spaced: bool,
    title: String,
    x_label: Option<String>,
    y_label: Option<String>,
    size: Option<(u32, u32)>,
}

/// The SVG or PNG file of a chart of some series, each with its label and its curve.
#[pyfunction]
pub fn chart(
    py: Python<'_>,
    series: Vec<(String, Vec<Measure>, Option<Curve>)>,
    look: Look,
    is_svg: bool,
) -> Result<Vec<u8>> {
    let quantity = named(&Quantity::NAMED, &look.quantity)?;
    let axes = look.axes.map_or(Ok(quantity.axes(look.is_evenly_spaced)), |name| named(&Axes::NAMED, &name))?;
    let mut chart = Chart::of(quantity).axes(axes).title(look.title);
    chart = look.x_label.iter().fold(chart, Chart::x_label);
    chart = look.y_label.iter().fold(chart, Chart::y_label);
    chart = look.size.iter().fold(chart, |chart, size| chart.size(size.0, size.1));
    py.detach(|| {
        for (label, samples, curve) in series {
            let point = |(t, cells, bounds): Measure| (t.0, quantity.of(&cells, bounds.map(|rect| rect.0).as_ref()));
            chart = chart.series(label, samples.into_iter().map(point));
            if let Some((formula, points)) = curve.filter(|_| quantity.counts_cells()) {
                chart = chart.fitted(formula, points);
            }
        }
        Ok(if is_svg { chart.to_svg()?.into_bytes() } else { chart.to_png()? })
    })
}

/// A pattern's name for a chart.
#[pyfunction]
pub fn short_name(path: std::path::PathBuf) -> String {
    hashlife_view::short_name(&path)
}
