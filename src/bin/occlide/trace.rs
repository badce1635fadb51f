//! CPU and GPU spans in the Trace Event format, which <https://ui.perfetto.dev> opens.
//!
//! A flow arrow leads from each frame's submission, through its work on the GPU, to its result.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use occlide::{Activity, Latency, StageTime};
use serde_json::{Value, json};

use crate::files::{Kind, OutputFile};

/// Later spans are left out, so that a long run does not fill the memory.
const MOST_SPANS: usize = 500_000;
const CPU: u32 = 1;
const GPU: u32 = 2;
/// Apart from their frames, because an arrow attaches to the innermost slice of its track.
const GPU_STAGES: u32 = 3;

/// The spans of a run, and the file that they will go to. Without a file, it keeps none.
#[derive(Clone)]
pub struct Trace {
    file: Option<OutputFile>,
    zero: Instant,
    spans: Vec<TraceSpan>,
}

#[derive(Clone)]
struct TraceSpan {
    /// Microseconds from the trace's start.
    time: Range<f64>,
    kind: SpanKind,
}

#[derive(Clone)]
enum SpanKind {
    Other(&'static str),
    Submit(u64),
    Read(u64, Latency, Vec<StageTime>),
}

impl Trace {
    /// Fails if the file cannot be written.
    pub fn new(path: Option<&Path>) -> Result<Self> {
        Ok(Self {
            file: OutputFile::check_if_given(path, Kind::Trace)?,
            zero: Instant::now(),
            spans: Vec::new(),
        })
    }

    /// The CPU did something else from `start` until now. Spans may nest.
    pub fn span(&mut self, name: &'static str, start: Instant) {
        self.push(start, SpanKind::Other(name));
    }

    /// A frame loop did something from `start` until now. GPU spans need `Settings::timestamps`.
    pub fn note(&mut self, activity: Activity, start: Instant) {
        match activity {
            Activity::Pose => self.span("set times", start),
            Activity::Submit(frame) => self.push(start, SpanKind::Submit(frame)),
            Activity::Wait => self.span("wait for the GPU", start),
            Activity::Read(report) => {
                let (frame, stages) = (report.frame(), report.stages().to_vec());
                self.push(start, SpanKind::Read(frame, report.latency(), stages));
            }
            _ => {}
        }
    }

    /// Writes the file.
    pub fn save(&self) -> Result<()> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        if self.spans.len() == MOST_SPANS {
            log::warn!("the trace holds only the first {MOST_SPANS} spans");
        }
        let name = |kind, track, name| json!({"ph": "M", "name": kind, "pid": 1, "tid": track, "args": {"name": name}});
        let names = [
            name("process_name", CPU, "occlide"),
            name("thread_name", CPU, "CPU"),
            name("thread_name", GPU, "GPU"),
            name("thread_name", GPU_STAGES, "GPU stages"),
        ];
        let gpu_offset = self.gpu_offset();
        let events = self.spans.iter().flat_map(|span| span.events(gpu_offset));
        file.write(|out| {
            write!(out, r#"{{"displayTimeUnit": "ms", "traceEvents": ["#)?;
            for (index, event) in names.into_iter().chain(events).enumerate() {
                write!(out, "{}\n{event}", if index == 0 { "" } else { "," })?;
            }
            Ok(writeln!(out, "\n]}}")?)
        })
    }

    fn push(&mut self, start: Instant, kind: SpanKind) {
        if self.file.is_some() && self.spans.len() < MOST_SPANS {
            let time = microseconds(start - self.zero)..microseconds(self.zero.elapsed());
            self.spans.push(TraceSpan { time, kind });
        }
    }

    /// What to add to the GPU's clock, whose zero is arbitrary: the least that has no frame start
    /// before it was recorded.
    fn gpu_offset(&self) -> f64 {
        let mut submissions = HashMap::new();
        let offsets = self.spans.iter().filter_map(|span| match &span.kind {
            SpanKind::Submit(frame) => {
                submissions.insert(frame, span.time.start);
                None
            }
            SpanKind::Read(frame, latency, stages) => {
                // The latency ends somewhere in this span, so a slow read makes this too early.
                let recorded = span.time.start - microseconds(latency.time);
                let recorded = submissions.remove(frame)?.max(recorded);
                Some(recorded - microseconds(stages.first()?.start))
            }
            SpanKind::Other(_) => None,
        });
        offsets.fold(f64::MIN, f64::max)
    }
}

impl TraceSpan {
    fn events(&self, gpu_offset: f64) -> Vec<Value> {
        let time = &self.time;
        match &self.kind {
            SpanKind::Other(name) => vec![slice(CPU, name, time)],
            SpanKind::Submit(frame) => vec![
                slice(CPU, &format!("submit frame {frame}"), time),
                arrow("s", *frame, CPU, time.start),
            ],
            SpanKind::Read(frame, latency, stages) => {
                let on_gpu = |stage: &StageTime| {
                    let start = microseconds(stage.start) + gpu_offset;
                    start..start + microseconds(stage.duration)
                };
                let mut events = Vec::new();
                if let Some(first) = stages.first() {
                    let end = stages
                        .iter()
                        .map(|stage| on_gpu(stage).end)
                        .fold(f64::MIN, f64::max);
                    let whole = on_gpu(first).start..end;
                    events.push(slice(GPU, &format!("frame {frame}"), &whole));
                    events.push(arrow("t", *frame, GPU, whole.start));
                }
                events.extend(
                    (stages.iter()).map(|stage| slice(GPU_STAGES, stage.name, &on_gpu(stage))),
                );
                let mut read = slice(CPU, &format!("result of frame {frame}"), time);
                read["args"] = json!({"frames late": latency.frames, "ms late": microseconds(latency.time) / 1e3});
                // Only by the end of the span is the GPU known to have finished.
                let just_inside = (time.end - 0.01).max(time.start);
                events.extend([read, arrow("f", *frame, CPU, just_inside)]);
                events
            }
        }
    }
}

fn slice(track: u32, name: &str, time: &Range<f64>) -> Value {
    json!({"ph": "X", "name": name, "pid": 1, "tid": track, "ts": time.start, "dur": time.end - time.start})
}

/// The start (`s`), a step (`t`) or the finish (`f`) of a frame's arrow, bound to the slice at `time`.
fn arrow(phase: &str, frame: u64, track: u32, time: f64) -> Value {
    json!({"ph": phase, "bp": "e", "name": "frame", "cat": "frame", "id": frame, "pid": 1, "tid": track, "ts": time})
}

fn microseconds(duration: std::time::Duration) -> f64 {
    duration.as_secs_f64() * 1e6
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use occlide::{Config, World};

    use super::*;

    #[test]
    fn a_slow_read_does_not_move_the_gpu_before_the_submission() {
        let folder = tempfile::tempdir().unwrap();
        let mut trace = Trace::new(Some(&folder.path().join("trace.json"))).unwrap();
        let mut config = Config::default();
        config.validation = true;
        let mut world = World::new(config).unwrap();
        world.settings_mut().timestamps = true;

        let read_start = Instant::now();
        std::thread::sleep(Duration::from_millis(5));
        let submit_start = Instant::now();
        let report = world.test().unwrap();
        trace.note(Activity::Submit(report.frame()), submit_start);
        trace.note(Activity::Read(&report), read_start);

        let gpu_start = microseconds(report.stages()[0].start) + trace.gpu_offset();
        assert!(gpu_start > trace.spans[0].time.start - 1.0);
        assert_eq!(occlide::unstable::validation_messages(), [""; 0]);
    }
}
