use std::process::{ExitCode, exit};

use serde_json::Value;

use crate::Row;

const USAGE: &str = "usage: [--json] [PART_OF_A_CASE_NAME]...";

/// One run of a suite: which cases were asked for, and their rows.
#[derive(Debug, Default)]
pub struct Suite {
    json: bool,
    filters: Vec<String>,
    rows: Vec<Row>,
}

impl Suite {
    /// Reads `--json` and case-name filters from the command line. Exits with 2 on any other flag.
    pub fn from_args() -> Self {
        let mut suite = Self::default();
        for argument in std::env::args().skip(1) {
            match argument.as_str() {
                "--json" => suite.json = true,
                "--help" | "-h" => {
                    println!("{USAGE}");
                    exit(0);
                }
                flag if flag.starts_with('-') => {
                    eprintln!("unknown flag {flag}\n{USAGE}");
                    exit(2);
                }
                _ => suite.filters.push(argument),
            }
        }
        suite
    }

    /// Whether to run a case: there is no filter, or its name contains one.
    pub fn wants(&self, case: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| case.contains(filter))
    }

    /// Adds a row. The table shows it at once; JSON is printed by [`finish`](Self::finish).
    pub fn report(&mut self, row: Row) {
        if !self.json {
            if self.rows.is_empty() {
                println!("{}", Row::heading());
            }
            println!("{}", row.to_line());
        }
        self.rows.push(row);
    }

    /// The rows so far.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Ends the report: 0 if every bar is met, 1 if one is missed, 2 if no case ran.
    pub fn finish(self) -> ExitCode {
        if self.json {
            println!("{:#}", self.rows.iter().map(Row::to_json).collect::<Value>());
        }
        if self.rows.is_empty() {
            eprintln!("no case matches {:?}", self.filters);
            return ExitCode::from(2);
        }
        let missed: Vec<&str> =
            self.rows.iter().filter(|row| !row.passes()).map(|row| row.case.as_str()).collect();
        if missed.is_empty() {
            return ExitCode::SUCCESS;
        }
        eprintln!("over the bar: {}", missed.join("; "));
        ExitCode::FAILURE
    }
}
