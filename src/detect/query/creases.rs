//! Spares a test of an actor against itself the clusters whose crossings a scan would excuse anyway.

use std::collections::BTreeMap;

use crate::detect::frame::inputs::FrameInputs;
use crate::detect::frame::program::Program;
use crate::detect::resources::arguments::Creases;
use crate::detect::resources::constants::NONE;

/// Uploads the crease table of each model that has one, unless none has.
pub(crate) fn upload(
    program: &mut Program,
    FrameInputs { plan, settings, .. }: FrameInputs,
) -> Option<Creases> {
    let models = settings.for_scan.crease_tables.iter();
    let rows: BTreeMap<u64, u32> = models
        .map(|(&serial, table)| (serial, program.upload_words(table)))
        .collect();
    let table_of = |pair| match plan.actors_of(pair) {
        [a, b] if a.id == b.id && pair < plan.first_part_pair() => {
            rows.get(&a.model.data.serial).copied().unwrap_or(NONE)
        }
        _ => NONE,
    };
    (!rows.is_empty()).then(|| Creases {
        tables_row: program.upload_words(&Vec::from_iter((0..plan.pairs.len()).map(table_of))),
    })
}
