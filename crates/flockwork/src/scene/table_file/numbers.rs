//! Reads numbers as spreadsheets write them: with a decimal point or a decimal comma, and with or
//! without marks between the thousands.
//!
//! `1,234` may be a little over one or over a thousand. The table's other numbers say which.

/// The marks that may stand between thousands. The spaces are a plain, a no-break and a narrow one.
const GROUPING_MARKS: [char; 7] = ['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'];
const DIGITS_IN_GROUP: usize = 3;

/// A number, with the way that it was written.
#[derive(Clone, Copy)]
pub struct WrittenNumber {
    /// In a doubtful number, the mark has been taken for a decimal one.
    pub value: f64,
    decimal_mark: Option<char>,
    grouping_mark: Option<char>,
    /// Whether its one mark could as well stand between thousands.
    pub is_doubtful: bool,
}

impl WrittenNumber {
    pub fn read(cell: &str) -> Option<Self> {
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let sign = if cell.starts_with(['-', '−']) { "-" } else { "" };
        let (mantissa, exponent) =
            unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));

        // The last point or comma is the decimal mark, unless there are more of its kind.
        let last_mark = mantissa.chars().rfind(|letter| matches!(letter, '.' | ','));
        let decimal_mark = last_mark.filter(|&mark| mantissa.matches(mark).count() == 1);
        let (whole, fraction) =
            decimal_mark.and_then(|mark| mantissa.split_once(mark)).unwrap_or((mantissa, ""));
        let grouping_mark = whole.chars().find(|letter| !letter.is_ascii_digit());
        if !is_digits(fraction) || grouping_mark.is_some_and(|mark| !is_grouped(whole, mark)) {
            return None;
        }

        let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
        let value = [sign, &digits, ".", fraction, exponent].concat().parse().ok()?;
        let is_doubtful =
            is_first_group(whole) && fraction.len() == DIGITS_IN_GROUP && exponent.is_empty();
        Some(Self { value, decimal_mark, grouping_mark, is_doubtful })
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_first_group(text: &str) -> bool {
    (1..=DIGITS_IN_GROUP).contains(&text.len()) && is_digits(text) && !text.starts_with('0')
}

fn is_grouped(whole: &str, mark: char) -> bool {
    let mut groups = whole.split(mark);
    GROUPING_MARKS.contains(&mark)
        && groups.next().is_some_and(is_first_group)
        && groups.all(|group| group.len() == DIGITS_IN_GROUP && is_digits(group))
}

/// What a table's numbers that leave no doubt have used one mark for.
#[derive(Clone, Copy, Default)]
struct MarkUse {
    is_decimal: bool,
    is_grouping: bool,
}

/// How a table writes its numbers.
#[derive(Default)]
pub struct NumberStyle {
    point: MarkUse,
    comma: MarkUse,
}

/// What a number comes to in its table.
pub enum Meaning {
    Certain(f64),
    /// Nothing in the table speaks against it, but its delimiter is that of another style.
    Likely(f64),
    Ambiguous,
}

impl NumberStyle {
    pub fn learn_from(&mut self, number: WrittenNumber) {
        if number.is_doubtful {
            return;
        }
        for (mark, usage) in [('.', &mut self.point), (',', &mut self.comma)] {
            usage.is_decimal |= number.decimal_mark == Some(mark);
            usage.is_grouping |= number.grouping_mark == Some(mark);
        }
    }

    pub fn meaning_of(&self, number: WrittenNumber, delimiter: u8) -> Meaning {
        let WrittenNumber { value, .. } = number;
        if !number.is_doubtful {
            return Meaning::Certain(value);
        }
        let has_point = number.decimal_mark == Some('.');
        let (own, other) =
            if has_point { (self.point, self.comma) } else { (self.comma, self.point) };
        match (own.is_decimal, own.is_grouping) {
            (false, true) => Meaning::Certain((value * 1000.0).round()),
            (true, true) => Meaning::Ambiguous,
            _ if other.is_decimal => Meaning::Ambiguous,
            (true, false) => Meaning::Certain(value),
            // Spreadsheets put semicolons between cells just where the comma is the decimal mark.
            (false, false) => match (has_point, delimiter == b';') {
                (true, false) | (false, true) => Meaning::Certain(value),
                (true, true) => Meaning::Likely(value),
                (false, false) => Meaning::Ambiguous,
            },
        }
    }
}
