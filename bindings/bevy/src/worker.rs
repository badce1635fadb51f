//! The thread that owns the Vulkan device, and does all the waiting.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::mpsc::{Receiver, Sender};

use bevy::prelude::*;
use occlide::{Config, Settings, World};

use crate::answers::Fault;
use crate::snapshot::Snapshot;
use crate::tester::{Findings, Tester};

pub(crate) struct Worker {
    pub config: Config,
    pub settings: Settings,
    pub snapshots: Receiver<Snapshot>,
    pub findings: Sender<Findings>,
}

impl Worker {
    /// Answers each snapshot, until the app is dropped.
    pub fn run(self) {
        let mut tester = World::new(self.config).and_then(|mut world| {
            *world.settings_mut() = self.settings;
            world.prepare()?;
            info!("occlide tests on {}", world.device_name());
            Ok(Tester::new(world))
        });
        let mut lasting = BTreeSet::new();
        for snapshot in self.snapshots {
            let mut errors = Vec::new();
            let mut findings = match &mut tester {
                Ok(tester) => tester.answer(snapshot, &mut errors),
                Err(error) => {
                    errors.push((None, error.clone()));
                    Findings::untested(&snapshot)
                }
            };
            // Only a test can show that a fault has ended.
            let earlier = match findings.had_test {
                true => take(&mut lasting),
                false => lasting.clone(),
            };
            for (collider, error) in errors {
                let fault = (collider, error.kind() as u8);
                if lasting.insert(fault) && !earlier.contains(&fault) {
                    findings.faults.push(Fault::logged(collider, error));
                }
            }
            if self.findings.send(findings).is_err() {
                return;
            }
        }
    }
}
