//! Laying text out for a terminal: its width, its colours, and columns that fit.

use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

const GUTTER: &str = "  ";
const USUAL_WIDTH: usize = 80;
/// One wide character.
const NARROWEST_COLUMN: usize = 2;

/// Text of ours, or that was cleaned. Each of its lines is wrapped by itself.
pub type Cell = (Style, String);

pub struct Screen {
    pub width: usize,
    has_colour: bool,
}

impl Screen {
    /// `None` in a pipe.
    pub fn of_stdout() -> Option<Self> {
        let stdout = Some(io::stdout()).filter(IsTerminal::is_terminal)?;
        let size = terminal_size::terminal_size_of(&stdout);
        Some(Self {
            width: size.map_or(USUAL_WIDTH, |(width, _)| width.0.into()),
            // This is what obeys NO_COLOR and TERM=dumb, and turns escapes on in a Windows console.
            has_colour: AutoStream::auto(stdout).current_choice() == ColorChoice::AlwaysAnsi,
        })
    }

    pub fn paint(&self, style: Style, text: &str) -> String {
        if self.has_colour && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }

    /// `lead` starts the first line, and the others are indented as far.
    pub fn paragraph(&self, style: Style, lead: &str, text: &str) -> String {
        let indent = " ".repeat(lead.len());
        let options = Options::new(self.width).initial_indent(lead).subsequent_indent(&indent);
        wrap(text, options).iter().map(|line| self.paint(style, line) + "\n").collect()
    }

    /// Whether no cell of `rows` would need to wrap.
    pub fn holds(&self, rows: &[Vec<Cell>]) -> bool {
        span(&natural_widths(rows)) <= self.width
    }

    /// Each row as text, in shared columns. The widest columns give way first, and wrap.
    pub fn grid(&self, rows: &[Vec<Cell>]) -> Vec<String> {
        let mut widths = natural_widths(rows);
        widths.iter_mut().for_each(|width| *width = self.width.min(*width));
        while span(&widths) > self.width
            && let Some(widest) = widths.iter_mut().filter(|width| **width > NARROWEST_COLUMN).max()
        {
            *widest -= 1;
        }
        rows.iter().map(|row| self.row(row, &widths)).collect()
    }

    fn row(&self, cells: &[Cell], widths: &[usize]) -> String {
        let wrapped: Vec<Vec<String>> = (cells.iter().zip(widths))
            .map(|((_, text), &width)| wrap(text, Options::new(width)))
            .collect();
        let line = |number: usize| {
            let mut parts =
                cells.iter().zip(widths).zip(&wrapped).map(|(((style, _), width), lines)| {
                    let text = lines.get(number).map_or("", AsRef::as_ref);
                    self.paint(*style, text) + &" ".repeat(width.saturating_sub(text.width()))
                });
            format!("{}\n", parts.join(GUTTER).trim_end())
        };
        (0..wrapped.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
    }
}

fn wrap(text: &str, options: Options<'_>) -> Vec<String> {
    // Terminals disagree on whether this selector widens the symbol before it.
    let text = text.replace('\u{FE0F}', "");
    // A break at a hyphen would split ids and dates.
    let lines = textwrap::wrap(&text, options.word_splitter(WordSplitter::NoHyphenation));
    lines.into_iter().map(String::from).collect()
}

fn natural_widths(rows: &[Vec<Cell>]) -> Vec<usize> {
    let widest = |column: usize| {
        let lines = rows.iter().flat_map(|row| row[column].1.lines());
        lines.map(textwrap::core::display_width).max().unwrap_or(0)
    };
    (0..rows.first().map_or(0, Vec::len)).map(widest).collect()
}

fn span(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GUTTER.len() * widths.len().saturating_sub(1)
}
