//! Checks an OBJ file, where line numbers are still known, and restates it in the plain form that
//! tobj reads correctly: every vertex first, then runs of faces that are all alike.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::text::{Statement, number, quote, statements};
use crate::Error;
use crate::mesh::normals::Smoothing;

/// What the three numbers of a face's corner count.
const ATTRIBUTES: [&str; 3] = ["position", "texture coordinate", "normal"];

/// Statements of the format that say nothing about a mesh's looks.
const IGNORED: [&str; 10] = [
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "maplib",
    "mg",
    "shadow_obj",
    "trace_obj",
    "usemap",
    "vp",
];

const MAX_SKIPPED_KINDS: usize = 10;

/// What the faces of a run share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Run {
    /// An index into [`Scan::objects`].
    pub(super) object: usize,
    /// An index into [`Scan::materials`].
    pub(super) material: usize,
    pub(super) smoothing: Smoothing,
    pub(super) has_uvs: bool,
    pub(super) has_normals: bool,
}

/// Distinct names in file order, each with the line that first gives it. The first is empty.
pub(super) struct Names {
    pub(super) list: Vec<(String, usize)>,
    places: HashMap<String, usize>,
}

impl Names {
    fn new() -> Self {
        Self { list: vec![(String::new(), 0)], places: HashMap::from([(String::new(), 0)]) }
    }

    fn add(&mut self, statement: &Statement<'_>) -> usize {
        *self.places.entry(statement.rest().to_owned()).or_insert_with_key(|name| {
            self.list.push((name.clone(), statement.line));
            self.list.len() - 1
        })
    }
}

/// A checked OBJ file.
pub(super) struct Scan {
    /// The file for tobj, with one group for each of `runs`.
    pub(super) text: String,
    pub(super) runs: Vec<Run>,
    pub(super) objects: Names,
    pub(super) materials: Names,
    pub(super) libraries: Names,
    /// The value of a full vertex colour, if any vertex has one.
    pub(super) full_color: Option<f32>,
}

pub(super) fn scan(file: &str, text: &str, warnings: &mut Vec<Error>) -> Result<Scan, Error> {
    let mut scanner = Scanner {
        scan: Scan {
            text: String::with_capacity(text.len()),
            runs: Vec::new(),
            objects: Names::new(),
            materials: Names::new(),
            libraries: Names::new(),
            full_color: None,
        },
        totals: [0; 3],
        counts: [0; 3],
        run: Run {
            object: 0,
            material: 0,
            smoothing: Smoothing::Crease,
            has_uvs: false,
            has_normals: false,
        },
        run_places: HashMap::new(),
        faces: Vec::new(),
        corners: Vec::new(),
        skipped: BTreeSet::new(),
    };
    // A face may come before its vertices, and tobj needs colours on all vertices or none.
    for statement in statements(text) {
        let Some(attribute) = attribute(&statement.keyword()) else { continue };
        scanner.totals[attribute] += 1;
        if attribute == 0 && statement.words().nth(5).is_some() {
            let channels = statement.words().skip(3).take(3).filter_map(|word| number(word).ok());
            let full = if channels.fold(0.0, f32::max) > 1.5 { 255.0 } else { 1.0 };
            scanner.scan.full_color = Some(scanner.scan.full_color.unwrap_or(full).max(full));
        }
    }
    for statement in statements(text) {
        let place = |cause| Error::new(file, cause).at_line(statement.line);
        warnings.extend(scanner.statement(&statement).map_err(place)?.map(place));
    }
    if scanner.faces.is_empty() {
        return Err(Error::new(file, "the file has no faces; export it as a mesh of polygons"));
    }
    for faces in scanner.faces {
        scanner.scan.text.extend(["g\n", &faces]);
    }
    Ok(scanner.scan)
}

fn attribute(keyword: &str) -> Option<usize> {
    ["v", "vt", "vn"].iter().position(|&known| known == keyword)
}

struct Scanner {
    scan: Scan,
    /// How many of each attribute the file has, and how many have been read.
    totals: [i64; 3],
    counts: [i64; 3],
    run: Run,
    run_places: HashMap<Run, usize>,
    /// The text of each run.
    faces: Vec<String>,
    /// The face being read. Indices count from 1, and 0 is absent.
    corners: Vec<[i64; 3]>,
    skipped: BTreeSet<String>,
}

impl Scanner {
    /// Gives a warning, or the cause of an error.
    fn statement(&mut self, statement: &Statement<'_>) -> Result<Option<String>, String> {
        let keyword = statement.keyword();
        if let Some(attribute) = attribute(&keyword) {
            self.counts[attribute] += 1;
        }
        match &*keyword {
            "v" => self.position(statement)?,
            "vt" => self.uv(statement)?,
            "vn" => self.normal(statement)?,
            "f" | "fo" => self.face(statement)?,
            "o" => self.run.object = self.scan.objects.add(statement),
            "usemtl" => self.run.material = self.scan.materials.add(statement),
            "mtllib" => drop(self.scan.libraries.add(statement)),
            "s" => {
                self.run.smoothing = match statement.words().next().unwrap_or("off") {
                    word if word == "0" || word.eq_ignore_ascii_case("off") => Smoothing::Flat,
                    word => Smoothing::Group(word.parse().unwrap_or(1)),
                };
            }
            keyword if keyword == "g" || IGNORED.contains(&keyword) => {}
            keyword => return Ok(self.skip(keyword)),
        }
        Ok(None)
    }

