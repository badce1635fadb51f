//! A frame written down: what to upload, which passes to run, and what to read back.
//!
//! Sizes are counted in `usize`, and narrowed for the shaders as they are handed out. That loses
//! nothing, since a program whose tables pass the device's limits is never recorded.

use std::ops::Range;

use bytemuck::Pod;

use super::pass::{Dispatch, Pass, is_in_wave};
use super::readback::ListReadback;
use crate::detect::resources::arguments::{ArgumentBytes, List, Push};
use crate::detect::resources::constants::{
    HEADER_COUNT, HEADER_WORDS, NONE, OVERFLOWED, WORKGROUP_SIZE,
};
use crate::detect::resources::items::WorkgroupRange;
use crate::detect::resources::kernels::Kernel;
use crate::detect::resources::lists::{Capacities, ListKind};
use crate::detect::resources::rows::{self, ROW_BYTES, Row, WORD_BYTES};

/// The stage that begins every frame, before those of its program.
pub(crate) const FIRST_STAGE: &str = "upload";

/// The lists' headers are set aside, and read back, this many at a time.
const HEADERS_IN_PAGE: usize = 64;

/// Words of the state table that are copied to the frame's readback buffer.
pub(crate) struct ReadbackCopy {
    pub first_word: usize,
    pub to: Range<usize>,
}

pub(crate) struct Program<'a> {
    pub passes: Vec<Pass<'a>>,
    pub(super) stage: &'static str,
    /// The passes that are being added run [`beside`](Self::beside) others.
    pub(super) is_aside: bool,
    /// The next dispatch needs no barrier before it.
    joins_wave: bool,
    /// The push constants that all passes share. Its `requests` is the list that is being filled.
    pub push: Push,
    /// What the CPU writes to the frame table, from `first_row` on. The GPU's lists come before.
    pub rows: Vec<Row>,
    pub first_row: usize,
    /// Rows for the GPU to write, between its lists and the CPU's rows.
    pub scratch_row: u32,
    /// The words of the state table. All but the first `host_words` start at zero.
    pub words: usize,
    pub host_words: usize,
    pub copies: Vec<ReadbackCopy>,
    pub readback_bytes: usize,
    /// The lists that can fill up, with their headers' bytes in the readback buffer.
    pub lists: Vec<(ListKind, Range<usize>)>,
    pub capacities: Capacities,
    /// Where each kind of list starts, in the frame table or the readback buffer.
    storage_rows: [usize; ListKind::ALL.len()],
    /// The most boxes of any batch.
    pub boxes: usize,
    pub batches_started: usize,
    /// Each unused header's word, and its bytes in the readback buffer.
    spare_headers: Vec<(u32, Range<usize>)>,
}

impl<'a> Program<'a> {
    /// `host_words` is the size of the host's vertices.
    pub(crate) fn new(
        capacities: Capacities,
        boxes: usize,
        scratch_rows: usize,
        host_words: usize,
    ) -> Self {
        // In the frame table, the nodes to expand come first.
        let mut next_rows = [boxes, 0];
        let storage_rows = ListKind::ALL.map(|kind| {
            let next = &mut next_rows[usize::from(kind.is_for_cpu())];
            std::mem::replace(next, *next + capacities.of(kind) * kind.rows_per_item())
        });
        let mut program = Self {
            passes: Vec::new(),
            stage: FIRST_STAGE,
            is_aside: false,
            joins_wave: false,
            push: Push::default(),
            rows: Vec::new(),
            first_row: next_rows[0] + scratch_rows,
            scratch_row: next_rows[0] as u32,
            words: host_words,
            host_words,
            copies: Vec::new(),
            readback_bytes: next_rows[1] * ROW_BYTES,
            lists: Vec::new(),
            capacities,
            storage_rows,
            boxes,
            batches_started: 0,
            spare_headers: Vec::new(),
        };
        program.push.claims_word = program.zeroed_words(boxes);
        program.take_requests();
        program
    }

    /// Gives the room for skinned clusters to the passes that follow. They expand anew what they need.
    pub(crate) fn start_batch(&mut self) {
        let vertices = self.list(ListKind::Vertices);
        self.push.vertex_count_word = vertices.header_word + HEADER_COUNT;
        self.push.vertex_capacity = vertices.capacity;
        if self.batches_started > 0 {
            let claims = self.push.claims_word as usize;
            self.clear(claims..claims + self.boxes);
        }
        self.batches_started += 1;
    }

