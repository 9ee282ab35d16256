//! The browser's storage as the tasks use it: changes in order, and a word to the user when one fails.

use crate::platform::{dropping::Named, storage};
use crate::state;
use futures::lock::Mutex;
use gloo::events::{EventListener, EventListenerOptions};
use std::cell::{Cell, OnceCell};
use std::{collections::BTreeMap, rc::Rc};
use web_sys::Blob;

pub type Items = BTreeMap<String, Blob>;

const UNAVAILABLE: &str = "The browser's storage is full or forbidden, so your latest work will not survive a reload. It goes on in memory; save a project from the Data view to keep it.";

thread_local! {
    /// Only the page stores things; `scripts/batch` does not.
    pub static ENABLED: Cell<bool> = const { Cell::new(false) };
    static TURN: Rc<Mutex<()>> = Rc::default();
    static LEAVING: OnceCell<EventListener> = const { OnceCell::new() };
}

/// Runs `work` after all that was asked for before it.
pub fn in_turn(work: impl Future<Output = ()> + 'static) {
    if ENABLED.get() {
        wasm_bindgen_futures::spawn_local(async {
            let turn = TURN.with(Rc::clone);
            let _turn = turn.lock().await;
            work.await;
        });
    }
}

pub fn change(put: Vec<Named>, delete: Vec<String>) {
    if put.len() + delete.len() > 0 {
        in_turn(commit(put, delete));
    }
}

/// One transaction. Call it [`in_turn`].
pub async fn commit(put: Vec<Named>, delete: Vec<String>) {
    if let Ok(true) = storage::change(&put, &delete).await {
        state::update(|state| {
            let stored = Rc::make_mut(&mut state.stored);
            stored.extend(put.into_iter().map(|(name, blob)| (name, blob.size() as u64)));
            for name in &delete {
                stored.remove(name);
            }
        });
    } else if !put.is_empty() {
        state::warn(UNAVAILABLE);
        let options = EventListenerOptions::enable_prevent_default();
        let ask = || {
            EventListener::new_with_options(&gloo::utils::window(), "beforeunload", options, |event| {
                event.prevent_default()
            })
        };
        LEAVING.with(|leaving| _ = leaving.get_or_init(ask));
    }
}

/// All that is stored now, by any tab.
pub async fn items() -> Result<Items, &'static str> {
    if !ENABLED.get() {
        return Ok(Items::new());
    }
    let turn = TURN.with(Rc::clone);
    let _turn = turn.lock().await;
    let items: Items = storage::all().await.map_err(|_| UNAVAILABLE)?.into_iter().collect();
    let sizes = items.iter().map(|(name, blob)| (name.clone(), blob.size() as u64)).collect();
    state::update(|state| state.stored = Rc::new(sizes));
    Ok(items)
}

/// Deletes every stored item whose name starts with one of `prefixes`.
pub async fn clear(prefixes: &[&str]) -> Result<(), &'static str> {
    let names = items().await?.into_keys();
    change(Vec::new(), names.filter(|name| prefixes.iter().any(|prefix| name.starts_with(prefix))).collect());
    Ok(())
}
