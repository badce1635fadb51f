//! What the program prints. Names from files stay text, and a closed pipe is not a crash.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, ColumnConstraint, presets};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// Whatever is printed goes above these. They show only where standard error is a terminal.
static PROGRESS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

static OUTLIVES_READER: AtomicBool = AtomicBool::new(false);

/// Standard error, above any progress bar.
struct Messages;

impl Write for Messages {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        PROGRESS.suspend(|| io::stderr().write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}

/// A bar that is gone once it is dropped. Its clock runs during a long step too.
pub fn progress_bar(length: u64, unit: &'static str) -> Result<ProgressBar> {
    let template = "{spinner} {elapsed:>3} {bar:30} {pos}/{len} {prefix}, {eta} left  {wide_msg}";
    let bar = (PROGRESS.add(ProgressBar::new(length)))
        .with_style(ProgressStyle::with_template(template)?)
        .with_prefix(unit)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.tick();
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    Ok(bar)
}

/// Sends warnings and errors to standard error. `RUST_LOG` changes what is shown.
pub fn start_logging() {
    let filter = env_logger::Env::default().default_filter_or("error,occlide=warn");
    env_logger::Builder::from_env(filter)
        .target(env_logger::Target::Pipe(Box::new(Messages)))
        .format(|out, record| {
            let level = match record.level() {
                log::Level::Error => "error",
                log::Level::Warn => "warning",
                _ => "note",
            };
            writeln!(out, "{level}: {}", printable(record.args()))
        })
        .init();
}

/// Prints an error with its causes, whatever `RUST_LOG` says.
pub fn report_error(error: &anyhow::Error) {
    // A reader such as `head` has all that it wants.
    if !is_closed_pipe(error) {
        let _ = print_aside(format!("error: {error:#}"));
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Whether a character would end a line, reorder it or command a terminal.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with each unprintable character spelt as an escape.
pub fn printable(text: impl Display) -> String {
    escaped(text.to_string(), |character| {
        character.escape_default().collect()
    })
}

fn escaped(text: String, escape: impl Fn(char) -> String) -> String {
    // The answer to a million probes is 200 MB of this.
    if text.is_ascii() && !text.bytes().any(|byte| byte.is_ascii_control()) {
        return text;
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            shown += &escape(character);
        } else {
            shown.push(character);
        }
    }
    shown
}

/// From now on a reader that has gone, such as `head`, does not end the program: it has a file to write.
pub fn outlive_reader() {
    OUTLIVES_READER.store(true, Ordering::Relaxed);
}

fn write_line(text: &str) -> Result<()> {
    match (PROGRESS.suspend(|| writeln!(io::stdout(), "{text}"))).context("standard output") {
        Err(error) if is_closed_pipe(&error) && OUTLIVES_READER.load(Ordering::Relaxed) => Ok(()),
        written => written,
    }
}

/// Prints one line for people.
pub fn print(text: impl Display) -> Result<()> {
    write_line(&printable(text))
}

/// Prints one line for people on standard error, where standard output holds JSON.
pub fn print_aside(text: impl Display) -> Result<()> {
    let line = format!("{}\n", printable(text));
    Messages
        .write_all(line.as_bytes())
        .context("standard error")
}

/// Prints one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value)?;
    // JSON lets some of these stand as they are, but readers of lines and terminals act on them.
    let escape = |character| format!("\\u{:04x}", u32::from(character));
    write_line(&escaped(json, escape))
}

/// Prints a result as JSON, or has `print` show it to people.
pub fn json_or_text(
    is_json: bool,
    result: &impl Serialize,
    print: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if is_json { print_json(result) } else { print() }
}

/// Prints a table, without its empty columns, unless it has no rows.
///
/// A heading that starts with `>` aligns its column right.
pub fn print_table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let is_used: [bool; N] =
        std::array::from_fn(|index| rows.iter().any(|row| !row[index].is_empty()));
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING);
    table.set_header(headings.map(|heading| heading.trim_start_matches('>')));
    table.add_rows(rows.into_iter().map(|row| row.map(printable)));
    for ((column, heading), is_used) in table.column_iter_mut().zip(headings).zip(is_used) {
        if !is_used {
            column.set_constraint(ColumnConstraint::Hidden);
        }
        column.set_padding((2, 0));
        if heading.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    if table.is_empty() {
        return Ok(());
    }
    write_line(&table.trim_fmt())
}

/// `no clashes`, `1 clash`, `2 clashes`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    match number {
        0 => format!("no {many}"),
        1 => format!("1 {one}"),
        _ => format!("{number} {many}"),
    }
}

/// A point or a direction, to a thousandth of a unit.
pub fn vector(numbers: [impl Into<f64>; 3]) -> String {
    // Adding zero drops the sign of a negative zero.
    let rounded = numbers.map(|number| format!("{:.3}", (number.into() * 1e3).round() / 1e3 + 0.0));
    rounded.join(", ")
}
