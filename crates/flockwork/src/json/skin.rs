//! The colour of an agent, an obstacle or a patch. Nothing but a colour gets in, so a page can use one as it is.

use crate::base::error::{Error, Result};
use flockwork_reader::names::{quoted, suggest};
use serde::{Deserialize, Deserializer, Serialize};

/// `steel`, and the named colours of CSS.
const NAMES: &str = "steel aliceblue antiquewhite aqua aquamarine azure beige bisque black \
    blanchedalmond blue blueviolet brown burlywood cadetblue chartreuse chocolate coral \
    cornflowerblue cornsilk crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen \
    darkgrey darkkhaki darkmagenta darkolivegreen darkorange darkorchid darkred darksalmon \
    darkseagreen darkslateblue darkslategray darkslategrey darkturquoise darkviolet deeppink \
    deepskyblue dimgray dimgrey dodgerblue firebrick floralwhite forestgreen fuchsia gainsboro \
    ghostwhite gold goldenrod gray green greenyellow grey honeydew hotpink indianred indigo ivory \
    khaki lavender lavenderblush lawngreen lemonchiffon lightblue lightcoral lightcyan \
    lightgoldenrodyellow lightgray lightgreen lightgrey lightpink lightsalmon lightseagreen \
    lightskyblue lightslategray lightslategrey lightsteelblue lightyellow lime limegreen linen \
    magenta maroon mediumaquamarine mediumblue mediumorchid mediumpurple mediumseagreen \
    mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue mintcream \
    mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered orchid \
    palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum \
    powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown \
    seagreen seashell sienna silver skyblue slateblue slategray slategrey snow springgreen \
    steelblue tan teal thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen";

#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Skin(String);

impl Skin {
    pub fn new(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        let is_named = NAMES.split(' ').any(|name| name == lower);
        if is_named || is_hex_color(&lower) || is_color_function(&lower) {
            return Ok(Self(text.to_owned()));
        }
        let hint = suggest(text, &mut NAMES.split(' '));
        Err(Error::invalid(format!("{} is not a colour such as \"#ff7e00\".{hint}", quoted(text))))
    }
}

/// `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
fn is_hex_color(text: &str) -> bool {
    let Some(digits) = text.strip_prefix('#') else { return false };
    matches!(digits.len(), 3 | 4 | 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// `rgb(…)` and its kin, with nothing but numbers in the brackets.
fn is_color_function(text: &str) -> bool {
    /// It is room enough for four numbers with their units, and keeps a skin short.
    const LONGEST_ARGUMENTS: usize = 58;
    let Some((function, rest)) = text.split_once('(') else { return false };
    let Some(arguments) = rest.strip_suffix(')') else { return false };
    matches!(function, "rgb" | "rgba" | "hsl" | "hsla" | "oklch")
        && arguments.len() <= LONGEST_ARGUMENTS
        && arguments.chars().all(|c| c.is_ascii_digit() || " ,.%/-".contains(c))
}

/// For skins that the engine itself supplies.
impl From<&'static str> for Skin {
    fn from(name: &'static str) -> Self {
        Self(name.to_owned())
    }
}

impl std::ops::Deref for Skin {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Skin {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

schema!(Skin, { "type": "string" });
