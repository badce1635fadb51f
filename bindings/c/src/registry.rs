//! What ids stand for. No number is used twice, so a stale id is always found out.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{CString, c_char};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::status::{Call, Failure, OcclideStatus, c_string};

/// The living things of one kind. Each has its own lock, so threads wait only for what they share.
pub struct Registry<T> {
    kind: &'static str,
    living: Mutex<BTreeMap<u64, Arc<Mutex<T>>>>,
}

impl<T> Registry<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self {
            kind,
            living: Mutex::new(BTreeMap::new()),
        }
    }

    pub fn add(&self, thing: T) -> u64 {
        // All kinds share it, so that a report's number is never a world's.
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        self.living().insert(id, Arc::new(Mutex::new(thing)));
        id
    }

    pub fn with<R>(&self, id: u64, work: impl FnOnce(&mut T) -> Call<R>) -> Call<R> {
        let thing = self.living().get(&id).cloned();
        let thing = thing.ok_or_else(|| self.stale())?;
        let mut thing = thing.lock().map_err(|_| {
            OcclideStatus::Panic.because(format!("an earlier panic has spoilt this {}", self.kind))
        })?;
        work(&mut thing)
    }

    pub fn remove(&self, id: u64) -> Call {
        // Dropping a world waits for its device, so that comes after the lock is released.
        let removed = self.living().remove(&id);
        removed.map(drop).ok_or_else(|| self.stale())
    }

    fn living(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Mutex<T>>>> {
        self.living.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stale(&self) -> Failure {
        let kind = self.kind;
        OcclideStatus::StaleId.because(format!(
            "stale {kind} id: the {kind} has been destroyed, or was never created"
        ))
    }
}

/// Texts that have been handed to C. They live as long as their owner.
#[derive(Default)]
pub struct Texts(HashMap<String, CString>);

impl Texts {
    pub fn lend(&mut self, text: &str) -> *const c_char {
        if !self.0.contains_key(text) {
            self.0.insert(text.into(), c_string(text));
        }
        self.0[text].as_ptr()
    }
}
