//! Draws a scenario's timelines as SVG. It has no background and only mid-tones, so it suits light and dark pages.

use crate::engine::EngineKind;
use crate::timeline::{Adaptation, Timeline};

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 300.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = 616.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 268.0;
const LABEL_HEIGHT: f64 = 14.0;
const GREY: &str = "#768390";

fn color(engine: EngineKind) -> &'static str {
    match engine {
        EngineKind::Tack => "#2f81f7",
        EngineKind::TackNoRespecialize => "#a371f7",
        EngineKind::TackNoJit => GREY,
        EngineKind::Node => "#2a9d56",
        EngineKind::Bun => "#d9730d",
        EngineKind::Qjs => "#db61a2",
        EngineKind::Boa => "#a88a12",
    }
}

struct Axes {
    end_ms: f64,
    rate_step: f64,
    rate_steps: u32,
}

impl Axes {
    fn new(adaptation: &Adaptation) -> Self {
        let timelines = adaptation.timelines.values();
        let rates = timelines.clone().flat_map(|timeline| &timeline.windows).map(|window| window.rate);
        let peak = rates.chain(adaptation.tack_clean_rate).fold(1.0, f64::max);
        let rate_step = round_step(peak / 5.0);
        let end_ms = timelines.map(Timeline::end).fold(1.0, f64::max);
        Self { end_ms, rate_step, rate_steps: (peak / rate_step).ceil() as u32 }
    }

    fn x(&self, time_ms: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * time_ms / self.end_ms
    }

    fn y(&self, rate: f64) -> f64 {
        BOTTOM - (BOTTOM - TOP) * rate / (self.rate_step * f64::from(self.rate_steps))
    }

    fn draw(&self) -> String {
        let mut svg = String::new();
        for rate in (0..=self.rate_steps).map(|step| f64::from(step) * self.rate_step) {
            svg += &rule(&format!("M{LEFT} {:.1}H{RIGHT}", self.y(rate)), GREY, r#"opacity=".25""#);
            svg += &text(LEFT - 8.0, self.y(rate) + 4.0, r#"text-anchor="end""#, &abbreviate(rate));
        }
        let time_step = round_step(self.end_ms / 8.0);
        for time in (0..=(self.end_ms / time_step) as u32).map(|step| f64::from(step) * time_step) {
            svg += &text(self.x(time), BOTTOM + 20.0, r#"text-anchor="middle""#, &format!("{} s", time / 1000.0));
        }
        svg
    }

    fn draw_changes(&self, changes: &[f64]) -> String {
        let Some(&last) = changes.last() else { return String::new() };
        let path: String = changes.iter().map(|&time| format!("M{:.1} {TOP}V{BOTTOM}", self.x(time))).collect();
        rule(&path, GREY, r#"opacity=".6" stroke-dasharray="2 3""#)
            + &text(self.x(last), TOP - 6.0, r#"text-anchor="middle""#, "last change")
    }
}

struct Label {
    y: f64,
    color: &'static str,
    name: String,
}

pub fn render(adaptation: &Adaptation) -> String {
    let axes = Axes::new(adaptation);
    let title = format!("{}: steps a second", adaptation.scenario);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" \
         viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" \
         font-size=\"12\" fill=\"{GREY}\">\n<title>{}</title>\n",
        escape(&title)
    );
    svg += &text(LEFT, 20.0, r#"font-size="14" font-weight="bold""#, &title);
    svg += &axes.draw();
    svg.extend(adaptation.timelines.values().next().map(|timeline| axes.draw_changes(&timeline.changes)));

    let mut labels = Vec::new();
    if let Some(rate) = adaptation.tack_clean_rate {
        let (y, color) = (axes.y(rate), color(EngineKind::Tack));
        svg += &rule(&format!("M{LEFT} {y:.1}H{RIGHT}"), color, r#"stroke-dasharray="6 4""#);
        labels.push(Label { y, color, name: "tack, clean (dashed)".into() });
    }
    // Tack comes last, so that it lies on top.
    for (&engine, timeline) in adaptation.timelines.iter().rev() {
        let Some(last) = timeline.windows.last() else { continue };
        let points = timeline.windows.iter().map(|at| format!("{:.1} {:.1}", axes.x(at.middle()), axes.y(at.rate)));
        let width = if engine == EngineKind::Tack { 2.2 } else { 1.4 };
        let style = format!(r#"stroke-width="{width}" stroke-linejoin="round""#);
        svg += &rule(&format!("M{}", points.collect::<Vec<_>>().join(" ")), color(engine), &style);
        labels.push(Label { y: axes.y(last.rate), color: color(engine), name: engine.to_string() });
    }
    separate(&mut labels);
    for Label { y, color, name } in labels {
        svg += &text(RIGHT + 8.0, y + 4.0, &format!(r#"fill="{color}""#), &name);
    }
    svg + "</svg>\n"
}

/// Moves labels down until none overlap, then back up as far as they overshot the axis.
fn separate(labels: &mut [Label]) {
    labels.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut highest = TOP;
    for label in labels.iter_mut() {
        label.y = label.y.max(highest);
        highest = label.y + LABEL_HEIGHT;
    }
    let mut lowest = BOTTOM;
    for label in labels.iter_mut().rev() {
        label.y = label.y.min(lowest);
        lowest = label.y - LABEL_HEIGHT;
    }
}

/// The smallest of 1, 2, 5, 10, 20 and so on that is not below `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn abbreviate(rate: f64) -> String {
    match rate {
        1e6.. => format!("{}M", rate / 1e6),
        1e3.. => format!("{}k", rate / 1e3),
        _ => rate.to_string(),
    }
}

fn rule(path: &str, color: &str, attributes: &str) -> String {
    format!("<path d=\"{path}\" fill=\"none\" stroke=\"{color}\" {attributes}/>\n")
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escape(content))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timeline::tests::timeline;

    #[test]
    fn a_plot_labels_each_engine_and_escapes_its_title() {
        let timelines = [EngineKind::Tack, EngineKind::Node].map(|engine| (engine, timeline(&[25.0], &[5.0, 9.0])));
        let svg = render(&Adaptation {
            scenario: "<a&b>".into(),
            tack_clean_rate: Some(10.0),
            recovery_ms: None,
            compiles: None,
            timelines: timelines.into(),
        });
        for expected in ["<title>&lt;a&amp;b&gt;:", ">tack</text>", ">node</text>", ">last change</text>"] {
            assert!(svg.contains(expected), "{expected} is not in {svg}");
        }
        assert!(!svg.contains("<a&b>"));
    }

    #[test]
    fn crowded_labels_stay_apart_and_above_the_axis() {
        let mut labels = [BOTTOM - 1.0, BOTTOM, 100.0].map(|y| Label { y, color: GREY, name: String::new() });
        separate(&mut labels);
        assert_eq!(labels.map(|label| label.y), [100.0, BOTTOM - LABEL_HEIGHT, BOTTOM]);
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!([0.2, 130.0, 500.0, 7e4].map(round_step), [1.0, 200.0, 500.0, 1e5]);
        assert_eq!([0.0, 2500.0, 1e6].map(abbreviate), ["0", "2.5k", "1M"]);
    }
}
