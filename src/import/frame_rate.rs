//! The usual frame rates, and which of them a clip's keys were baked at.

const NTSC: f64 = 1_000.0 / 1_001.0;
const USUAL_RATES: [f64; 12] = [
    24.0,
    25.0,
    30.0,
    48.0,
    50.0,
    60.0,
    120.0,
    24.0 * NTSC,
    30.0 * NTSC,
    48.0 * NTSC,
    60.0 * NTSC,
    120.0 * NTSC,
];
/// How far a key may lie from its frame, in frames. At 30 a second, times rounded to milliseconds pass.
const MOST_STRAY: f64 = 0.02;
/// Keys on this many frames in a row show a rate. Sparse ones, as at whole seconds, suit several.
const LEAST_RUN: usize = 5;

/// The rate that has a frame at every key, and keys at several frames in a row. Each list holds one
/// channel's times.
pub(super) fn baked_rate(lists: &[&[f32]]) -> Option<f64> {
    let fits = USUAL_RATES.into_iter().filter_map(|rate| {
        let stray = greatest_stray(lists, rate)?;
        (lists.iter().any(|times| has_run(times, rate))).then_some((rate, stray))
    });
    // A short clip suits both a whole rate and its NTSC twin.
    let best = fits.min_by(|(_, one), (_, other)| one.total_cmp(other));
    best.map(|(rate, _)| rate)
}

/// `None` as soon as a key is on no frame.
fn greatest_stray(lists: &[&[f32]], rate: f64) -> Option<f64> {
    let mut times = lists.iter().copied().flatten();
    times.try_fold(0.0, |greatest, &time| {
        let frame = f64::from(time) * rate;
        let stray = (frame - frame.round()).abs();
        (stray <= MOST_STRAY).then_some(stray.max(greatest))
    })
}

fn has_run(times: &[f32], rate: f64) -> bool {
    let are_neighbours = |one: &f32, next: &f32| (f64::from(next - one) * rate).round() == 1.0;
    (times.chunk_by(are_neighbours)).any(|run| run.len() >= LEAST_RUN)
}

/// The rate that a file means by one that it has rounded, such as 30,000 / 1,001 by 29.97.
#[cfg(feature = "fbx")]
pub(super) fn unrounded(stated: f64) -> f64 {
    let is_meant = |rate: &f64| (rate - stated).abs() < 1e-3;
    USUAL_RATES.into_iter().find(is_meant).unwrap_or(stated)
}
