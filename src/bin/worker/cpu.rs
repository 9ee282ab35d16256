//! The worker without wgpu, which is a fraction of the size.

mod given;
mod hdf5;
mod host;
mod serve;
#[path = "../wire.rs"]
mod wire;

fn main() {
    serve::start(async { Ok(burn::tensor::Device::flex()) });
}
