//! The worker on WebGPU.

mod given;
mod hdf5;
mod host;
mod serve;
#[path = "../wire.rs"]
mod wire;

use burn::tensor::Device;

/// wgpu only logs a shader that the browser rejects, and then goes on with wrong numbers.
struct Faults;

impl log::Log for Faults {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record) {
        host::report_fault(record.args().to_string());
    }

    fn flush(&self) {}
}

fn main() {
    log::set_logger(&Faults).expect("there is no other logger");
    log::set_max_level(log::LevelFilter::Error);
    serve::start(async {
        let device = Device::wgpu_options().init_async().await;
        device.map_err(|error| format!("WebGPU is not available here ({error}). Choose the CPU instead."))
    });
}
