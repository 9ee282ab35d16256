//! Named blobs in IndexedDB. Each change is one transaction on its own names, so tabs do not clash.

use super::dropping::Named;
use rexie::{ObjectStore, Rexie, TransactionMode};
use wasm_bindgen::JsCast;
use web_sys::Blob;

const STORE: &str = "items";

async fn open() -> rexie::Result<Rexie> {
    Rexie::builder("pinnascope").version(1).add_object_store(ObjectStore::new(STORE)).build().await
}

pub async fn all() -> rexie::Result<Vec<Named>> {
    let store = open().await?.transaction(&[STORE], TransactionMode::ReadOnly)?.store(STORE)?;
    let (keys, values) = futures::try_join!(store.get_all_keys(None, None), store.get_all(None, None))?;
    Ok(keys
        .into_iter()
        .zip(values)
        .filter_map(|(key, value)| Some((key.as_string()?, value.dyn_into().ok()?)))
        .collect())
}

pub async fn get(name: &str) -> rexie::Result<Option<Blob>> {
    let store = open().await?.transaction(&[STORE], TransactionMode::ReadOnly)?.store(STORE)?;
    Ok(store.get(name.into()).await?.and_then(|value| value.dyn_into().ok()))
}

/// Whether all of it was done; nothing is, otherwise.
pub async fn change(put: &[Named], delete: &[String]) -> rexie::Result<bool> {
    let transaction = open().await?.transaction(&[STORE], TransactionMode::ReadWrite)?;
    let store = transaction.store(STORE)?;
    for (name, blob) in put {
        store.put(blob, Some(&name.into())).await?;
    }
    for name in delete {
        store.delete(name.into()).await?;
    }
    Ok(transaction.done().await?.is_committed())
}
