//! The ring of frames in flight.
//!
//! Each frame borrows a slot, which holds what the CPU writes for it and reads of it. The slot
//! comes back only when the host says that the frame has completed or was dropped.

use std::collections::VecDeque;

use crate::error::{Error, Result, require};

pub(crate) struct ReadbackRing<Slot, Frame> {
    free: Vec<Slot>,
    /// Oldest first.
    in_flight: VecDeque<(u64, Slot, Frame)>,
    next_frame: u64,
}

impl<Slot, Frame> ReadbackRing<Slot, Frame> {
    pub(crate) fn new(slots: Vec<Slot>) -> Self {
        Self {
            free: slots,
            in_flight: VecDeque::new(),
            next_frame: 0,
        }
    }

    /// The number that the next frame will get.
    pub(crate) fn next_frame(&self) -> u64 {
        self.next_frame
    }

    /// The number of the frame that comes one turn of the ring after the next.
    pub(crate) fn next_turn(&self) -> u64 {
        self.next_frame + (self.free.len() + self.in_flight.len()) as u64
    }

    /// The slot that the next frame will use, unless the ring is full.
    pub(crate) fn next_slot(&mut self) -> Option<&mut Slot> {
        self.free.last_mut()
    }

    /// Puts the next slot in flight, with what is needed to read it later.
    pub(crate) fn launch(&mut self, frame: Frame) {
        if let Some(slot) = self.free.pop() {
            self.in_flight.push_back((self.next_frame, slot, frame));
            self.next_frame += 1;
        }
    }

    pub(crate) fn oldest(&self) -> Option<u64> {
        self.in_flight.front().map(|&(number, ..)| number)
    }

    /// Takes a frame out of flight, and lets `read` see its slot before it is reused.
    pub(crate) fn land<T>(
        &mut self,
        number: u64,
        read: impl FnOnce(&mut Slot, Frame) -> T,
    ) -> Result<T> {
        let place = self
            .in_flight
            .iter()
            .position(|&(known, ..)| known == number);
        let (_, mut slot, frame) = place
            .and_then(|place| self.in_flight.remove(place))
            .ok_or_else(|| {
                Error::Invalid(format!(
                    "the ticket of frame {number} has already been handed back"
                ))
            })?;
        let result = read(&mut slot, frame);
        self.free.push(slot);
        Ok(result)
    }

    /// Fails if a frame before this one is still in flight.
    pub(crate) fn check_order(&self, number: u64) -> Result<()> {
        let oldest = self.oldest().unwrap_or(number);
        let is_in_flight = self.in_flight.iter().any(|&(known, ..)| known == number);
        require!(
            !is_in_flight || oldest == number,
            "frame {oldest} must be handed back before frame {number}"
        );
        Ok(())
    }
}
