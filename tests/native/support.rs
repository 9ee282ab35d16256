//! An engine on a host of plain memory, and helpers that many tests share.

use burn::tensor::Device;
use pinnascope::corpus::{Corrections, Entry, Handle, Member, Origin, People, Reading, Split, group};
use pinnascope::engine::{Engine, Failure, Host};
use pinnascope::protocol::{Event, Open, Opened, Request, Train, Trained, decode};
use pinnascope::recipe::Recipe;
use pinnascope::simulate::{Parts, Simulation};
use pinnascope::sofa::{Hdf5, Hdf5Error, Refusal};
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use std::cell::{Cell, RefCell};
use std::ops::Range;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A file that release 0.1 wrote.
pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/v1/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn noise(seed: u64, count: usize) -> Vec<f32> {
    let mut random = pinnascope::random::stream(seed, "test");
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

/// Every value within `tolerance` of the largest expected magnitude.
#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let scale = expected.iter().fold(1e-6, |largest: f32, value| largest.max(value.abs()));
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance * scale,
            "at {at}: {found} against {expected}, on a scale of {scale}"
        );
    }
}

#[derive(Default)]
pub struct MemoryHost {
    blobs: RefCell<Vec<Vec<u8>>>,
    pub events: RefCell<Vec<Event>>,
    ticks: Cell<u32>,
}

impl Host for MemoryHost {
    fn now_s(&self) -> f64 {
        self.ticks.update(|ticks| ticks + 1);
        f64::from(self.ticks.get()) * 1e-2
    }
    fn emit(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }
    async fn breathe(&self) {}
    fn device_fault(&self) -> Option<String> {
        None
    }
    fn size(&self, handle: Handle) -> u64 {
        self.blobs.borrow()[handle.0 as usize].len() as u64
    }
    fn read(&self, handle: Handle, range: Range<u64>) -> Result<Vec<u8>, Refusal> {
        let [start, end] = [range.start, range.end].map(|at| at.min(self.size(handle)) as usize);
        Ok(self.blobs.borrow()[handle.0 as usize][start..end].to_vec())
    }
    fn keep(&self, bytes: &[u8]) -> Handle {
        self.blobs.borrow_mut().push(bytes.to_vec());
        Handle(self.blobs.borrow().len() as u64 - 1)
    }
    async fn open_hdf5(&self, _: Handle) -> Result<Result<Box<dyn Hdf5>, Hdf5Error>, Refusal> {
        Err(Refusal::NoReader)
    }
}

pub struct Bench(pub Engine<MemoryHost>);

impl Bench {
    pub fn new() -> Self {
        Self(Engine::new(MemoryHost::default(), Device::flex()))
    }

    pub fn attempt<R: Request>(&self, request: R) -> Result<R::Reply, Failure> {
        pollster::block_on(self.0.run(request.into())).map(|reply| decode(&reply).unwrap())
    }

    pub fn ask<R: Request>(&self, request: R) -> R::Reply {
        self.attempt(request).unwrap()
    }

    pub fn entry(&self, path: &str, origin: Origin) -> Entry {
        let outcome = self
            .ask(Open { origin, repairs: Default::default(), cache_bytes: u64::MAX, alone: false })
            .map(|opened| match opened {
                Opened::Recording { hash, report, cache } => Reading::new(path, hash, *report, cache),
                _ => panic!("{path} is a zip"),
            });
        Entry {
            id: 0,
            path: path.into(),
            bytes: 0,
            origin,
            corrections: Corrections::default(),
            outcome: Some(outcome),
        }
    }

    pub fn simulated(&self, people: usize, parts: Parts) -> Vec<Member> {
        let entries: Vec<Entry> = Simulation::class(1, parts)
            .take(people)
            .map(|one| self.entry(&one.path(), Origin::Simulated(one)))
            .collect();
        group(&entries)
    }

    pub fn train(&self, recipe: Recipe, seed: u64, members: &[Member]) -> (Trained, People) {
        let people =
            People::new(&Split::new(members, recipe.split, seed, &Default::default()).unwrap(), members);
        (self.ask(Train { recipe, seed, people: people.clone(), resume: None }), people)
    }
}
