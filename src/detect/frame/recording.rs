//! Records a program into command buffers, with the barriers between its waves. Nothing here can fail.
//!
//! A barrier orders all that is submitted to the queue before it against all that is submitted
//! after it. So a program may be cut between any two passes, and needs no other barriers for that.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, AccessFlags as Access, Handle, PipelineStageFlags as Stage};

use super::draws::{Bindings, DrawPass};
use super::pass::{Dispatch, Pass, is_in_wave};
use super::program::{FIRST_STAGE, Program};
use super::roles::Roles;
use crate::detect::resources::constants::{DISPATCH_WIDTH, HEADER_UNSHARED};
use crate::detect::resources::geometry::Upload;
use crate::detect::resources::kernel_path::KernelPath;
use crate::detect::resources::pipelines::Pipelines;
use crate::detect::resources::rows::{row_offset, word_offset};
use crate::detect::resources::slot::Slot;
use crate::detect::resources::tables::{TableKind, Tables};
use crate::gpu::{self, Commands};

/// `|` for Vulkan's flags, in a constant.
macro_rules! flags {
    ($kind:ident: $($flag:ident)|+) => { $kind::from_raw($($kind::$flag.as_raw())|+) };
}

const COPIES: gpu::Access = (
    Stage::TRANSFER,
    flags!(Access: TRANSFER_READ | TRANSFER_WRITE),
);
const KERNELS: gpu::Access = (
    flags!(Stage: DRAW_INDIRECT | COMPUTE_SHADER),
    flags!(Access: INDIRECT_COMMAND_READ | SHADER_READ | SHADER_WRITE),
);
/// Our depth passes, and whatever the host draws from a ticket's ranges.
const DRAWS: gpu::Access = (
    flags!(Stage: DRAW_INDIRECT | VERTEX_INPUT | VERTEX_SHADER | FRAGMENT_SHADER),
    flags!(Access: INDIRECT_COMMAND_READ | INDEX_READ | VERTEX_ATTRIBUTE_READ | SHADER_READ),
);
const EVERYTHING: gpu::Access = (Stage::ALL_COMMANDS, Access::MEMORY_WRITE);

fn any_of(uses: &[gpu::Access]) -> gpu::Access {
    uses.iter()
        .fold(Default::default(), |all: gpu::Access, one| {
            (all.0 | one.0, all.1 | one.1)
        })
}

/// What the wave at the start or the end of some passes does. If no barrier ends it, it also does `at_end`.
fn access_of_wave<'a>(
    passes: impl Iterator<Item = &'a Pass<'a>>,
    at_end: gpu::Access,
) -> gpu::Access {
    let mut access = KERNELS;
    for pass in passes {
        match pass {
            Pass::Barrier | Pass::Draw(_) => return access,
            Pass::Fill(..) => access = any_of(&[access, COPIES]),
            Pass::Stage(_) | Pass::Compute(_) => {}
        }
    }
    any_of(&[access, at_end])
}

/// The stage that ends every frame, after those of its program.
pub(crate) const LAST_STAGE: &str = "readback";

/// One of a frame's command buffers, and everything that its commands refer to.
pub(crate) struct Recorder<'a> {
    pub commands: Commands<'a>,
    pub tables: &'a Tables,
    pub pipelines: &'a Pipelines,
    pub slot: &'a Slot,
}

/// What there is to record.
pub(crate) struct Frame<'a> {
    pub program: &'a Program<'a>,
    pub roles: &'a Roles,
    pub uploads: &'a [Arc<Upload>],
    /// Where the timestamps go in the readback buffer: one before each timed stage and one at the end, or none.
    pub timestamps: Range<usize>,
    pub readback_label: String,
}

impl Frame<'_> {
    fn timestamp_count(&self) -> u32 {
        (self.timestamps.len() / size_of::<u64>()) as u32
    }
}

/// What carries over from one of a frame's command buffers to the next.
pub(crate) struct StageCursor {
    stage: &'static str,
    /// The timestamps that are left for the stages. The last two are kept for the readback.
    unwritten: Range<u32>,
}

impl StageCursor {
    pub(crate) fn at_start(frame: &Frame) -> Self {
        Self {
            stage: FIRST_STAGE,
            unwritten: 0..frame.timestamp_count().saturating_sub(2),
        }
    }
}