    fn next_row(&self) -> u32 {
        (self.first_row + self.rows.len()) as u32
    }

    /// Adds records of whole rows to the frame table, and gives the first row.
    pub(crate) fn upload<T: Pod>(&mut self, records: impl IntoIterator<Item = T>) -> u32 {
        let first = self.next_row();
        records
            .into_iter()
            .for_each(|record| rows::append(&mut self.rows, &[record]));
        first
    }

    /// The same for an array of words.
    pub(crate) fn upload_words<T: Pod>(&mut self, words: &[T]) -> u32 {
        let first = self.next_row();
        rows::append(&mut self.rows, words);
        first
    }

    /// Uploads a list with one row for each item.
    pub(crate) fn upload_list<T: Pod>(&mut self, items: impl IntoIterator<Item = T>) -> List {
        const { assert!(size_of::<T>() <= ROW_BYTES) };
        let first_row = self.next_row();
        // Nested iterators run much faster from within.
        items.into_iter().for_each(|item| {
            let mut row = Row::default();
            bytemuck::bytes_of_mut(&mut row)[..size_of::<T>()]
                .copy_from_slice(bytemuck::bytes_of(&item));
            self.rows.push(row);
        });
        List {
            header_word: NONE,
            first_row,
            capacity: self.next_row() - first_row,
        }
    }

    /// Sets aside words of the state table, and gives the first.
    pub(crate) fn zeroed_words(&mut self, count: usize) -> u32 {
        self.words += count;
        (self.words - count) as u32
    }

    /// An empty list, and its header's bytes in the readback buffer.
    fn empty_list(&mut self, first_row: usize, capacity: usize) -> (List, Range<usize>) {
        const WORDS: usize = HEADER_WORDS as usize;
        if self.spare_headers.is_empty() {
            let first_word = self.zeroed_words(HEADERS_IN_PAGE * WORDS);
            let bytes = self.read_words(first_word, HEADERS_IN_PAGE * WORDS);
            let starts = (first_word..)
                .step_by(WORDS)
                .zip(bytes.step_by(WORDS * WORD_BYTES));
            self.spare_headers
                .extend(starts.map(|(word, byte)| (word, byte..byte + WORDS * WORD_BYTES)));
        }
        let (header_word, bytes) = self.spare_headers.pop().unwrap_or_default();
        (
            List {
                header_word,
                first_row: first_row as u32,
                capacity: capacity as u32,
            },
            bytes,
        )
    }

    /// An empty list. It takes over the storage of the last one of its kind.
    pub(crate) fn list(&mut self, kind: ListKind) -> List {
        self.list_for_cpu(kind).0
    }

    /// The same, for a kind that the GPU writes straight into the readback buffer.
    pub(crate) fn list_for_cpu(&mut self, kind: ListKind) -> (List, ListReadback) {
        let (first_row, capacity) = (self.storage_rows[kind as usize], self.capacities.of(kind));
        let (list, header) = self.empty_list(first_row, capacity);
        self.lists.push((kind, header.clone()));
        let items =
            first_row * ROW_BYTES..(first_row + capacity * kind.rows_per_item()) * ROW_BYTES;
        (list, ListReadback { header, items })
    }

    /// An empty list to hand on what is made from `source`.
    pub(crate) fn list_after(&mut self, source: List) -> List {
        let [ping, pong] = match self.is_aside {
            false => [ListKind::Ping, ListKind::Pong],
            true => [ListKind::SidePing, ListKind::SidePong],
        };
        let is_in_ping = source.first_row as usize == self.storage_rows[ping as usize];
        self.list(if is_in_ping { pong } else { ping })
    }

    /// Starts a new list of nodes to expand, and gives the last.
    pub(crate) fn take_requests(&mut self) -> List {
        let (empty, _) = self.empty_list(0, self.boxes);
        std::mem::replace(&mut self.push.requests, empty)
    }

    /// Leaves these pairs without an answer, as a full list does.
    pub(crate) fn leave_untested(&mut self, pairs: Range<usize>) {
        let flags = self.push.flags_word as usize;
        if !pairs.is_empty() {
            self.barrier();
            let words = flags + pairs.start..flags + pairs.end;
            self.passes.push(Pass::Fill(words, OVERFLOWED));
        }
    }

