//! One message between the page and a worker: encoded bytes, which are transferred, and the blobs
//! that their handles name, which are shared.

use js_sys::{Array, Uint8Array};
use pinnascope::corpus::Handle;
use pinnascope::protocol::{decode, encode};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

pub type Blobs = Vec<(Handle, Blob)>;

/// The message and its transfer list.
pub fn pack<T: Serialize>(value: &T, blobs: Blobs) -> (JsValue, JsValue) {
    let handles: Vec<Handle> = blobs.iter().map(|(handle, _)| *handle).collect();
    let bytes = Uint8Array::from(&encode(&(value, handles))[..]);
    let blobs: Array = blobs.into_iter().map(|(_, blob)| blob).collect();
    (Array::of2(&bytes, &blobs).into(), Array::of1(&bytes.buffer()).into())
}

pub fn unpack<T: DeserializeOwned>(message: &JsValue) -> Option<(T, Blobs)> {
    let parts = message.dyn_ref::<Array>()?;
    let (value, handles): (T, Vec<Handle>) = decode(&Uint8Array::new(&parts.get(0)).to_vec()).ok()?;
    Some((
        value,
        handles.into_iter().zip(Array::from(&parts.get(1)).iter().map(JsCast::unchecked_into)).collect(),
    ))
}

pub fn blob_of(bytes: &[u8]) -> Blob {
    // SAFETY: the blob copies the view before any Rust allocation could move the memory under it.
    let view = unsafe { Uint8Array::view(bytes) };
    Blob::new_with_u8_array_sequence(&Array::of1(&view)).expect("bytes make a blob")
}

/// A handle that no other worker or tab will make.
pub fn fresh_handle() -> Handle {
    Handle((js_sys::Math::random() * 2f64.powi(53)) as u64)
}

/// The text of something that JavaScript threw.
pub fn describe(error: &JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into()).ok().and_then(|message| message.as_string());
    message.or_else(|| error.as_string()).unwrap_or_else(|| format!("{error:?}"))
}
