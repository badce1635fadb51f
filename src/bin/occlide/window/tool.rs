//! The panels that can be opened.

/// The panel on the right. One that is closed costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    Inspector,
    Compare,
    Plots,
    Review,
}
