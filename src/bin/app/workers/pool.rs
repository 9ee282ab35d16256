//! One CPU worker for each core and one GPU worker, lent out within a memory budget.

use super::{Place, worker::Worker};
use crate::state;
use futures::channel::oneshot;
use gloo::utils::window;
use std::cell::RefCell;

/// What a job wants a worker for.
#[derive(Clone, Copy, PartialEq)]
pub struct Claim {
    pub job: u32,
    pub place: Place,
    pub bytes: u64,
}

#[derive(Default)]
struct Pool {
    idle: Vec<(Place, Worker)>,
    lent: Vec<Claim>,
    waiting: Vec<oneshot::Sender<()>>,
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

pub fn size() -> usize {
    (window().navigator().hardware_concurrency() as usize).clamp(1, 8)
}

/// Half the machine's memory, as far as the browser tells.
fn budget_bytes() -> u64 {
    let gigabytes = js_sys::Reflect::get(&window().navigator(), &"deviceMemory".into())
        .ok()
        .and_then(|value| value.as_f64());
    (gigabytes.unwrap_or(4.0) * f64::from(1 << 29)) as u64
}

/// Starts the CPU workers ahead of their first job.
pub fn warm_up() {
    POOL.with_borrow_mut(|pool| pool.idle.resize_with(size(), || (Place::Cpu, Worker::spawn(Place::Cpu))));
}

/// Has everyone who waits look again, in order.
pub fn wake() {
    POOL.with_borrow_mut(|pool| pool.waiting.clear());
}

pub struct Lease {
    worker: Option<Worker>,
    claim: Claim,
}

impl Lease {
    /// Waits for a worker. A job that alone outgrows the budget still runs, but by itself. A paused job
    /// keeps its memory, but gives its cores to other jobs.
    pub async fn new(claim: Claim) -> Self {
        let Claim { job, place, bytes } = claim;
        loop {
            let (state, (sender, freed)) = (state::current(), oneshot::channel());
            let is_rival =
                |other: &&Claim| other.place == place && (other.job == job || !state.is_paused(other.job));
            let worker = POOL.with_borrow_mut(|pool| {
                let busy = pool.lent.iter().filter(is_rival).count();
                let fits = pool.lent.is_empty()
                    || pool.lent.iter().map(|other| other.bytes).sum::<u64>() + bytes <= budget_bytes();
                if !fits || busy >= if place == Place::Gpu { 1 } else { size() } {
                    pool.waiting.push(sender);
                    return None;
                }
                pool.lent.push(claim);
                pool.idle.retain(|(_, worker)| worker.is_usable());
                let idle = pool.idle.iter().rposition(|(own, _)| *own == place);
                Some(idle.map_or_else(|| Worker::spawn(place), |at| pool.idle.remove(at).1))
            });
            if worker.is_some() {
                return Self { worker, claim };
            }
            freed.await.unwrap_or_default();
        }
    }

    pub fn worker(&mut self) -> &mut Worker {
        self.worker.as_mut().expect("it is taken only on drop")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        POOL.with_borrow_mut(|pool| {
            pool.idle.extend(
                self.worker.take().filter(Worker::is_usable).map(|worker| (self.claim.place, worker)),
            );
            pool.lent.iter().position(|claim| *claim == self.claim).map(|at| pool.lent.swap_remove(at));
        });
        wake();
    }
}
