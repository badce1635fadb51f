//! Measures heap memory. It is counted for each thread, so that tests can run side by side.

/// The result of `work`, and the most bytes that it held at once on this thread.
pub fn with_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let mut result = None;
    let counts = allocation_counter::measure(|| result = Some(work()));
    (result.unwrap(), counts.bytes_max as usize)
}