impl Recorder<'_> {
    /// Records a run of the frame's passes: the first with the upload, and the last with the readback.
    ///
    /// # Safety
    /// No render pass or query may be active. The tables, the atlas and the slot must have been
    /// made ready for this frame, and must live until its commands have run. All runs must be
    /// recorded in order, and submitted in that order to one queue.
    pub(crate) unsafe fn record(
        &self,
        frame: &Frame,
        run: Range<usize>,
        progress: &mut StageCursor,
    ) {
        let (commands, passes) = (self.commands, &frame.program.passes);
        // SAFETY: no render pass is active, here or between the passes, and the program has a barrier
        // between any two that depend on each other.
        unsafe {
            if run.start == 0 {
                (self.slot.timestamps).reset(commands, frame.timestamp_count());
                self.stamp(&mut progress.unwritten);
            }
            let mut stage_label = commands.label(progress.stage);
            if run.start == 0 {
                self.upload(frame);
            }
            self.bind_tables();
            for index in run.clone() {
                if matches!(passes[index], Pass::Compute(_) | Pass::Fill(..)) {
                    self.part_for_validation(&passes[..index]);
                }
                match &passes[index] {
                    Pass::Stage(name) => {
                        drop(stage_label);
                        self.stamp(&mut progress.unwritten);
                        (progress.stage, stage_label) = (name, commands.label(name));
                    }
                    Pass::Compute(dispatch) => self.dispatch(dispatch),
                    Pass::Draw(pass) => self.draw(pass.as_ref()),
                    Pass::Fill(words, value) => self.fill(words, *value),
                    // The copies to the readback buffer belong to the last wave.
                    Pass::Barrier => commands.barrier(
                        access_of_wave(passes[..index].iter().rev(), KERNELS),
                        access_of_wave(passes[index + 1..].iter(), COPIES),
                    ),
                }
            }
            drop(stage_label);
            if run.end == passes.len() {
                let mut last_two = progress.unwritten.end..frame.timestamp_count();
                self.stamp(&mut last_two);
                let _label = commands.label(&frame.readback_label);
                self.part_for_validation(passes);
                self.read_back(frame.program);
                self.stamp(&mut last_two);
                // This is for the host's own commands, and for the slot's seal. Vulkan orders the copy of the
                // timestamps by itself. But MoltenVK takes one only when its Metal encoder ends.
                let before = match frame.timestamps.is_empty() {
                    true => any_of(&[COPIES, KERNELS]),
                    false => EVERYTHING,
                };
                commands.barrier(before, any_of(&[COPIES, KERNELS, DRAWS]));
                self.copy_timestamps(frame);
            }
        }
    }

    /// Under a validation layer, parts what follows from the passes of its wave that came before.
    ///
    /// Synchronisation validation takes a dispatch to touch all of each table, and so would call any two a hazard.
    /// `detect/hazards` checks what they really touch.
    ///
    /// # Safety
    /// As for `record`.
    unsafe fn part_for_validation(&self, before: &[Pass]) {
        if self.commands.gpu.is_validated && is_in_wave(before) {
            let either = any_of(&[COPIES, KERNELS]);
            // SAFETY: no render pass is active.
            unsafe { self.commands.barrier(either, either) };
        }
    }

    /// Writes the next of some timestamps, if one is left.
    ///
    /// # Safety
    /// As for `record`.
    unsafe fn stamp(&self, unwritten: &mut Range<u32>) {
        let (device, buffer) = (&self.commands.gpu.device, self.commands.buffer);
        if let Some(query) = unwritten.next() {
            let pool = *self.slot.timestamps.handle;
            // SAFETY: the query has been reset, and is written once.
            unsafe { device.cmd_write_timestamp(buffer, Stage::BOTTOM_OF_PIPE, pool, query) };
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn copy_timestamps(&self, frame: &Frame) {
        if frame.timestamps.is_empty() {
            return;
        }
        // SAFETY: every query has been written, and the program set aside their bytes.
        unsafe {
            let to = (*self.slot.readback.handle, frame.timestamps.start as u64);
            (self.slot.timestamps).copy(self.commands, 0..frame.timestamp_count(), to);
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn upload(&self, frame: &Frame) {
        let (commands, program) = (self.commands, frame.program);
        let [geometry, rows, state] = [TableKind::Geometry, TableKind::Frame, TableKind::State]
            .map(|kind| self.tables.buffer(kind));
        let every_use = any_of(&[COPIES, KERNELS, DRAWS]);
        // SAFETY: the tables have room for the program, and the copies do not overlap.
        unsafe {
            // The last frame, and the host's draws from it, used the same tables.
            commands.barrier(every_use, any_of(&[COPIES, KERNELS]));
            for upload in frame.uploads {
                commands.copy(
                    (*upload.staging.handle, 0),
                    (geometry, row_offset(upload.first_row)),
                    upload.staging.size,
                );
            }
            for copy in frame.roles.each.iter().filter_map(|role| role.host_copy) {
                let from = (
                    vk::Buffer::from_raw(copy.from.positions.buffer),
                    copy.from.positions.offset,
                );
                commands.copy(
                    from,
                    (state, word_offset(copy.first_word)),
                    copy.bytes as u64,
                );
            }
            commands.copy(
                (*self.slot.upload.handle, 0),
                (rows, row_offset(program.first_row)),
                row_offset(program.rows.len()),
            );
            self.fill(&(program.host_words..program.words), 0);
            commands.barrier(COPIES, every_use);
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn bind_tables(&self) {
        let commands = self.commands;
        for point in [
            vk::PipelineBindPoint::COMPUTE,
            vk::PipelineBindPoint::GRAPHICS,
        ] {
            // SAFETY: the set has the layout, and points at this frame's tables.
            unsafe {
                commands.gpu.device.cmd_bind_descriptor_sets(
                    commands.buffer,
                    point,
                    *self.pipelines.layout,
                    0,
                    &[self.slot.set.set],
                    &[],
                );
            }
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn fill(&self, words: &Range<usize>, value: u32) {
        let (device, buffer) = (&self.commands.gpu.device, self.commands.buffer);
        let state = self.tables.buffer(TableKind::State);
        let [offset, size] = [words.start, words.len()].map(word_offset);
        // SAFETY: the program set these words aside in the state table.
        unsafe { device.cmd_fill_buffer(buffer, state, offset, size, value) };
    }

    /// # Safety
    /// As for `record`.
    unsafe fn dispatch(
        &self,
        Dispatch {
            kernel,
            push,
            arguments,
            groups,
        }: &Dispatch,
    ) {
        let (device, buffer) = (&self.commands.gpu.device, self.commands.buffer);
        let _label = self.commands.label(kernel.label);
        let state = self.tables.buffer(TableKind::State);
        let header = push.source.header_word as usize;
        let (sharers, command) = match kernel.shares_items() {
            true => (Some(KernelPath::of(self.commands.gpu).sharers), header),
            false => (None, header + HEADER_UNSHARED as usize),
        };
        // SAFETY: the tables are bound. A list's header is a dispatch within the device's limits.
        unsafe {
            device.cmd_bind_pipeline(
                buffer,
                vk::PipelineBindPoint::COMPUTE,
                self.pipelines.of(kernel),
            );
            self.bindings().push_constants(0, push);
            self.bindings().push_constants(size_of_val(push), arguments);
            match *groups {
                Some(groups) => {
                    let [x, y] = [groups.min(DISPATCH_WIDTH), groups.div_ceil(DISPATCH_WIDTH)];
                    let [x, y, z] = sharers.map_or([x, y, 1], |sharers| [sharers, x, y]);
                    device.cmd_dispatch(buffer, x, y, z)
                }
                None => device.cmd_dispatch_indirect(buffer, state, word_offset(command)),
            }
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn draw(&self, pass: &dyn DrawPass) {
        // SAFETY: the caller vouches that the pass has been made ready.
        unsafe {
            (self.commands).barrier(any_of(&[COPIES, KERNELS]), any_of(&[KERNELS, DRAWS]));
            pass.draw(&self.bindings());
            self.commands.barrier(any_of(&[KERNELS, DRAWS]), COPIES);
            pass.copy_results(&self.bindings());
            self.commands
                .barrier(COPIES, any_of(&[COPIES, KERNELS, DRAWS]));
        }
    }

    /// # Safety
    /// As for `record`.
    unsafe fn read_back(&self, program: &Program) {
        // SAFETY: the program set aside each range, in the state table and in the readback buffer.
        unsafe {
            for copy in &program.copies {
                let from = (
                    self.tables.buffer(TableKind::State),
                    word_offset(copy.first_word),
                );
                self.commands.copy(
                    from,
                    (*self.slot.readback.handle, copy.to.start as u64),
                    copy.to.len() as u64,
                );
            }
        }
    }

    fn bindings(&self) -> Bindings<'_> {
        Bindings {
            commands: self.commands,
            tables: self.tables,
            layout: *self.pipelines.layout,
            readback: *self.slot.readback.handle,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Validation never sees these masks alone, since it gets barriers within each wave.
    #[test]
    fn a_barrier_covers_the_fills_of_its_wave_and_the_readback_after_the_last() {
        let with_copies = any_of(&[KERNELS, COPIES]);
        let access = |passes: &[Pass], at_end| access_of_wave(passes.iter(), at_end);
        let (stage, fill) = (|| Pass::Stage("any"), || Pass::Fill(0..1, 0));
        assert_eq!(access(&[stage(), Pass::Barrier, fill()], COPIES), KERNELS);
        assert_eq!(
            access(&[stage(), fill(), Pass::Barrier], KERNELS),
            with_copies
        );
        assert_eq!(access(&[stage()], COPIES), with_copies);
    }
}
