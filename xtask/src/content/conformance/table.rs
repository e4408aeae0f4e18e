//! Markdown tables, and the numbers in their cells.

/// One row of a table, by column heading.
pub(super) struct Row<'a> {
    cells: Vec<(&'a str, &'a str)>,
}

impl<'a> Row<'a> {
    pub(super) fn get(&self, heading: &str) -> Option<&'a str> {
        self.cells.iter().find(|(known, _)| known.eq_ignore_ascii_case(heading)).map(|cell| cell.1)
    }
}

/// The rows of every table in a document.
pub(super) fn rows(markdown: &str) -> Vec<Row<'_>> {
    fn cells(line: &str) -> impl Iterator<Item = &str> {
        line[1..].split('|').map(str::trim)
    }
    let lines: Vec<&str> = markdown.trim_start_matches('\u{feff}').lines().map(str::trim).collect();
    let tables = lines.split(|line| !line.starts_with('|')).filter(|table| table.len() > 2);
    let rows = tables.flat_map(|table| {
        table[2..].iter().map(|line| Row { cells: cells(table[0]).zip(cells(line)).collect() })
    });
    rows.collect()
}

/// The words of a text that are numbers, as they are written.
pub(super) fn numerals(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '(', ')', ',', ';', 'x']).filter(|word| word.parse::<f64>().is_ok())
}

pub(super) fn numbers(text: &str) -> Vec<f64> {
    numerals(text).filter_map(|word| word.parse().ok()).collect()
}