    /// Zeroes words of the state table that an earlier batch has used. The next dispatch runs meanwhile, and must not touch them.
    pub(crate) fn clear(&mut self, words: Range<usize>) {
        self.barrier();
        self.passes.push(Pass::Fill(words, 0));
        self.join_wave();
    }

    /// Has the next dispatch run with the last pass. Neither may touch what the other writes.
    pub(crate) fn join_wave(&mut self) {
        self.joins_wave = true;
    }

    /// Ends the present wave, unless it is empty.
    pub(crate) fn barrier(&mut self) {
        if is_in_wave(&self.passes) {
            self.passes.push(Pass::Barrier);
        }
        self.joins_wave = false;
    }

    pub(crate) fn stage(&mut self, name: &'static str) {
        if std::mem::replace(&mut self.stage, name) != name {
            self.passes.push(Pass::Stage(name));
        }
    }

    /// Runs a kernel with one invocation for each item of `source`.
    pub(crate) fn run<A: Pod>(&mut self, kernel: &'static Kernel<A>, arguments: A, source: List) {
        self.fill(kernel, arguments, source, List::default());
    }

    /// The same, for a kernel that appends to `target`.
    pub(crate) fn fill<A: Pod>(
        &mut self,
        kernel: &'static Kernel<A>,
        arguments: A,
        source: List,
        target: List,
    ) {
        let groups = (source.header_word == NONE).then(|| source.capacity.div_ceil(WORKGROUP_SIZE));
        self.dispatch(kernel, arguments, [source, target], groups);
    }

    /// The same, for a kernel that hands a list on to the next pass. It gives that list.
    pub(crate) fn refine<A: Pod>(
        &mut self,
        kernel: &'static Kernel<A>,
        arguments: A,
        source: List,
    ) -> List {
        let target = self.list_after(source);
        self.fill(kernel, arguments, source, target);
        target
    }

    /// Runs a kernel with one invocation for each index below `count`.
    pub(crate) fn run_times<A: Pod>(
        &mut self,
        kernel: &'static Kernel<A>,
        arguments: A,
        count: usize,
    ) {
        self.run(
            kernel,
            arguments,
            List {
                header_word: NONE,
                first_row: 0,
                capacity: count as u32,
            },
        );
    }

    /// Runs a kernel with one invocation for each element of each `(owner, element count, side)`.
    pub(crate) fn run_ranges<A: Pod>(
        &mut self,
        kernel: &'static Kernel<A>,
        arguments: A,
        owners: impl IntoIterator<Item = (usize, usize, usize)>,
        target: List,
    ) {
        let ranges = self.upload_list(owners.into_iter().flat_map(|(owner, count, side)| {
            (0..count)
                .step_by(WORKGROUP_SIZE as usize)
                .map(move |first| WorkgroupRange {
                    owner: owner as u32,
                    first: first as u32,
                    end: count as u32,
                    side: side as u32,
                })
        }));
        self.dispatch(kernel, arguments, [ranges, target], Some(ranges.capacity));
    }

    fn dispatch<A: Pod>(
        &mut self,
        kernel: &'static Kernel<A>,
        given: A,
        [source, target]: [List; 2],
        groups: Option<u32>,
    ) {
        const { assert!(size_of::<A>() <= size_of::<ArgumentBytes>()) };
        let mut arguments = [0; size_of::<ArgumentBytes>()];
        arguments[..size_of::<A>()].copy_from_slice(bytemuck::bytes_of(&given));
        // One that has nothing to do still ends the wave, since the next may ask to run with it.
        if !std::mem::take(&mut self.joins_wave) {
            self.barrier();
        }
        if groups != Some(0) {
            let push = Push {
                source,
                target,
                ..self.push
            };
            self.passes.push(Pass::Compute(Dispatch {
                kernel: &kernel.0,
                push,
                arguments,
                groups,
            }));
        }
    }

    /// Sets aside bytes of the readback buffer, aligned for any of its contents.
    pub(crate) fn readback_space(&mut self, bytes: usize) -> Range<usize> {
        let start = self.readback_bytes.next_multiple_of(ROW_BYTES);
        self.readback_bytes = start + bytes;
        start..self.readback_bytes
    }

    /// Has words of the state table read back at the frame's end, and gives where they will be.
    pub(crate) fn read_words(&mut self, first: u32, count: usize) -> Range<usize> {
        let to = self.readback_space(count * WORD_BYTES);
        self.copies.push(ReadbackCopy {
            first_word: first as usize,
            to: to.clone(),
        });
        to
    }
}
