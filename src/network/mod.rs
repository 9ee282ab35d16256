//! A network on a Burn device, and the kernels that make it fast.

pub mod kernels;

use crate::geometry::{SECTORS, Sector};
use crate::recipe::{Plan, Step};
use burn::tensor::{Device, Tensor, TensorData};

#[derive(Clone, Debug, thiserror::Error)]
#[error("The device failed: {0}")]
pub struct DeviceError(pub String);

/// Activations are batch × positions × channels throughout; the input's channels are the ears.
#[derive(Clone)]
pub struct Network {
    pub plan: Plan,
    /// One flat tensor, so that the optimiser updates every layer in one kernel.
    pub parameters: Tensor<1>,
}

impl Network {
    pub fn new(plan: Plan, parameters: &[f32], device: &Device) -> Self {
        Self { parameters: upload(parameters.to_vec(), [plan.parameters], device), plan }
    }

    pub fn device(&self) -> Device {
        self.parameters.device()
    }

    /// Rows of bins × 2 as a batch.
    pub fn batch(&self, rows: &[f32]) -> Tensor<3> {
        upload(rows.to_vec(), [rows.len() / (2 * self.plan.bins), self.plan.bins, 2], &self.device())
    }

    pub fn logits(&self, inputs: Tensor<3>) -> Tensor<2> {
        self.run(&self.plan.steps, inputs).reshape([-1, SECTORS as i32])
    }

    pub fn run(&self, steps: &[Step], inputs: Tensor<3>) -> Tensor<3> {
        steps.iter().fold(inputs, |activations, &step| self.step(step, activations))
    }

    pub fn step(&self, step: Step, activations: Tensor<3>) -> Tensor<3> {
        let [batch, length, channels] = activations.dims();
        match step {
            Step::Convolve(layer) | Step::Dense(layer) => {
                kernels::convolve(activations, self.parameters.clone(), layer)
            }
            Step::SplitEars => activations.swap_dims(1, 2).reshape([2 * batch, length, 1]),
            Step::JoinEars => {
                let by_ear = activations.reshape([batch / 2, 2, length, channels]);
                by_ear.swap_dims(1, 2).reshape([batch / 2, length, 2 * channels])
            }
            Step::Average => kernels::average(activations),
        }
    }
}

pub fn upload<const D: usize>(values: Vec<f32>, shape: [usize; D], device: &Device) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// The only way that numbers leave a device: a blocking read would panic in a browser.
pub async fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>, DeviceError> {
    let data = tensor.into_data_async().await.map_err(|error| DeviceError(error.to_string()))?;
    Ok(data.iter::<f32>().collect())
}

/// Batch × 9, with a one at each sample's sector.
pub fn one_hot(sectors: &[Sector], device: &Device) -> Tensor<2> {
    let values = sectors.iter().flat_map(|&sector| Sector::ALL.map(|each| f32::from(each == sector)));
    upload(values.collect(), [sectors.len(), SECTORS], device)
}
