//! What the title of a column means.
//!
//! Trackers write `x` in many ways: `X`, `x (m)`, `x/cm`, `POSITION_X`, `X center`.

/// Words that may stand beside the name of a column without changing what it holds.
const FILLERS: &str = "position pos center centre centroid coord coordinate location";
const LENGTH_UNITS: &str = "m cm mm um µm μm km px pixel pixels s sec ms";
const DEGREE_UNITS: &str = "° deg degree degrees";
const RADIAN_UNITS: &str = "rad radian radians";

/// Whether a word is in a list of words that has spaces between them. Letter case does not count.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '°';
    text.split(move |letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

fn is_unit(word: &str) -> bool {
    [LENGTH_UNITS, DEGREE_UNITS, RADIAN_UNITS].iter().any(|units| is_among(word, units))
}

/// A title without the unit or the remark that it has in brackets.
pub fn before_brackets(title: &str) -> &str {
    title.split(['(', '[']).next().unwrap_or(title).trim()
}

/// Whether a title is `name`, with nothing more than a unit and fillers.
pub fn means(title: &str, name: &str) -> bool {
    let is_telling = |word: &&str| !is_among(word, FILLERS) && !is_unit(word);
    let mut telling = words(before_brackets(title)).filter(is_telling);
    telling.next().is_some_and(|word| word.eq_ignore_ascii_case(name)) && telling.next().is_none()
}

/// A title's words run together, so that `TRACK_ID` and `Track ID` differ only in letter case.
pub fn run_together(title: &str) -> String {
    words(before_brackets(title)).collect()
}

/// Whether a cell below a title gives its unit, as `m` and `(micron)` do, or a dash for none.
pub fn is_unit_cell(cell: &str) -> bool {
    let is_bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    cell == "-" || is_unit(cell) || (is_bracketed && cell.contains(char::is_alphabetic))
}

pub fn says_degrees(title: &str) -> bool {
    words(title).any(|word| is_among(word, DEGREE_UNITS))
}

pub fn says_radians(title: &str) -> bool {
    words(title).any(|word| is_among(word, RADIAN_UNITS))
}
