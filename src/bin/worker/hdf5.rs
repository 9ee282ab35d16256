//! [`Hdf5`] over `www/scripts/hdf5-bridge.js`.

use crate::wire::describe;
use js_sys::Float64Array;
use pinnascope::sofa::{Attributes, Dataset, Hdf5, Hdf5Error, Refusal};
use std::ops::Range;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Fetches the bridge and h5wasm the first time.
    #[wasm_bindgen(js_name = loadHdf5Bridge, catch)]
    async fn load_bridge() -> Result<JsValue, JsValue>;

    type Bridge;
    #[wasm_bindgen(method, catch)]
    fn open(this: &Bridge, source: &JsValue) -> Result<Container, JsValue>;

    type Container;
    #[wasm_bindgen(method, catch)]
    fn attributes(this: &Container, object: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn dataset(this: &Container, name: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(
        this: &Container,
        name: &str,
        start: f64,
        end: f64,
        sink: &mut dyn FnMut(Float64Array),
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch)]
    fn close(this: &Container) -> Result<(), JsValue>;
}

struct Open(Container);

/// `source` is a `Uint8Array` or a `Blob`.
pub async fn open(source: &JsValue) -> Result<Result<Box<dyn Hdf5>, Hdf5Error>, Refusal> {
    let bridge: Bridge = load_bridge().await.map_err(|_| Refusal::NoReader)?.unchecked_into();
    Ok(bridge
        .open(source)
        .map(|container| Box::new(Open(container)) as _)
        .map_err(|error| Hdf5Error(describe(&error))))
}

impl Hdf5 for Open {
    fn attributes(&self, object: &str) -> Attributes {
        self.0.attributes(object).ok().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    fn dataset(&self, name: &str) -> Option<Dataset> {
        serde_json::from_str(&self.0.dataset(name).ok()?).ok()?
    }

    fn read(&self, name: &str, rows: Range<u64>, sink: &mut dyn FnMut(&[f64])) -> Result<(), Hdf5Error> {
        let result =
            self.0.read(name, rows.start as f64, rows.end as f64, &mut |piece| sink(&piece.to_vec()));
        result.map_err(|error| Hdf5Error(describe(&error)))
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        // A damaged file may not close cleanly, and it has been refused already.
        let _ = self.0.close();
    }
}
