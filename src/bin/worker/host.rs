use crate::wire::{Blobs, blob_of, fresh_handle, pack};
use crate::{given::Given, hdf5};
use futures::channel::oneshot;
use gloo::events::EventListener;
use gloo_timers::future::TimeoutFuture;
use pinnascope::corpus::Handle;
use pinnascope::engine::Host;
use pinnascope::protocol::Event;
use pinnascope::sofa::{Hdf5, Hdf5Error, Refusal};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, Performance};

thread_local! {
    static FAULT: RefCell<Option<String>> = const { RefCell::new(None) };
}

#[allow(dead_code, reason = "only the GPU worker has a device that can fault")]
pub fn report_fault(fault: String) {
    FAULT.with_borrow_mut(|first| *first = first.take().or(Some(fault)));
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn post(event: &Event, blobs: Blobs) {
    let (message, transfer) = pack(event, blobs);
    scope().post_message_with_transfer(&message, &transfer).expect("bytes and blobs can be posted");
}

pub struct BrowserHost {
    pub paused: Cell<bool>,
    pub given: RefCell<Given>,
    /// What will go with the next event.
    kept: RefCell<Blobs>,
    clock: Performance,
    /// A message to oneself yields at once, where a timer waits 4 ms, or far longer in a hidden tab.
    echo: MessageChannel,
}

impl Default for BrowserHost {
    fn default() -> Self {
        let (clock, echo) =
            (scope().performance().expect("workers have a clock"), MessageChannel::new().expect("a channel"));
        echo.port1().start();
        Self { paused: Cell::default(), given: RefCell::default(), kept: RefCell::default(), clock, echo }
    }
}

impl Host for BrowserHost {
    fn now_s(&self) -> f64 {
        self.clock.now() / 1e3
    }

    fn emit(&self, event: Event) {
        post(&event, self.kept.take());
    }

    async fn breathe(&self) {
        let (sender, echoed) = oneshot::channel();
        let _listener =
            EventListener::once(&self.echo.port1(), "message", move |_| sender.send(()).unwrap_or_default());
        self.echo.port2().post_message(&0.into()).expect("a number can be posted");
        echoed.await.unwrap_or_default();
        while self.paused.get() {
            TimeoutFuture::new(50).await;
        }
    }

    fn device_fault(&self) -> Option<String> {
        FAULT.with_borrow(Clone::clone)
    }

    fn size(&self, handle: Handle) -> u64 {
        self.given.borrow().size(handle)
    }

    fn read(&self, handle: Handle, range: Range<u64>) -> Result<Vec<u8>, Refusal> {
        self.given.borrow_mut().read(handle, range)
    }

    fn keep(&self, bytes: &[u8]) -> Handle {
        let handle = fresh_handle();
        self.kept.borrow_mut().push((handle, blob_of(bytes)));
        handle
    }

    async fn open_hdf5(&self, handle: Handle) -> Result<Result<Box<dyn Hdf5>, Hdf5Error>, Refusal> {
        let source = self.given.borrow_mut().whole(handle)?;
        hdf5::open(&source).await
    }
}
