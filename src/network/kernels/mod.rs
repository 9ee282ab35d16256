//! Fused operations, added to Burn as backend extensions.
//!
//! [`Kernels`] is what each backend implements. `autodiff` builds Burn's backward steps on it, and
//! the functions here offer the result on ordinary tensors.

mod autodiff;
mod cpu;
#[cfg(feature = "gpu")]
mod gpu;

use crate::recipe::Convolution;
use burn::backend::{Backend, Dispatch, backend_extension, tensor::FloatTensor};
use burn::tensor::Tensor;
use std::fmt::Debug;

/// One step of AdamW, with the bias corrections already applied.
#[derive(Clone, Copy, Debug)]
pub struct AdamStep {
    /// What the weights are multiplied by first: one less the rate times the weight decay.
    pub shrink: f32,
    pub beta1: f32,
    pub beta2: f32,
    /// The rate over 1 - β₁ᵗ.
    pub step_size: f32,
    /// One over √(1 - β₂ᵗ).
    pub variance_scale: f32,
}

impl AdamStep {
    /// PyTorch's value.
    pub const EPSILON: f32 = 1e-8;
}

/// Where [`gather`] finds each number in a sample's row of `draws`.
pub mod draw {
    pub const ROW: usize = 0;
    /// Bin `n` takes its value from bin `n × stretch`.
    pub const STRETCH: usize = 1;
    /// Bins outside `FIRST_BIN..END_BIN` take the baseline.
    pub const FIRST_BIN: usize = 2;
    pub const END_BIN: usize = 3;
    pub const NOISE_GAIN: usize = 4;
    pub const NOISE_START: usize = 5;
    /// Each ripple's gain in the near and the far ear.
    pub const COLOUR: usize = 6;
    pub const RIPPLES: usize = 8;
    pub const WIDTH: usize = COLOUR + 2 * RIPPLES;
}

/// The gradients that a backward pass gives, each only if it was asked for.
pub struct Gradients<B: Backend> {
    pub input: Option<FloatTensor<B>>,
    pub parameters: Option<FloatTensor<B>>,
}

pub trait Kernels: Backend {
    /// What a backward pass needs from its forward pass.
    type Memo: Clone + Debug + Send + 'static;

    /// `for_backward` tells whether the memo will be used.
    fn forward(
        input: FloatTensor<Self>,
        parameters: FloatTensor<Self>,
        layer: Convolution,
        for_backward: bool,
    ) -> (FloatTensor<Self>, Self::Memo);

    /// Adds this layer's part to `parameter_gradient`, so that all layers fill one flat tensor.
    fn backward(
        memo: Self::Memo,
        gradient: FloatTensor<Self>,
        parameter_gradient: Option<FloatTensor<Self>>,
        wants_input: bool,
    ) -> Gradients<Self>;

    /// Each sample's cross-entropy over the batch size (batch × 1), and its slope in the logits.
    fn losses_and_slopes(logits: FloatTensor<Self>, targets: FloatTensor<Self>) -> [FloatTensor<Self>; 2];
}

#[backend_extension(Flex, Cube: cfg(feature = "gpu"), Autodiff)]
pub trait Differentiable: Backend {
    fn convolve(
        input: FloatTensor<Self>,
        parameters: FloatTensor<Self>,
        layer: Convolution,
    ) -> FloatTensor<Self>;
    fn average(activations: FloatTensor<Self>) -> FloatTensor<Self>;
    fn cross_entropy(logits: FloatTensor<Self>, targets: FloatTensor<Self>) -> FloatTensor<Self>;
}

#[backend_extension(Flex, Cube: cfg(feature = "gpu"))]
pub trait Housekeeping: Backend {
    fn gather(
        rows: FloatTensor<Self>,
        draws: FloatTensor<Self>,
        tables: FloatTensor<Self>,
    ) -> FloatTensor<Self>;
    fn adam(
        parameters: FloatTensor<Self>,
        moments: FloatTensor<Self>,
        gradient: FloatTensor<Self>,
        step: AdamStep,
    ) -> (FloatTensor<Self>, FloatTensor<Self>);
}

impl<B: Kernels> Differentiable for B {
    fn convolve(input: FloatTensor<B>, parameters: FloatTensor<B>, layer: Convolution) -> FloatTensor<B> {
        B::forward(input, parameters, layer, false).0
    }

    fn average(activations: FloatTensor<B>) -> FloatTensor<B> {
        B::float_mean_dim(activations, 1)
    }

    fn cross_entropy(logits: FloatTensor<B>, targets: FloatTensor<B>) -> FloatTensor<B> {
        let [losses, _] = B::losses_and_slopes(logits, targets);
        losses
    }
}

/// One fused layer. `parameters` are those of the whole network.
pub fn convolve(input: Tensor<3>, parameters: Tensor<1>, layer: Convolution) -> Tensor<3> {
    assert_eq!(input.dims()[1..], [layer.length, layer.channels]);
    assert!(layer.biases().end <= parameters.dims()[0] && (layer.relu || !layer.pool));
    Tensor::from_dispatch(<Dispatch as Differentiable>::convolve(
        input.into_dispatch(),
        parameters.into_dispatch(),
        layer,
    ))
}

/// The mean over positions. Burn's own takes twice the dispatches on its way back.
pub fn average(activations: Tensor<3>) -> Tensor<3> {
    Tensor::from_dispatch(<Dispatch as Differentiable>::average(activations.into_dispatch()))
}

/// Each sample's share of the batch's mean cross-entropy, as batch × 1. Their sum is the loss, and
/// Burn's `backward` differentiates a tensor's sum.
pub fn cross_entropy(logits: Tensor<2>, targets: Tensor<2>) -> Tensor<2> {
    assert_eq!(logits.dims(), targets.dims());
    Tensor::from_dispatch(<Dispatch as Differentiable>::cross_entropy(
        logits.into_dispatch(),
        targets.into_dispatch(),
    ))
}

/// Picks and augments a batch from `rows` (rows × bins × 2), as `draws` (batch × [`draw::WIDTH`]) say.
///
/// `tables` holds rows as wide as an input: the baseline, then the ripples, then Gaussian noise.
pub fn gather(rows: Tensor<3>, draws: Tensor<2>, tables: Tensor<1>) -> Tensor<3> {
    let [rows, draws, tables] = [rows.into_dispatch(), draws.into_dispatch(), tables.into_dispatch()];
    Tensor::from_dispatch(<Dispatch as Housekeeping>::gather(rows, draws, tables))
}

/// The new parameters and moments. `moments` holds all first moments, then all second ones.
pub fn adam(
    parameters: Tensor<1>,
    moments: Tensor<1>,
    gradient: Tensor<1>,
    step: AdamStep,
) -> [Tensor<1>; 2] {
    let [parameters, moments, gradient] = [parameters, moments, gradient].map(Tensor::into_dispatch);
    <[_; 2]>::from(<Dispatch as Housekeeping>::adam(parameters, moments, gradient, step))
        .map(Tensor::from_dispatch)
}
