//! Lays a report out as text.

use crate::engine::EngineKind;
use crate::report::{GroupReport, Report, Row};
use crate::timeline::Adaptation;

pub fn render(report: &Report) -> String {
    let engines: Vec<EngineKind> = report.engines.iter().map(|engine| engine.kind).collect();
    let versions: Vec<_> = report.engines.iter().map(|engine| format!("{} {}", engine.kind, engine.version)).collect();
    let mut text = format!("Engines: {}\nRounds: {} (medians shown)\n", versions.join(", "), report.rounds);
    // The ratio columns compare the first form of Tack with every other engine.
    let ratios: Vec<_> = match engines.split_first() {
        Some((&tack, others)) if tack.is_tack() => others.iter().map(|&other| (tack, other)).collect(),
        _ => Vec::new(),
    };
    if !ratios.is_empty() {
        text += "A ratio above 1 means that Tack is faster.\n";
    }
    for group in &report.groups {
        let title = group.name.title();
        text += &table(format!("{title} ({})", group.unit), group, &engines, &ratios, Row::value);
        if group.programs.iter().any(|row| !row.over_clean.is_empty()) {
            let over_clean = |row: &Row, engine| row.over_clean.get(&engine).copied();
            text += &table(format!("{title} (over clean)"), group, &engines, &[], over_clean);
        }
        let peak_rss = |row: &Row, engine| Some(row.figures.get(&engine)?.peak_rss_mib);
        text += &table(format!("{title} (peak RSS, MiB)"), group, &engines, &[], peak_rss);
    }
    if !report.adaptations.is_empty() {
        text += &adaptation_table(&report.adaptations);
    }
    let notes: String = report.programs().flat_map(notes).collect();
    if notes.is_empty() { text } else { format!("{text}\n{notes}") }
}

fn notes(row: &Row) -> impl Iterator<Item = String> {
    let failures = row.failures.iter().map(|(engine, failure)| format!("{} on {engine}: {failure}\n", row.name));
    let is_unconfirmed = row.result.is_some() && row.figures.len() == 1;
    failures.chain(is_unconfirmed.then(|| format!("{}: no second engine confirmed the result\n", row.name)))
}

fn table(
    title: String,
    group: &GroupReport,
    engines: &[EngineKind],
    ratios: &[(EngineKind, EngineKind)],
    quantity: fn(&Row, EngineKind) -> Option<f64>,
) -> String {
    let mut header = vec![title];
    header.extend(engines.iter().map(EngineKind::to_string));
    header.extend(ratios.iter().map(|(tack, other)| format!("{tack}/{other}")));
    let has_best_peer = !ratios.is_empty() && group.programs.iter().any(|row| row.over_best_peer.is_some());
    header.extend(has_best_peer.then(|| "tack/best".into()));
    let mut lines = vec![header];
    for row in group.programs.iter().chain([&group.geomean]) {
        let mut cells = vec![row.name.clone()];
        cells.extend(engines.iter().map(|engine| match row.failures.get(engine) {
            Some(failure) => failure.label().into(),
            None => cell(quantity(row, *engine)),
        }));
        let speedup = |(tack, other): &(EngineKind, EngineKind)| row.speedups.get(tack)?.get(other).copied();
        cells.extend(ratios.iter().map(speedup).map(cell));
        cells.extend(has_best_peer.then(|| cell(row.over_best_peer)));
        lines.push(cells);
    }
    align(&lines)
}

fn adaptation_table(adaptations: &[Adaptation]) -> String {
    let header = ["Adaptation of Tack", "ms to 90% of clean", "compiles, first second", "compiles, last second"];
    let mut lines = vec![Vec::from(header.map(String::from))];
    for Adaptation { scenario, tack_clean_rate, recovery_ms, compiles, timelines } in adaptations {
        let was_measured = tack_clean_rate.is_some() && timelines.contains_key(&EngineKind::Tack);
        let recovery = if was_measured && recovery_ms.is_none() { "never".into() } else { cell(*recovery_ms) };
        let counts =
            compiles.map(|compiles| [compiles.first_second, compiles.last_second].map(|count| count.to_string()));
        let [first, last] = counts.unwrap_or_else(|| [None; 2].map(cell));
        lines.push(vec![scenario.clone(), recovery, first, last]);
    }
    align(&lines)
}

fn align(lines: &[Vec<String>]) -> String {
    let mut text = String::from("\n");
    for cells in lines {
        for (column, cell) in cells.iter().enumerate() {
            let width = lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
            text += &if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") };
        }
        text.push('\n');
    }
    text
}

fn cell(value: Option<f64>) -> String {
    value.map_or_else(|| "-".into(), figure)
}

/// Formats a positive number with at least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Group;
    use crate::report::tests::report;
    use EngineKind::{Node, Tack};

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!([45_512.3, 45.51, 4.0, 0.04551].map(figure), ["45512", "45.5", "4.00", "0.0455"]);
    }

    #[test]
    fn a_wrong_run_is_shown_and_explained() {
        let programs: [&[_]; 2] = [&[(Tack, 100.0, 1), (Node, 200.0, 1)], &[(Tack, 5.0, 2), (Node, 800.0, 3)]];
        let text = render(&report(Group::Libraries, &programs));
        let expected = "
Libraries (ms)   tack  node  tack/node
job0              100   200       2.00
job1            WRONG   800          -
geomean             -   400          -
";
        assert!(text.contains(expected), "{text}");
        assert!(text.contains("job1 on tack: WRONG (printed 2, expected 3)"), "{text}");
    }
}
