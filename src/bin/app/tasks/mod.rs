//! What the page does over time. Each task asks workers and changes the state; none draws.

pub mod checks;
pub mod exports;
pub mod files;
pub mod intake;
pub mod keeping;
pub mod listening;
pub mod projects;
pub mod restoring;
pub mod shelf;
pub mod startup;
pub mod study;
pub mod training;

use crate::state::{self, State};
use crate::workers::Stop;

/// Starts a task, and tells the user if it fails.
pub fn spawn(task: impl Future<Output = Result<(), Stop>> + 'static) {
    wasm_bindgen_futures::spawn_local(async { task.await.unwrap_or_else(Stop::report) });
}

/// Waits for other tasks to bring the state to some condition.
pub async fn until(condition: impl Fn(&State) -> bool) {
    while !condition(&state::current()) {
        gloo_timers::future::TimeoutFuture::new(30).await;
    }
}
