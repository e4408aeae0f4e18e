use serde_json::{Value, json};

/// One line of a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// What was measured.
    pub case: String,
    /// Our cost.
    pub ours: f64,
    /// The baseline's cost.
    pub baseline: f64,
    /// The unit of both costs.
    pub unit: String,
    /// Our cost over the baseline's: lower is better.
    pub ratio: f64,
    /// The lower and upper quartile of the ratio, where it comes from pairs.
    pub spread: Option<(f64, f64)>,
    /// The highest ratio that passes. A row without one only informs.
    pub must: Option<f64>,
    /// A remark, such as which peer is the baseline.
    pub note: String,
}

impl Row {
    /// A row from two plain figures, such as sizes or means of other rows.
    pub fn new(case: &str, ours: f64, baseline: f64, unit: &str) -> Self {
        Self {
            case: case.to_owned(),
            ours,
            baseline,
            unit: unit.to_owned(),
            ratio: ours / baseline,
            spread: None,
            must: None,
            note: String::new(),
        }
    }

    /// Sets the highest ratio that passes.
    #[must_use]
    pub fn with_must(mut self, must: f64) -> Self {
        self.must = Some(must);
        self
    }

    /// Sets the remark.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.note = note.into();
        self
    }

    /// Whether the ratio is within its bar. One that is not a number never is.
    pub fn passes(&self) -> bool {
        self.must.is_none_or(|must| self.ratio <= must)
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({
            "case": self.case,
            "ours": self.ours,
            "baseline": self.baseline,
            "unit": self.unit,
            "ratio": self.ratio,
            "must": self.must,
            "spread": self.spread,
            "note": self.note,
        })
    }

    pub(crate) fn heading() -> String {
        columns(["case", "ours", "baseline", "unit", "ratio", "quartiles", "must", "", ""])
    }

    pub(crate) fn to_line(&self) -> String {
        let spread = self.spread.map(|(low, high)| format!("{low:.2}-{high:.2}"));
        let verdict = self.must.map(|_| if self.passes() { "ok" } else { "MISSED" });
        columns([
            &self.case,
            &figure(self.ours),
            &figure(self.baseline),
            &self.unit,
            &figure(self.ratio),
            &spread.unwrap_or_default(),
            &self.must.map(|must| format!("{must:.2}")).unwrap_or_default(),
            verdict.unwrap_or_default(),
            &self.note,
        ])
    }
}

fn columns([case, ours, baseline, unit, ratio, spread, must, verdict, note]: [&str; 9]) -> String {
    let line = format!(
        "{case:<34} {ours:>9} {baseline:>9} {unit:<10} {ratio:>7} {spread:>11} {must:>6} \
         {verdict:<6} {note}"
    );
    line.trim_end().to_owned()
}

/// About three significant digits.
fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0, 0.01].iter().take_while(|&&step| value.abs() < step).count();
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_fails_only_when_it_has_a_bar_and_is_not_within_it() {
        let row = |ours| Row::new("case", ours, 2.0, "ms");
        assert!(row(9.0).passes());
        assert!(row(2.0).with_must(1.0).passes());
        assert!(!row(2.1).with_must(1.0).passes());
        assert!(!row(f64::NAN).with_must(1.0).passes());
    }
}
