//! Which characters a reader cannot see, though a model or a terminal acts on them.

use icu_properties::props::{
    DefaultIgnorableCodePoint, Emoji, EmojiModifier, ExtendedPictographic, GeneralCategory,
    Ideographic,
};
use icu_properties::{CodePointMapData, CodePointSetData};

const JOINER: char = '\u{200D}';
const EMOJI_STYLE: char = '\u{FE0F}';

/// Control, bidi, zero-width, tag and other characters that have no glyph.
pub fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};

    if character.is_ascii() {
        return character.is_ascii_control();
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    matches!(category, Control | Format | LineSeparator | ParagraphSeparator)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// Whether an invisible character is there to shape the emoji or ideograph beside it.
pub fn shapes_neighbour(before: Option<char>, character: char, after: Option<char>) -> bool {
    let Some(before) = before else { return false };
    let pictograph = |c| CodePointSetData::new::<ExtendedPictographic>().contains(c);
    match character {
        JOINER => {
            let skin_tone = CodePointSetData::new::<EmojiModifier>().contains(before);
            (pictograph(before) || skin_tone || before == EMOJI_STYLE)
                && after.is_some_and(pictograph)
        }
        '\u{FE0E}' | EMOJI_STYLE => CodePointSetData::new::<Emoji>().contains(before),
        '\u{FE00}'..='\u{FE02}' | '\u{E0100}'..='\u{E011F}' => {
            CodePointSetData::new::<Ideographic>().contains(before)
        }
        _ => false,
    }
}
