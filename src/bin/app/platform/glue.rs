//! What `www/scripts/start.js` provides.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = pinnascope)]
extern "C" {
    /// The address of one of this build's files.
    pub fn asset(name: &str) -> String;
    #[wasm_bindgen(js_name = spawnWorker)]
    pub fn spawn_worker(kind: &str) -> web_sys::Worker;
    /// "hardware", "software" or "none".
    #[wasm_bindgen(js_name = gpuAdapterKind)]
    pub async fn gpu_adapter_kind() -> JsValue;
    #[wasm_bindgen(js_name = keepForOffline)]
    pub fn keep_for_offline();
}
