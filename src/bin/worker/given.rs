//! The files that came with the running command.

use crate::wire::Blobs;
use js_sys::Uint8Array;
use pinnascope::corpus::Handle;
use pinnascope::sofa::Refusal;
use std::{collections::BTreeMap, ops::Range};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FileReaderSync};

/// Each read of a blob is a round trip to the browser, so one up to this size is read once, whole.
const SMALL_BYTES: f64 = (32 << 20) as f64;

#[derive(Default)]
pub struct Given {
    blobs: BTreeMap<Handle, Blob>,
    last_small: Option<(Handle, Uint8Array)>,
}

impl Given {
    pub fn new(blobs: Blobs) -> Self {
        Self { blobs: blobs.into_iter().collect(), last_small: None }
    }

    pub fn size(&self, handle: Handle) -> u64 {
        self.blobs.get(&handle).map_or(0, |blob| blob.size() as u64)
    }

    pub fn read(&mut self, handle: Handle, range: Range<u64>) -> Result<Vec<u8>, Refusal> {
        let [start, end] = [range.start, range.end].map(|at| at.min(self.size(handle)));
        let piece = match self.small(handle)? {
            Some(bytes) => bytes.subarray(start as u32, end as u32),
            None => {
                let piece = self.blobs[&handle].slice_with_f64_and_f64(start as f64, end as f64);
                bytes_of(&piece.map_err(|_| Refusal::Unreadable)?)?
            }
        };
        Ok(piece.to_vec())
    }

    /// A small file's bytes, or a large one's blob.
    pub fn whole(&mut self, handle: Handle) -> Result<JsValue, Refusal> {
        Ok(self.small(handle)?.map_or_else(|| self.blobs[&handle].clone().into(), JsValue::from))
    }

    fn small(&mut self, handle: Handle) -> Result<Option<Uint8Array>, Refusal> {
        let blob = self.blobs.get(&handle).ok_or(Refusal::Unreadable)?;
        self.last_small.take_if(|(last, _)| *last != handle);
        if self.last_small.is_none() && blob.size() <= SMALL_BYTES {
            self.last_small = Some((handle, bytes_of(blob)?));
        }
        Ok(self.last_small.as_ref().map(|(_, bytes)| bytes.clone()))
    }
}

fn bytes_of(blob: &Blob) -> Result<Uint8Array, Refusal> {
    let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(blob));
    buffer.map(|buffer| Uint8Array::new(&buffer)).map_err(|_| Refusal::Unreadable)
}