    fn skip(&mut self, keyword: &str) -> Option<String> {
        if self.skipped.len() >= MAX_SKIPPED_KINDS || !self.skipped.insert(keyword.to_owned()) {
            return None;
        }
        Some(match keyword {
            "l" => "lines are not imported".to_owned(),
            "p" => "points are not imported".to_owned(),
            "cstype" | "curv" | "curv2" | "deg" | "end" | "hole" | "parm" | "surf" | "trim" => {
                format!("free-form geometry ({keyword}) is not imported; export it as polygons")
            }
            _ => format!("{} is not an OBJ statement; such lines are skipped", quote(keyword)),
        })
    }

    fn position(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        let count = statement.words().try_fold(0, |count, word| number(word).map(|_| count + 1))?;
        let kept = match count {
            // A fourth number weights a control point of a curve, and a seventh is alpha.
            3 | 4 => 3,
            6 | 7 => 6,
            _ => return Err(format!("a position has 3 numbers, or 6 with a colour, not {count}")),
        };
        let white = match self.scan.full_color {
            Some(1.0) => Some("1"),
            Some(_) => Some("255"),
            None => None,
        };
        let width = if white.is_some() { 6 } else { 3 };
        self.emit("v", statement.words().take(kept).chain(white.into_iter().cycle()).take(width));
        Ok(())
    }

    fn uv(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        if statement.words().take(2).try_fold(0, |count, word| number(word).map(|_| count + 1))?
            == 0
        {
            return Err("a texture coordinate has 1 to 3 numbers, not 0".to_owned());
        }
        self.emit("vt", statement.words().chain(["0"]).take(2));
        Ok(())
    }

    fn normal(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        let count = statement.words().count();
        if count < 3 {
            return Err(format!("a normal has 3 numbers, not {count}"));
        }
        // Exporters write these for degenerate faces. A zero normal is computed afresh.
        let is_nan = |word: &str| word.contains(".#") || word.to_ascii_lowercase().contains("nan");
        match statement.words().take(3).find_map(|word| Some((word, number(word).err()?))) {
            None => self.emit("vn", statement.words().take(3)),
            Some((word, _)) if is_nan(word) => self.emit("vn", ["0"; 3].into_iter()),
            Some((_, cause)) => return Err(cause),
        }
        Ok(())
    }

    fn emit<'a>(&mut self, keyword: &str, words: impl Iterator<Item = &'a str>) {
        self.scan.text.push_str(keyword);
        words.for_each(|word| self.scan.text.extend([" ", word]));
        self.scan.text.push('\n');
    }

    fn face(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        self.corners.clear();
        for word in statement.words() {
            let corner = self.corner(word)?;
            self.corners.push(corner);
        }
        if self.corners.len() < 3 {
            return Err(format!("a face has at least 3 corners, not {}", self.corners.len()));
        }
        self.run.has_uvs = self.corners.iter().all(|corner| corner[1] != 0);
        self.run.has_normals = self.corners.iter().all(|corner| corner[2] != 0);
        let place = *self.run_places.entry(self.run).or_insert_with(|| {
            self.scan.runs.push(self.run);
            self.faces.push(String::new());
            self.faces.len() - 1
        });
        let text = &mut self.faces[place];
        text.push('f');
        for [position, uv, normal] in &self.corners {
            match (self.run.has_uvs, self.run.has_normals) {
                (false, false) => write!(text, " {position}"),
                (true, false) => write!(text, " {position}/{uv}"),
                (false, true) => write!(text, " {position}//{normal}"),
                (true, true) => write!(text, " {position}/{uv}/{normal}"),
            }
            .expect("writing to a string cannot fail");
        }
        text.push('\n');
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<[i64; 3], String> {
        let malformed =
            || format!("{} is not a face's corner; write 1, 1/2, 1//3 or 1/2/3", quote(word));
        let mut corner = [0; 3];
        for (attribute, digits) in word.split('/').enumerate() {
            if digits.is_empty() && attribute > 0 {
                continue;
            }
            let name = ATTRIBUTES.get(attribute).ok_or_else(malformed)?;
            let index: i64 = digits.parse().map_err(|_| malformed())?;
            let (count, total) = (self.counts[attribute], self.totals[attribute]);
            corner[attribute] = match index {
                // Some exporters number attributes that they do not write, or write 0 for none.
                _ if attribute > 0 && (total == 0 || index == 0) => 0,
                0 => return Err("the face names position 0, but numbering starts at 1".to_owned()),
                1.. if index <= total => index,
                1.. => {
                    return Err(format!("the face names {name} {index}, but the file has {total}"));
                }
                _ if count + index >= 0 => count + index + 1,
                _ => {
                    return Err(format!(
                        "the face names {name} {index}, but {count} come before it"
                    ));
                }
            };
        }
        Ok(corner)
    }
}
